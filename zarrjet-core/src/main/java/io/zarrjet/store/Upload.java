package io.zarrjet.store;

import io.zarrjet.io.ByteSource;
import java.lang.foreign.MemorySegment;

/// A value being written, which nobody sees until it is committed. One thread uses it at a time.
public interface Upload extends AutoCloseable {
    /// Says before the first write about how large the value will be, so that the store may set room aside.
    default void expect(long size) {}

    /// As [#write(long, ByteSource)], from memory.
    default void write(long position, MemorySegment bytes) {
        write(position, ByteSource.of(bytes));
    }

    /// Writes all of a source at a position. Writes may come in any order, and may overwrite earlier ones. The
    /// source is valid only until this returns.
    void write(long position, ByteSource bytes);

    /// Makes the first `size` bytes, all of which must have been written, the key's value, as [Store#put] does.
    ///
    /// @return false if the condition does not hold. The upload then keeps its bytes, and may be changed and
    ///     committed again.
    boolean commit(long size, Condition condition);

    /// Discards whatever was not committed.
    @Override
    void close();
}
