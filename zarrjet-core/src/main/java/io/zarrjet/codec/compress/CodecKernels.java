package io.zarrjet.codec.compress;

import io.zarrjet.io.memory.Downcall;
import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Scratch;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The way into the parts of our C library that take over from a compressor where arrays of numbers let them be
/// faster. Each may decline, and the compressor's own library then does the job.
final class CodecKernels {
    private static final int ZSTD_DECODE = 0;
    private static final int IS_NOISE = 1;
    private static final int ARE_VARIED = 2;
    private static final int FIND_MATCHES = 3;
    private static final int DEFLATE_RUNS = 4;

    /// At least the working memory of either coder, which checks that.
    private static final long ROOM_BYTES = 320 << 10;

    private static final long MAX_TABLE_BYTES = 512 << 10;

    private CodecKernels() {}

    /// Decodes a zstd frame, block by block, until `wanted` bytes are out, and returns how many are. The result is
    /// negative if the frame is damaged or unusual, or this processor lacks what our decoder needs.
    ///
    /// @param wanted may be less than all of `out` only if the frame declares that size
    static long decodeZstd(MemorySegment in, MemorySegment out, long wanted) {
        return Kernels.take(in, out) ? convert(ZSTD_DECODE, in, out, wanted) : -1;
    }

    /// Writes a bare deflate stream, and returns its length. The result is 0 unless the numbers come in long runs.
    ///
    /// @param size of a number
    static long deflateRuns(MemorySegment numbers, MemorySegment out, int size) {
        boolean suits = Integer.bitCount(size) == 1 && size <= Long.BYTES && Kernels.take(numbers, out);
        return suits ? convert(DEFLATE_RUNS, numbers, out, size) : 0;
    }

    /// Whether these bytes are known to repeat so little that zstd's search for matches could save about 2% of them at
    /// most.
    static boolean isNoise(MemorySegment bytes) {
        if (!Kernels.take(bytes, bytes)) {
            return false;
        }
        try (Scratch table = Scratch.take(Math.min(2 * bytes.byteSize(), MAX_TABLE_BYTES))) {
            return ask(IS_NOISE, bytes, bytes.byteSize(), table.segment().address());
        }
    }

    /// Whether a sample of these numbers, of 2 or 4 bytes each, is known to repeat few values.
    static boolean areVaried(MemorySegment numbers, int size) {
        return (size == 2 || size == 4)
                && Kernels.take(numbers, numbers)
                && ask(ARE_VARIED, numbers, numbers.byteSize() / size, size);
    }

    /// The address of the function in `matches.c`, which only libzstd calls, for numbers that [#areVaried].
    static long matchFinder() {
        return function(FIND_MATCHES).address();
    }

    private static boolean ask(int kernel, MemorySegment in, long a, long b) {
        return (int) Downcall.invoke(in, MemorySegment.NULL, function(kernel), in.address(), a, b, 0, 0, 0, 0) != 0;
    }

    private static long convert(int kernel, MemorySegment in, MemorySegment out, long setting) {
        try (Scratch room = Scratch.take(ROOM_BYTES)) {
            long state = room.segment().address();
            return Downcall.invoke(
                    in,
                    out,
                    function(kernel),
                    state,
                    ROOM_BYTES,
                    in.address(),
                    in.byteSize(),
                    out.address(),
                    out.byteSize(),
                    setting);
        }
    }

    private static MemorySegment function(int kernel) {
        return Objects.requireNonNull(Library.FUNCTIONS)[kernel];
    }

    private static final class Library {
        static final MemorySegment @Nullable [] FUNCTIONS =
                Kernels.functions("zstd_decode", "is_noise", "are_varied", "find_matches", "deflate_runs");
    }
}
