package io.zarrjet.codec.shuffle;

import io.zarrjet.io.memory.Recycler;
import io.zarrjet.io.memory.Scratch;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;

/// Moves between elements and planes, where a plane holds the same byte, or the same bit, of every element.
///
/// The work goes tile by tile through arrays that stay in the first-level cache. Bulk copies in and out cost
/// little, and loops over plain arrays are fast from the first milliseconds of a run, whatever kind of segment they are
/// given, where loops over segments crawl until the optimizing compiler has inlined a deep stack of checks.
///
/// Bytes after the last whole element are copied as they are. The two segments have the same size and do not overlap.
public final class Shuffles {
    private static final Recycler<Tile> TILES = new Recycler<>(new Supplier<>() {
        @Override
        public Tile get() {
            return new Tile();
        }
    });

    private Shuffles() {}

    public static void shuffleBytes(int size, MemorySegment elements, MemorySegment planes) {
        run(size, elements, planes, true, false);
    }

    public static void unshuffleBytes(int size, MemorySegment planes, MemorySegment elements) {
        run(size, elements, planes, false, false);
    }

    /// Blosc's bit shuffle, which only copies unless the number of elements is a multiple of 8.
    ///
    /// It is a byte shuffle, after which each byte plane is split in eight: transposing the bits of every 8 bytes
    /// puts bit `k` of each in byte `k`, and what is left is a byte shuffle of 8-byte elements.
    public static void shuffleBits(int size, MemorySegment elements, MemorySegment planes) {
        long count = elements.byteSize() / size;
        if (count % 8 != 0) {
            planes.copyFrom(elements);
            return;
        }
        try (Scratch scratch = Scratch.take(size == 1 ? 0 : elements.byteSize())) {
            MemorySegment bytes = size == 1 ? elements : scratch.segment();
            if (size > 1) {
                shuffleBytes(size, elements, bytes);
            }
            for (int plane = 0; plane < size; plane++) {
                run(8, bytes.asSlice(plane * count, count), planes.asSlice(plane * count, count), true, true);
            }
            planes.asSlice(count * size).copyFrom(elements.asSlice(count * size));
        }
    }

    public static void unshuffleBits(int size, MemorySegment planes, MemorySegment elements) {
        long count = elements.byteSize() / size;
        if (count % 8 != 0) {
            elements.copyFrom(planes);
            return;
        }
        try (Scratch scratch = Scratch.take(size == 1 ? 0 : elements.byteSize())) {
            MemorySegment bytes = size == 1 ? elements : scratch.segment();
            for (int plane = 0; plane < size; plane++) {
                run(8, bytes.asSlice(plane * count, count), planes.asSlice(plane * count, count), false, true);
            }
            if (size > 1) {
                bytes.asSlice(count * size).copyFrom(planes.asSlice(count * size));
                unshuffleBytes(size, bytes, elements);
            }
        }
    }

    private static void run(int size, MemorySegment elements, MemorySegment planes, boolean forward, boolean bits) {
        long count = size == 1 ? 0 : elements.byteSize() / size;
        if (count > 0) {
            Tile tile = TILES.take();
            try {
                tile.run(size, elements, planes, forward, bits);
            } finally {
                TILES.give(tile);
            }
        }
        long end = count * size;
        MemorySegment.copy(forward ? elements : planes, end, forward ? planes : elements, end, planes.byteSize() - end);
    }
}
