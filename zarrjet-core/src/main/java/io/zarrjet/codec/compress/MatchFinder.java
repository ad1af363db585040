package io.zarrjet.codec.compress;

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

    /// Whether the finder stores these bytes about as small as libzstd's own does. Numbers of 8 bytes may come out
    /// larger, and so may labels and counts, which have few distinct values.
    static boolean takes(MemorySegment in, int numberSize) {
        return (numberSize == 2 || numberSize == 4)
                && in.byteSize() >= MIN_INPUT
                && in.byteSize() <= Integer.MAX_VALUE
                && CodecKernels.areVaried(in, numberSize);
    }

    long state() {
        return state.segment().address();
    }

    @Override
    public void close() {
        state.close();
    }
}
