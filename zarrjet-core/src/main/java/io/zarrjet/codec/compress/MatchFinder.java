package io.zarrjet.codec.compress;

import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Scratch;
import java.lang.foreign.MemorySegment;

/// The state with which `matches.c` searches one frame for libzstd.
final class MatchFinder implements AutoCloseable {
    /// At least the size of C's struct, which checks that.
    private static final long BYTES = (384 << 10) + 64;

    /// Below this, clearing the tables costs more than the search gains.
    private static final long MIN_INPUT = 256 << 10;

    private final Scratch state = Scratch.take(BYTES);

    MatchFinder(MemorySegment in) {
        state.segment().setAtIndex(Layouts.LONG, 0, in.address());
        state.segment().setAtIndex(Layouts.LONG, 1, in.byteSize());
        state.segment().setAtIndex(Layouts.LONG, 2, BYTES);
    }

    static boolean takes(long size) {
        return size >= MIN_INPUT && size <= Integer.MAX_VALUE && Kernels.areReady();
    }

    long state() {
        return state.segment().address();
    }

    @Override
    public void close() {
        state.close();
    }
}
