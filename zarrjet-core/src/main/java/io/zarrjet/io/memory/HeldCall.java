package io.zarrjet.io.memory;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/// Calls a kernel `function(from, to, words)` on memory on the heap or off it, which is held in place meanwhile.
public final class HeldCall {
    /// How many words a kernel gets.
    public static final int WORDS = 10;

    /// Some collectors wait while an array is held.
    private static final long MAX_HEAP_BYTES = 16L << 20;

    private HeldCall() {}

    /// Checks no bounds. Returns false if it has done nothing, and the caller must do the job in Java.
    ///
    /// @param bytes about how many the kernel will handle
    public static boolean run(
            MemorySegment function,
            MemorySegment from,
            long at,
            MemorySegment to,
            long into,
            long[] words,
            long bytes) {
        if (from.isMapped() || to.isMapped()) {
            return false;
        }
        Object fromArray = arrayOf(from);
        Object toArray = arrayOf(to);
        if ((fromArray != null || toArray != null) && (!Trampoline.HOLDS_ARRAYS || bytes > MAX_HEAP_BYTES)) {
            return false;
        }
        Pin read = fromArray == null && Trampoline.WORKS ? Pin.hold(from) : null;
        Pin written = toArray == null && Trampoline.WORKS && !to.isReadOnly() ? Pin.hold(to) : null;
        try {
            if (Trampoline.WORKS && (fromArray != null || read != null) && (toArray != null || written != null)) {
                return Trampoline.callOnArrays(
                        function.address(), fromArray, from.address() + at, toArray, to.address() + into, words);
            }
        } finally {
            if (read != null) {
                read.release();
            }
            if (written != null) {
                written.release();
            }
            Reference.reachabilityFence(from);
            Reference.reachabilityFence(to);
        }
        return from.isNative() && to.isNative() && throughLinker(function, from, at, to, into, words);
    }

    /// Null off the heap, and for a read-only view, which hides its array.
    private static @Nullable Object arrayOf(MemorySegment memory) {
        return memory.isNative() ? null : memory.heapBase().orElse(null);
    }

    /// For memory in a caller's own arena.
    private static boolean throughLinker(
            MemorySegment function, MemorySegment from, long at, MemorySegment to, long into, long[] words) {
        try (Scratch copy = Scratch.take((long) WORDS * Long.BYTES)) {
            long described =
                    copy.segment().copyFrom(MemorySegment.ofArray(words)).address();
            Downcall.invoke(from, to, function, from.address() + at, to.address() + into, described, 0, 0, 0, 0);
        }
        return true;
    }
}
