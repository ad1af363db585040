package io.zarrjet.io;

import java.lang.foreign.MemorySegment;

/// A source that is all in memory.
record SegmentSource(MemorySegment bytes) implements ByteSource {
    @Override
    public long size() {
        return bytes.byteSize();
    }

    @Override
    public void read(long position, MemorySegment into) {
        MemorySegment.copy(bytes, position, into, 0, into.byteSize());
    }

    @Override
    public MemorySegment view(long position, long length) {
        return bytes.asSlice(position, length);
    }

    @Override
    public ByteSource slice(long position, long length) {
        return new SegmentSource(bytes.asSlice(position, length));
    }
}
