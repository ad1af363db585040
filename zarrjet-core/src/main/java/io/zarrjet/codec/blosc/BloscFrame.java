package io.zarrjet.codec.blosc;

import io.zarrjet.codec.contract.BlockCodec;
import io.zarrjet.codec.shuffle.Shuffles;
import io.zarrjet.io.memory.Runs;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.io.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/// A frame to decode. Only its own header counts, whatever the metadata says.
final class BloscFrame implements BlockCodec.Blocks {
    /// Any size would do for a plain copy; this one stays in the cache.
    private static final int PLAIN_BLOCK = 256 << 10;

    private final BloscHeader header;
    private final BloscStreams streams;

    BloscFrame(BloscStreams streams) {
        this.streams = streams;
        header = streams.header();
    }

    @Override
    public long decodedSize() {
        return header.decodedSize();
    }

    @Override
    public long blockSize() {
        return Math.max(1, Math.min(streams.isPlainCopy() ? PLAIN_BLOCK : header.blockSize(), decodedSize()));
    }

    @Override
    public void fetch(long first, long last) {
        if (streams.isPlainCopy()) {
            streams.fetchPlain(first * blockSize(), Math.min(decodedSize(), (last + 1) * blockSize()));
        } else {
            streams.fetch(first, last);
        }
    }

    @Override
    public MemorySegment fetched() {
        return streams.fetched();
    }

    private long startOf(long block, long size) {
        long start = Objects.checkIndex(block, Math.ceilDiv(decodedSize(), blockSize())) * blockSize();
        if (size != Math.min(blockSize(), decodedSize() - start)) {
            throw new IllegalArgumentException("block " + block + " does not have " + size + " bytes");
        }
        return start;
    }

    @Override
    public void decode(long block, Runs out) {
        long size = out.size();
        long start = startOf(block, size);
        MemorySegment direct = header.shuffles() ? null : out.asNative();
        if (streams.isPlainCopy()) {
            out.write(0, streams.plain(start, size), size);
        } else if (direct != null) {
            streams.decode(block, direct, 0, size, 1);
        } else {
            try (Scratch planes = Scratch.take(size)) {
                streams.decode(block, planes.segment(), 0, size, 1);
                unshuffle(planes.segment(), out);
            }
        }
    }

    private void unshuffle(MemorySegment planes, Runs out) {
        if (header.shufflesBytes()) {
            Shuffles.unshuffleBytes(header.typeSize(), planes, out);
        } else if (header.shuffles()) {
            Shuffles.unshuffleBits(header.typeSize(), planes, out);
        } else {
            out.write(0, planes, out.size());
        }
    }

    @Override
    public long decodeRange(long block, long from, long to, MemorySegment out) {
        long size = out.byteSize();
        long start = startOf(block, size);
        if (streams.isPlainCopy()) {
            Segments.copy(streams.plain(start, size), from, out, from, to - from);
            return to - from;
        }
        if (!header.shuffles()) {
            return streams.decode(block, out, from, to, 1);
        }
        // A byte of each plane makes a group: one element, or with bit planes, eight.
        int group = header.typeSize() * (header.shufflesBytes() ? 1 : Byte.SIZE);
        long planeBytes = size / group;
        long first = from / group;
        long length = Math.ceilDiv(to, group) - first;
        if (size % group != 0 || length > planeBytes - planeBytes / 8) {
            decode(block, Runs.of(out));
            return size;
        }
        try (Scratch scratch = Scratch.take(size)) {
            MemorySegment planes = scratch.segment();
            long decoded = streams.decode(block, planes, first, first + length, group);
            // The wanted bytes of all planes, moved together, are the shuffled form of the wanted groups.
            for (int plane = 0; plane < group; plane++) {
                Segments.copy(planes, plane * planeBytes + first, planes, plane * length, length);
            }
            unshuffle(planes.asSlice(0, group * length), Runs.of(out.asSlice(first * group, group * length)));
            return decoded;
        }
    }
}
