package io.zarrjet.io.memory;

import java.lang.foreign.MemorySegment;

/// The copy for loops and for paths that every chunk takes.
public final class Segments {
    private Segments() {}

    /// With layouts, the JDK goes straight to its copy routine. Without, it has four loops for short runs, which
    /// are no faster, and which take the compiler some 50 ms in each caller, and again whenever a new length or
    /// kind of segment turns up.
    public static void copy(MemorySegment from, long at, MemorySegment to, long into, long length) {
        MemorySegment.copy(from, Layouts.BYTE, at, to, Layouts.BYTE, into, length);
    }
}
