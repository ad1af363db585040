package io.zarrjet.codec.shuffle;

import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;

/// The working memory of a shuffle, and one step of it. Each step starts at element `first` of `count`, and returns
/// how many elements it moved.
final class Tile implements AutoCloseable {
    /// With the rows, a tile about fills a small first-level cache.
    private static final int WORDS = 2048;

    private static final int BYTES = WORDS * Long.BYTES;

    private final long[] elementWords = new long[WORDS];
    private final long[][] rows = new long[Long.BYTES][WORDS / 2];
    private final byte[] elementBytes = new byte[BYTES];
    private final byte[] planeBytes = new byte[BYTES];

    /// With `bits`, elements have 8 bytes, and their bits are transposed first.
    int shuffle(int size, MemorySegment elements, MemorySegment planes, long first, long count, boolean bits) {
        int words = words(size, count - first);
        if (words == 0) {
            return shuffleSingly(size, elements, planes, first, count, bits);
        }
        MemorySegment.copy(elements, Layouts.LONG, first * size, elementWords, 0, words * size);
        if (bits) {
            Transposes.bits(elementWords, words * size);
        }
        Transposes.shuffle(size, elementWords, rows, words);
        for (int plane = 0; plane < size; plane++) {
            MemorySegment.copy(rows[plane], 0, planes, Layouts.LONG, plane * count + first, words);
        }
        return words * Long.BYTES;
    }

    int unshuffle(int size, MemorySegment planes, MemorySegment elements, long first, long count, boolean bits) {
        int words = words(size, count - first);
        if (words == 0) {
            return unshuffleSingly(size, planes, elements, first, count, bits);
        }
        for (int plane = 0; plane < size; plane++) {
            MemorySegment.copy(planes, Layouts.LONG, plane * count + first, rows[plane], 0, words);
        }
        Transposes.unshuffle(size, rows, elementWords, words);
        if (bits) {
            Transposes.bits(elementWords, words * size);
        }
        MemorySegment.copy(elementWords, 0, elements, Layouts.LONG, first * size, words * size);
        return words * Long.BYTES;
    }

    /// How many words of each plane the next step takes; 0 for sizes without a kernel, and for the last few
    /// elements.
    private static int words(int size, long left) {
        return size == 2 || size == 4 || size == 8 ? (int) Math.min(WORDS / size, left / Long.BYTES) : 0;
    }

    private int shuffleSingly(
            int size, MemorySegment elements, MemorySegment planes, long first, long count, boolean bits) {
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

    private int unshuffleSingly(
            int size, MemorySegment planes, MemorySegment elements, long first, long count, boolean bits) {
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
        MemorySegment.copy(bytes, Layouts.LONG, 0, elementWords, 0, words);
        Transposes.bits(elementWords, words);
        MemorySegment.copy(elementWords, 0, bytes, Layouts.LONG, 0, words);
    }

    @Override
    public void close() {
        // The collector frees arrays; this is here for the pool.
    }
}
