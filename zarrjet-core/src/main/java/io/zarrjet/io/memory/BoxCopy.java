package io.zarrjet.io.memory;

import java.lang.foreign.MemorySegment;

/// The checked way into `boxes.c`, which copies a whole box in one call, on the heap or off it. A loop in Java crawls
/// until it is compiled, and compiling it takes a core from decoding.
public final class BoxCopy {
    private static final int SIZE = 9;

    private BoxCopy() {}

    /// Returns false if it has done nothing, and the caller must copy in Java.
    ///
    /// @param box for planes, rows and columns in turn: the count, the stride in the source, and that in the
    ///     target. Last, the size of an element. Counts and the size are at least 1.
    /// @throws IndexOutOfBoundsException if the box leaves either memory
    public static boolean run(MemorySegment from, long at, MemorySegment to, long into, long[] box) {
        if (!Kernels.areReady()) {
            return false;
        }
        long bytes = check(box, 1, at, from.byteSize());
        check(box, 2, into, to.byteSize());
        return HeldCall.run(Kernels.boxCopier(), from, at, to, into, box, bytes);
    }

    /// Returns the bytes in the box.
    ///
    /// @param side 1 for the source's strides, 2 for the target's
    private static long check(long[] box, int side, long offset, long limit) {
        long low = offset;
        long high = Math.addExact(offset, box[SIZE]);
        long bytes = box[SIZE];
        long least = bytes;
        for (int axis = 0; axis < SIZE; axis += 3) {
            long reach = Math.multiplyExact(box[axis] - 1, box[axis + side]);
            low = Math.addExact(low, Math.min(reach, 0));
            high = Math.addExact(high, Math.max(reach, 0));
            bytes *= box[axis];
            least = Math.min(least, box[axis]);
        }
        if (least < 1 || low < 0 || high > limit) {
            throw new IndexOutOfBoundsException("bytes " + low + " to " + high + " of " + limit);
        }
        return bytes;
    }
}
