package io.zarrjet.codec.blosc;

import static io.zarrjet.codec.blosc.BloscLz.FAR;
import static io.zarrjet.codec.blosc.BloscLz.LONG_MATCH;
import static io.zarrjet.codec.blosc.BloscLz.MAX_LITERALS;

import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Recycler;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/// Searches for the matches of a [BloscLz] stream.
///
/// Its table is often larger than a stream, so it is pooled, and seldom cleared: positions count on from those of the
/// stream before. An older entry reads as position 0, as in a new table, so the bytes never depend on earlier streams.
final class BloscLzEncoder implements AutoCloseable {
    private static final int MAX_DISTANCE = FAR + 65535;
    private static final int HASH_BITS = 14;
    /// Matches stop this far from the end, which leaves the closing literals and room for word reads.
    private static final int MARGIN = 12;
    /// After so many bytes, clearing the table costs nothing in comparison.
    private static final int MAX_CLAIMED = 8 << 20;

    private static final Recycler<BloscLzEncoder> POOL = new Recycler<>(BloscLzEncoder::new);

    /// Where each hash of 4 bytes was last seen, and after those, each of 8 bytes.
    private final int[] seen = new int[2 << HASH_BITS];

    private int claimed;

    private BloscLzEncoder() {}

    static long encode(MemorySegment in, MemorySegment out) {
        BloscLzEncoder encoder = POOL.take();
        try {
            return encoder.run(in, out);
        } finally {
            POOL.give(encoder);
        }
    }

    private long run(MemorySegment in, MemorySegment out) {
        int size = Math.toIntExact(in.byteSize());
        int limit = size - MARGIN;
        int base = claim(size);
        int pending = 0;
        int previous = 1;
        long written = 0;
        for (int at = 1; at < limit; ) {
            long word = in.get(Layouts.LONG, at);
            int best = 0;
            int bestGain = 0;
            for (int candidate = 0; candidate < 3; candidate++) {
                int earlier = candidate == 2 ? at - previous : Math.max(0, seen[slot(word, candidate)] - base);
                int gain = gain(in, earlier, at, limit);
                best = gain > bestGain ? earlier : best;
                bestGain = Math.max(gain, bestGain);
            }
            seen[slot(word, 0)] = base + at;
            seen[slot(word, 1)] = base + at;
            if (bestGain == 0) {
                // Stride ever faster through data that does not compress.
                at += 1 + ((at - pending) >> 9);
                continue;
            }
            previous = at - best;
            int start = at;
            while (start > Math.max(pending, previous)
                    && in.get(Layouts.BYTE, start - 1L) == in.get(Layouts.BYTE, start - 1L - previous)) {
                start--;
            }
            at += matchLength(in, best, at, limit);
            written = match(out, literals(in, pending, start, out, written), previous - 1, at - start);
            pending = at;
            // What follows this match is likely to follow its end again.
            for (int tail = at - 2; tail < Math.min(at, limit); tail++) {
                seen[slot(in.get(Layouts.LONG, tail), 0)] = base + tail;
                seen[slot(in.get(Layouts.LONG, tail), 1)] = base + tail;
            }
        }
        return literals(in, pending, size, out, written);
    }

    /// Returns what to add to the positions of a stream, so that all earlier entries lie below them.
    private int claim(int size) {
        if (size > MAX_CLAIMED - claimed) {
            Arrays.fill(seen, 0);
            claimed = 0;
        }
        claimed += size;
        return claimed - size;
    }

    private static int slot(long word, int table) {
        long key = table == 0 ? word << Integer.SIZE : word;
        return table << HASH_BITS | (int) (key * 0x9e3779b97f4a7c15L >>> (Long.SIZE - HASH_BITS));
    }

    /// The bytes that a match saves, after paying for its token and for the one that resumes the literals.
    private static int gain(MemorySegment in, int earlier, int at, int limit) {
        int distance = at - earlier - 1;
        return distance < MAX_DISTANCE && in.get(Layouts.INT, earlier) == in.get(Layouts.INT, at)
                ? matchLength(in, earlier, at, limit) - (distance < FAR ? 3 : 5)
                : 0;
    }

    private static int matchLength(MemorySegment in, long earlier, long at, int limit) {
        int length = 0;
        while (at + length < limit) {
            long difference = in.get(Layouts.LONG, earlier + length) ^ in.get(Layouts.LONG, at + length);
            length += Long.numberOfTrailingZeros(difference) >> 3;
            if (difference != 0) {
                break;
            }
        }
        return length;
    }

    private static long literals(MemorySegment in, int from, int to, MemorySegment out, long start) {
        long at = start;
        for (int next = from; next < to; next += MAX_LITERALS) {
            int length = Math.min(MAX_LITERALS, to - next);
            out.set(Layouts.BYTE, at, (byte) (length - 1));
            MemorySegment.copy(in, next, out, at + 1, length);
            at += length + 1;
        }
        return at;
    }

    private static long match(MemorySegment out, long start, int distance, int length) {
        long at = start;
        int near = Math.min(distance, FAR);
        out.set(Layouts.BYTE, at++, (byte) (Math.min(length - 2, LONG_MATCH) << 5 | near >> 8));
        for (int rest = length - 2 - LONG_MATCH; rest >= 0; rest -= 255) {
            out.set(Layouts.BYTE, at++, (byte) Math.min(rest, 255));
        }
        out.set(Layouts.BYTE, at++, (byte) near);
        if (near == FAR) {
            out.set(Layouts.BYTE, at++, (byte) ((distance - FAR) >> 8));
            out.set(Layouts.BYTE, at++, (byte) (distance - FAR));
        }
        return at;
    }

    @Override
    public void close() {
        // The collector frees the table; this is here for the pool.
    }
}
