package io.zarrjet.codec.shuffle;

import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Lines;
import io.zarrjet.io.memory.Recycler;
import io.zarrjet.io.memory.Runs;
import io.zarrjet.io.memory.Scratch;
import java.lang.foreign.MemorySegment;

/// Moves between elements and planes, where a plane holds the same byte, or the same bit, of every element.
///
/// What the [Kernels] do not take goes tile by tile through arrays that stay in the first-level cache. Bulk copies
/// in and out cost little, and loops over plain arrays are fast from the first milliseconds of a run, whatever kind
/// of segment they are given, where loops over segments crawl until the optimizing compiler has inlined a deep
/// stack of checks.
///
/// Bytes after the last whole element are copied as they are. Elements and planes have the same size and do not
/// overlap.
public final class Shuffles {
    private static final Recycler<ShuffleTile> TILES = new Recycler<>(ShuffleTile::new);

    private Shuffles() {}

    public static void shuffleBytes(int size, Runs elements, MemorySegment planes) {
        run(size, elements, planes, true, false);
    }

    public static void unshuffleBytes(int size, MemorySegment planes, Runs elements) {
        run(size, elements, planes, false, false);
    }

    /// Blosc's bit shuffle, which only copies unless the number of elements is a multiple of 8.
    ///
    /// It is a byte shuffle, after which each byte plane is split in eight: transposing the bits of every 8 bytes
    /// puts bit `k` of each in byte `k`, and what is left is a byte shuffle of 8-byte elements.
    public static void shuffleBits(int size, Runs elements, MemorySegment planes) {
        long count = elements.size() / size;
        if (count % 8 != 0) {
            copyRest(0, elements, planes, true);
            return;
        }
        try (Scratch scratch = Scratch.take(size == 1 ? 0 : elements.size())) {
            if (size > 1) {
                shuffleBytes(size, elements, scratch.segment());
            }
            splitPlanes(size, size == 1 ? elements : Runs.of(scratch.segment()), planes, true);
        }
    }

    public static void unshuffleBits(int size, MemorySegment planes, Runs elements) {
        long count = elements.size() / size;
        if (count % 8 != 0) {
            copyRest(0, elements, planes, false);
            return;
        }
        try (Scratch scratch = Scratch.take(size == 1 ? 0 : elements.size())) {
            splitPlanes(size, size == 1 ? elements : Runs.of(scratch.segment()), planes, false);
            if (size > 1) {
                unshuffleBytes(size, scratch.segment(), elements);
            }
        }
    }

    /// Between byte planes and bit planes.
    private static void splitPlanes(int size, Runs bytes, MemorySegment bits, boolean forward) {
        long count = bytes.size() / size;
        for (int plane = 0; plane < size; plane++) {
            run(8, bytes.slice(plane * count, count), bits.asSlice(plane * count, count), forward, true);
        }
        copyRest(count * size, bytes, bits, forward);
    }

    private static void run(int size, Runs elements, MemorySegment planes, boolean forward, boolean bits) {
        long count = size == 1 ? 0 : elements.size() / size;
        for (long first = 0; first < count; ) {
            Lines rows = elements.linesAt(first * size);
            long inRows = rows.count() * rows.length() / size;
            Lines inPlanes = new Lines(planes, first, /* stride= */ count, /* count= */ size, inRows);
            boolean whole = rows.count() == 1 || rows.length() % size == 0;
            if (!whole || !Kernels.shuffle(rows, inPlanes, forward, bits)) {
                // An element may begin in one run and end in the next.
                inRows = Math.max(1, inRows);
                ShuffleTile tile = TILES.take();
                try {
                    tile.run(size, elements, planes, first, first + inRows, forward, bits);
                } finally {
                    TILES.give(tile);
                }
            }
            first += inRows;
        }
        copyRest(count * size, elements, planes, forward);
    }

    private static void copyRest(long start, Runs elements, MemorySegment planes, boolean forward) {
        if (start < elements.size()) {
            elements.move(start, planes.asSlice(start), elements.size() - start, forward);
        }
    }
}
