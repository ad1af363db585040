package io.zarrjet.codec.shuffle;

import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;

/// The working memory of a shuffle, and one step of it. Each step starts at element `first` of `count`, and returns
/// how many elements it moved.
final class Tile implements AutoCloseable {
    private static final int BYTES = Transposes.WORDS * Long.BYTES;

    private final long[] elementWords = new long[Transposes.WORDS];
    private final long[] planeWords = new long[Transposes.WORDS];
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
        switch (size) {
            case 2 -> Transposes.shuffle2(elementWords, planeWords, words);
            case 4 -> Transposes.shuffle4(elementWords, planeWords, words);
            default -> Transposes.shuffle8(elementWords, planeWords, words);
        }
        int stride = Transposes.WORDS / size;
        for (int plane = 0; plane < size; plane++) {
            MemorySegment.copy(planeWords, plane * stride, planes, Layouts.LONG, plane * count + first, words);
        }
        return words * Long.BYTES;
    }

    int unshuffle(int size, MemorySegment planes, MemorySegment elements, long first, long count, boolean bits) {
        int words = words(size, count - first);
        if (words == 0) {
            return unshuffleSingly(size, planes, elements, first, count, bits);
        }
        int stride = Transposes.WORDS / size;
        for (int plane = 0; plane < size; plane++) {
            MemorySegment.copy(planes, Layouts.LONG, plane * count + first, planeWords, plane * stride, words);
        }
        switch (size) {
            case 2 -> Transposes.unshuffle2(planeWords, elementWords, words);
            case 4 -> Transposes.unshuffle4(planeWords, elementWords, words);
            default -> Transposes.unshuffle8(planeWords, elementWords, words);
        }
        if (bits) {
            Transposes.bits(elementWords, words * size);
        }
        MemorySegment.copy(elementWords, 0, elements, Layouts.LONG, first * size, words * size);
        return words * Long.BYTES;
    }

    /// How many words of each plane the next step takes; 0 for sizes without a kernel, and for the last few
    /// elements.
    private static int words(int size, long left) {
        return size == 2 || size == 4 || size == 8 ? (int) Math.min(Transposes.WORDS / size, left / Long.BYTES) : 0;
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
