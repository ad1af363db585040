package io.zarrjet.codec.compress;

import io.zarrjet.codec.contract.KernelCodec;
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
    private static final int ZSTD_ENCODE = 2;
    private static final int DEFLATE_RUNS = 3;
    private static final int ASK_FOR_ZSTD = 4;

    /// At least the working memory of zstd's decoder and of deflate's encoder, which check that.
    private static final long ROOM_BYTES = KernelCodec.ZSTD_BYTES;

    /// Likewise for zstd's encoder.
    private static final long ENCODER_ROOM_BYTES = 1280 << 10;

    /// That encoder would decline less, and so need not be given its memory.
    private static final long MIN_ENCODED_BYTES = 256 << 10;

    private static final long MAX_TABLE_BYTES = 512 << 10;

    private CodecKernels() {}

    /// Decodes a zstd frame, block by block, until `wanted` bytes are out, and returns how many are. The result is
    /// negative if the frame is damaged or unusual, or this processor lacks what our decoder needs.
    ///
    /// @param wanted may be less than all of `out` only if the frame declares that size
    static long decodeZstd(MemorySegment in, MemorySegment out, long wanted) {
        return Kernels.take(in, out) ? convert(ZSTD_DECODE, ROOM_BYTES, in, out, wanted) : -1;
    }

    /// Whether this processor gets our own zstd code.
    static boolean hasZstd() {
        return Kernels.areReady() && Library.HAS_ZSTD;
    }

    /// Writes a zstd frame without a checksum, and returns its length. The result is negative unless the numbers are
    /// of a kind that we store about as small as libzstd does at this level.
    ///
    /// @param level from 1 on
    /// @param size of a number
    static long encodeZstd(MemorySegment numbers, MemorySegment out, int level, int size) {
        return size > 1 && size <= Long.BYTES ? encodeZstd(numbers, out, level << Byte.SIZE | size) : -1;
    }

    /// Likewise, without looking for matches.
    static long encodeNoise(MemorySegment noise, MemorySegment out) {
        return encodeZstd(noise, out, 0);
    }

    private static long encodeZstd(MemorySegment in, MemorySegment out, int setting) {
        boolean suits = in.byteSize() >= MIN_ENCODED_BYTES && Kernels.take(in, out);
        return suits ? convert(ZSTD_ENCODE, ENCODER_ROOM_BYTES, in, out, setting) : -1;
    }

    /// Writes a bare deflate stream, and returns its length. The result is 0 unless the numbers come in long runs.
    ///
    /// @param size of a number
    static long deflateRuns(MemorySegment numbers, MemorySegment out, int size) {
        boolean suits = Integer.bitCount(size) == 1 && size <= Long.BYTES && Kernels.take(numbers, out);
        return suits ? convert(DEFLATE_RUNS, ROOM_BYTES, numbers, out, size) : 0;
    }

    /// Whether these bytes are known to repeat so little that zstd's search for matches could save about 2% of them at
    /// most.
    ///
    /// @param lazy whether the search is that of the lazy levels, and not of the default
    static boolean isNoise(MemorySegment bytes, boolean lazy) {
        if (!Kernels.take(bytes, bytes)) {
            return false;
        }
        try (Scratch room = Scratch.take(Math.min(2 * bytes.byteSize(), MAX_TABLE_BYTES))) {
            MemorySegment table = room.segment();
            long answer = Downcall.invoke(
                    bytes,
                    table,
                    function(IS_NOISE),
                    bytes.address(),
                    bytes.byteSize(),
                    table.address(),
                    lazy ? 1 : 0,
                    0,
                    0,
                    0);
            return (int) answer != 0;
        }
    }

    private static long convert(int kernel, long roomBytes, MemorySegment in, MemorySegment out, long setting) {
        try (Scratch room = Scratch.take(roomBytes)) {
            long state = room.segment().address();
            return Downcall.invoke(
                    in,
                    out,
                    function(kernel),
                    state,
                    roomBytes,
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
                Kernels.functions("zstd_decode", "is_noise", "zstd_encode", "deflate_runs", "has_zstd");
        static final boolean HAS_ZSTD =
                FUNCTIONS != null && (int) Downcall.invoke(FUNCTIONS[ASK_FOR_ZSTD], 0, 0, 0, 0, 0, 0, 0) != 0;
    }
}
