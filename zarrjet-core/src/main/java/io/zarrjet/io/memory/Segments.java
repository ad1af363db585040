package io.zarrjet.io.memory;

import java.lang.foreign.MemorySegment;

/// What the paths that every chunk takes need of segments.
public final class Segments {
    private Segments() {}

    /// Whether C code may work on this memory. A mapped file will not do: where its disk is full or it was cut
    /// short, C code crashes the process, and Java code throws.
    public static boolean suitsC(MemorySegment memory) {
        return memory.isNative() && !memory.isMapped();
    }

    /// With layouts, the JDK goes straight to its copy routine. Without, it has four loops for short runs, which
    /// are no faster, and which take the compiler some 50 ms in each caller, and again whenever a new length or
    /// kind of segment turns up.
    public static void copy(MemorySegment from, long at, MemorySegment to, long into, long length) {
        MemorySegment.copy(from, Layouts.BYTE, at, to, Layouts.BYTE, into, length);
    }
}
