package io.zarrjet.codec.blosc;

import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;

/// The first 16 bytes of a frame.
record BloscHeader(int flags, int typeSize, int decodedSize, int blockSize, int encodedSize) {
    static final int SIZE = 16;

    static final int BYTE_SHUFFLE = 1;
    static final int PLAIN_COPY = 2;
    static final int BIT_SHUFFLE = 4;
    static final int NOT_SPLIT = 16;
    static final int FORMAT_SHIFT = 5;

    /// The smallest input that is compressed, and the smallest stream that a block is split into.
    static final int MIN_STREAM = 128;

    private static final int RESERVED = 8;
    private static final int VERSION = 2;
    private static final int COMPRESSOR_VERSION = 1;
    private static final int MAX_STREAMS = 16;

    /// Reads a header, and checks it against the size of its frame.
    static BloscHeader read(MemorySegment frame) {
        if (frame.byteSize() < SIZE) {
            throw damaged("it has " + frame.byteSize() + " bytes, fewer than a header");
        }
        int start = frame.get(Layouts.INT, 0);
        BloscHeader header = new BloscHeader(
                (start >> 16) & 0xff,
                start >>> 24,
                frame.get(Layouts.INT, 4),
                frame.get(Layouts.INT, 8),
                frame.get(Layouts.INT, 12));
        int version = start & 0xff;
        if (version < 1 || version > VERSION || header.has(RESERVED)) {
            throw damaged("its header is not that of Blosc 1 (version " + version + ", flags " + header.flags + ")");
        }
        if (header.encodedSize > frame.byteSize()) {
            throw damaged("it is cut short at " + frame.byteSize() + " of " + header.encodedSize + " bytes");
        }
        if (!header.isConsistent()) {
            throw damaged("the sizes in its header do not agree");
        }
        return header;
    }

    private boolean isConsistent() {
        if (decodedSize <= 0 || has(PLAIN_COPY)) {
            return decodedSize >= 0 && encodedSize >= (long) SIZE + decodedSize;
        }
        return typeSize > 0 && blockSize > 0 && encodedSize >= offsetAt(blockCount());
    }

    void write(MemorySegment frame) {
        frame.set(Layouts.INT, 0, VERSION | COMPRESSOR_VERSION << 8 | flags << 16 | typeSize << 24);
        frame.set(Layouts.INT, 4, decodedSize);
        frame.set(Layouts.INT, 8, blockSize);
        frame.set(Layouts.INT, 12, encodedSize);
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    int blockCount() {
        return Math.ceilDiv(decodedSize, blockSize);
    }

    /// Where the offset of a block is stored.
    static long offsetAt(long block) {
        return SIZE + block * Integer.BYTES;
    }

    /// How many streams hold a block of `length` bytes. Frames older than the [#NOT_SPLIT] flag go by the sizes
    /// alone.
    int streams(long length) {
        return !has(NOT_SPLIT) && length == blockSize && canSplit(typeSize, blockSize) ? typeSize : 1;
    }

    static boolean canSplit(int typeSize, int blockSize) {
        return typeSize <= MAX_STREAMS && blockSize / typeSize >= MIN_STREAM;
    }

    boolean shufflesBytes() {
        return has(BYTE_SHUFFLE) && typeSize > 1;
    }

    boolean shuffles() {
        return shufflesBytes() || has(BIT_SHUFFLE);
    }

    static CorruptDataException damaged(String why) {
        return new CorruptDataException("blosc data is damaged: " + why);
    }
}
