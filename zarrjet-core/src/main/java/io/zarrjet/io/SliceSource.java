package io.zarrjet.io;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.WritableByteChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A range of another source.
record SliceSource(ByteSource whole, long start, long size) implements ByteSource {
    @Override
    public void read(long position, MemorySegment into) {
        whole.read(inWhole(position, into.byteSize()), into);
    }

    @Override
    public @Nullable MemorySegment view(long position, long length) {
        return whole.view(inWhole(position, length), length);
    }

    @Override
    public void transferTo(long position, long length, WritableByteChannel target) throws IOException {
        whole.transferTo(inWhole(position, length), length, target);
    }

    private long inWhole(long position, long length) {
        return start + Objects.checkFromIndexSize(position, length, size);
    }
}
