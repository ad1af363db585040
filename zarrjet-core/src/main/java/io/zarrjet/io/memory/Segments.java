package io.zarrjet.io.memory;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/// What the paths that every chunk takes need of segments.
public final class Segments {
    private Segments() {}

    /// Whether C code may work on this memory. A mapped file will not do: where its disk is full or it was cut
    /// short, C code crashes the process, and Java code throws.
    public static boolean suitsC(MemorySegment memory) {
        return memory.isNative() && !memory.isMapped();
    }

    /// Checks, before a kernel gets them, runs of `runBytes` that lie in a grid whose first is at `offset`.
    ///
    /// @throws IndexOutOfBoundsException unless all lie within the memory
    public static void checkGrid(MemorySegment memory, long offset, long runBytes, long[] counts, long[] strides) {
        long low = offset;
        long high = offset + runBytes;
        for (int axis = 0; axis < counts.length; axis++) {
            long reach = Math.multiplyExact(counts[axis] - 1, strides[axis]);
            low = Math.addExact(low, Math.min(reach, 0));
            high = Math.addExact(high, Math.max(reach, 0));
        }
        Objects.checkFromToIndex(low, high, memory.byteSize());
    }

    /// With layouts, the JDK goes straight to its copy routine. Without, it has four loops for short runs, which
    /// are no faster, and which take the compiler some 50 ms in each caller, and again whenever a new length or
    /// kind of segment turns up.
    public static void copy(MemorySegment from, long at, MemorySegment to, long into, long length) {
        MemorySegment.copy(from, Layouts.BYTE, at, to, Layouts.BYTE, into, length);
    }
}
