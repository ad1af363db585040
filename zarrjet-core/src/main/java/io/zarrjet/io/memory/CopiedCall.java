package io.zarrjet.io.memory;

import java.lang.foreign.MemorySegment;

/// Calls a C function that takes a path or a small structure, which Java keeps in an array. The function gets a copy,
/// so it may block.
///
/// Filling a segment instead takes some dozens of the JDK's methods, which a short process has to run and compile.
public final class CopiedCall {
    private CopiedCall() {}

    /// Calls `function(a, b, c, d, e)` as [Downcall] does. The copy is aligned for any structure, is followed by a
    /// zero, and is put back afterwards.
    ///
    /// @param offsets has a bit for each argument, from `a` on, that is a place in `bytes`
    public static long run(MemorySegment function, byte[] bytes, int offsets, long a, long b, long c, long d, long e) {
        return Trampoline.WORKS && bytes.length <= Trampoline.MAX_COPIED
                ? Trampoline.callOnCopy(function.address(), bytes, bytes.length, offsets, a, b, c, d, e)
                : inScratch(function, MemorySegment.ofArray(bytes), offsets, a, b, c, d, e);
    }

    private static long inScratch(MemorySegment function, MemorySegment bytes, int offsets, long... words) {
        try (Scratch scratch = Scratch.take(bytes.byteSize() + 1)) {
            MemorySegment copy = scratch.segment().copyFrom(bytes);
            copy.set(Layouts.BYTE, bytes.byteSize(), (byte) 0);
            for (int i = 0; i < words.length; i++) {
                words[i] += (offsets >> i & 1) * copy.address();
            }
            long result = Downcall.invoke(function, words[0], words[1], words[2], words[3], words[4], 0, 0);
            Segments.copy(copy, 0, bytes, 0, bytes.byteSize());
            return result;
        }
    }
}
