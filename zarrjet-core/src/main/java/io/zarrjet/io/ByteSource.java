package io.zarrjet.io;

import io.zarrjet.io.memory.Transfers;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.WritableByteChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Bytes that never change, read by position. Any number of threads may read at once.
public interface ByteSource {
    /// Views memory as a source, without a copy. It must not change while the source is in use.
    static ByteSource of(MemorySegment bytes) {
        return new SegmentSource(bytes);
    }

    /// Views an array as a source, without a copy. It must not change while the source is in use.
    static ByteSource of(byte[] bytes) {
        return new SegmentSource(MemorySegment.ofArray(bytes));
    }

    /// The number of bytes.
    long size();

    /// Fills all of `into`, which may be on or off the heap, with the bytes from `position` on.
    ///
    /// @throws IndexOutOfBoundsException if the range passes [#size]
    /// @throws StoreException if the bytes cannot be had
    void read(long position, MemorySegment into);

    /// The range itself if it is in memory already, else null. The caller must not change it, nor use it once this
    /// source is closed.
    default @Nullable MemorySegment view(long position, long length) {
        return null;
    }

    /// Writes a range to a channel. A source backed by a file overrides this to let the kernel move the bytes.
    default void transferTo(long position, long length, WritableByteChannel target) throws IOException {
        Transfers.send(this, position, length, target);
    }

    /// A range of this source as a source of its own.
    default ByteSource slice(long position, long length) {
        Objects.checkFromIndexSize(position, length, size());
        return new SliceSource(this, position, length);
    }

    /// Copies everything to a new array.
    ///
    /// @throws ArithmeticException if there is more than an array holds
    default byte[] toByteArray() {
        byte[] bytes = new byte[Math.toIntExact(size())];
        read(0, MemorySegment.ofArray(bytes));
        return bytes;
    }
}
