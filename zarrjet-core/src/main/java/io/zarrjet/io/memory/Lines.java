package io.zarrjet.io.memory;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/// `count` runs of `length` bytes that lie `stride` bytes apart, from `offset` on.
public record Lines(MemorySegment memory, long offset, long stride, long count, long length) {
    /// @throws IndexOutOfBoundsException unless there is a byte, and all lie within the memory
    long address() {
        if (count < 1 || length < 1) {
            throw new IndexOutOfBoundsException(count + " runs of " + length + " bytes");
        }
        Objects.checkFromIndexSize(offset, length, memory.byteSize());
        Objects.checkFromIndexSize(
                Math.addExact(offset, Math.multiplyExact(count - 1, stride)), length, memory.byteSize());
        return memory.address() + offset;
    }
}
