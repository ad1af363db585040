package io.zarrjet.codec.shuffle;

import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;

/// The working memory of a shuffle, and where the shuffle stands.
final class Tile implements AutoCloseable {
    /// With the rows, a tile about fills a small first-level cache.
    private static final int WORDS = 2048;

    private static final int BYTES = WORDS * Long.BYTES;

    final long[] woven = new long[WORDS];
    final long[][] rows = new long[Long.BYTES][WORDS / 2];
    MemorySegment elements = MemorySegment.NULL;
    MemorySegment planes = MemorySegment.NULL;
    /// The tile starts at element `first` of `count`.
    long first;

    long count;

    private final byte[] elementBytes = new byte[BYTES];
    private final byte[] planeBytes = new byte[BYTES];

    /// Moves all whole elements. With `bits`, elements have 8 bytes, and their bits are transposed too.
    void run(int size, MemorySegment elements, MemorySegment planes, boolean forward, boolean bits) {
        this.elements = elements;
        this.planes = planes;
        count = elements.byteSize() / size;
        first = 0;
        try {
            if (Plans.covers(size)) {
                byWords(Plans.of(size, forward, bits), WORDS / size);
            }
            // Other sizes, and the last few elements.
            while (first < count) {
                first += forward ? shuffleSingly(size, bits) : unshuffleSingly(size, bits);
            }
        } finally {
            // A pooled tile must not keep the caller's memory reachable.
            this.elements = MemorySegment.NULL;
            this.planes = MemorySegment.NULL;
        }
    }

    private void byWords(Step[] plan, int maxWords) {
        while (count - first >= Long.BYTES) {
            int words = (int) Math.min(maxWords, (count - first) / Long.BYTES);
            for (Step step : plan) {
                step.run(this, words);
            }
            first += (long) words * Long.BYTES;
        }
    }

    private int shuffleSingly(int size, boolean bits) {
        if (size > BYTES) {
            for (int plane = 0; plane < size; plane++) {
                planes.set(Layouts.BYTE, plane * count + first, elements.get(Layouts.BYTE, first * size + plane));
            }
            return 1;
        }
        int length = (int) Math.min(BYTES / size, count - first);
        MemorySegment.copy(elements, Layouts.BYTE, first * size, elementBytes, 0, length * size);
        if (bits) {
            transposeBits(length);
        }
        for (int plane = 0; plane < size; plane++) {
            for (int i = 0, at = plane; i < length; i++, at += size) {
                planeBytes[i] = elementBytes[at];
            }
            MemorySegment.copy(planeBytes, 0, planes, Layouts.BYTE, plane * count + first, length);
        }
        return length;
    }

    private int unshuffleSingly(int size, boolean bits) {
        if (size > BYTES) {
            for (int plane = 0; plane < size; plane++) {
                elements.set(Layouts.BYTE, first * size + plane, planes.get(Layouts.BYTE, plane * count + first));
            }
            return 1;
        }
        int length = (int) Math.min(BYTES / size, count - first);
        for (int plane = 0; plane < size; plane++) {
            MemorySegment.copy(planes, Layouts.BYTE, plane * count + first, planeBytes, 0, length);
            for (int i = 0, at = plane; i < length; i++, at += size) {
                elementBytes[at] = planeBytes[i];
            }
        }
        if (bits) {
            transposeBits(length);
        }
        MemorySegment.copy(elementBytes, 0, elements, Layouts.BYTE, first * size, length * size);
        return length;
    }

    private void transposeBits(int words) {
        MemorySegment bytes = MemorySegment.ofArray(elementBytes);
        MemorySegment.copy(bytes, Layouts.LONG, 0, woven, 0, words);
        new Step.TransposeBits(1).run(this, words);
        MemorySegment.copy(woven, 0, bytes, Layouts.LONG, 0, words);
    }

    @Override
    public void close() {
        // The collector frees arrays; this is here for the pool.
    }
}
