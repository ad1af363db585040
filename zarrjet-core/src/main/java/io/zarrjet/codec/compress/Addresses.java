package io.zarrjet.codec.compress;

import java.lang.foreign.MemorySegment;

/// The addresses of segments for C code, after the checks that a bare address escapes.
final class Addresses {
    private Addresses() {}

    static long toRead(MemorySegment segment) {
        if (!segment.isNative()) {
            throw new IllegalArgumentException("a codec needs native memory");
        }
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException("the memory is already closed");
        }
        return segment.address();
    }

    static long toWrite(MemorySegment segment) {
        if (segment.isReadOnly()) {
            throw new IllegalArgumentException("a codec cannot write to read-only memory");
        }
        return toRead(segment);
    }
}
