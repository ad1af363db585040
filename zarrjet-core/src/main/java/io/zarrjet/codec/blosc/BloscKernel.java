package io.zarrjet.codec.blosc;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.compress.Lz4Block;
import io.zarrjet.codec.contract.BlockCodec;
import io.zarrjet.codec.contract.Padding;
import io.zarrjet.io.memory.HeldCall;
import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Runs;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.io.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The checked way into `blosc_encode.c`, which writes all blocks of a frame with LZ4 in one call.
final class BloscKernel {
    private static final int MAX_PLANES = 16;

    // The places in C's `job`, in words. It starts with the result.
    private static final int COMPRESSOR = 1;
    private static final int PLANES = 3;
    private static final int SIZES = 4;
    private static final int PADDING = 8;
    private static final int RUN = 10;
    private static final int AXES = 13;
    private static final int AXIS_WORDS = 3;

    private BloscKernel() {}

    /// Returns where the frame ends, or -1 if it would be larger than a plain copy, or [BlockCodec#DECLINED].
    ///
    /// @param padding if there is any, `in` has a run for each row
    static long writeBlocks(
            BloscHeader header, Codec compressor, Runs in, @Nullable Padding padding, MemorySegment frame) {
        int planes = header.shufflesBytes() ? header.typeSize() : 1;
        long[] given = in.grid();
        if (!(compressor instanceof Lz4Block lz4)
                || header.has(BloscHeader.BIT_SHUFFLE)
                || Integer.bitCount(planes) != 1
                || planes > MAX_PLANES
                || given == null
                || given[given.length - 1] % planes != 0
                || header.blockSize() % header.typeSize() != 0
                || (padding != null && !fillsPlanes(padding.element(), planes))
                || lz4.fastEncoderAddress() == 0
                || !Kernels.areReady()) {
            return BlockCodec.DECLINED;
        }
        long[] job = describe(in, given, padding, planes);
        job[COMPRESSOR] = lz4.fastEncoderAddress();
        job[COMPRESSOR + 1] = lz4.effort();
        job[SIZES] = header.decodedSize();
        job[SIZES + 1] = header.blockSize();
        job[SIZES + 2] = planes;
        job[SIZES + 3] = header.streams(header.blockSize());
        Objects.checkFromIndexSize(BloscHeader.SIZE, header.decodedSize(), frame.byteSize());
        return call(job, header, in, frame);
    }

    /// Whether elements like this one give each plane one byte over and over.
    private static boolean fillsPlanes(byte[] element, int planes) {
        return element.length % planes == 0
                && Arrays.equals(element, 0, element.length - planes, element, planes, element.length);
    }

    private static long[] describe(Runs in, long[] given, @Nullable Padding padding, int planes) {
        int rank = given.length - 1;
        long[] job = new long[AXES + AXIS_WORDS * rank];
        long[] whole = padding == null ? given : padding.shape();
        job[RUN] = padding == null ? given[rank] : whole[rank] * padding.element().length;
        job[RUN + 1] = given[rank];
        job[RUN + 2] = rank;
        for (int axis = 0, at = AXES; axis < rank; axis++) {
            job[at++] = whole[axis];
            job[at++] = given[axis];
            job[at++] = in.stride(axis);
        }
        for (int plane = 0; padding != null && plane < planes; plane++) {
            job[PADDING + plane / Long.BYTES] |= (padding.element()[plane] & 0xffL) << (plane % Long.BYTES * Byte.SIZE);
        }
        return job;
    }

    private static long call(long[] job, BloscHeader header, Runs in, MemorySegment frame) {
        MemorySegment words = MemorySegment.ofArray(job);
        long jobAt = (header.blockSize() + Long.BYTES - 1L) & -Long.BYTES;
        try (Scratch scratch = Scratch.take(jobAt + words.byteSize())) {
            MemorySegment memory = scratch.segment();
            job[PLANES] = memory.address();
            Segments.copy(words, 0, memory, jobAt, words.byteSize());
            long[] arguments = new long[HeldCall.WORDS];
            arguments[0] = memory.address() + jobAt;
            if (!HeldCall.run(
                    Library.WRITE_BLOSC, in.memory(), in.offset(), frame, 0, arguments, header.decodedSize())) {
                return BlockCodec.DECLINED;
            }
            Segments.copy(memory, jobAt, words, 0, Long.BYTES);
            return job[0];
        }
    }

    private static final class Library {
        static final MemorySegment WRITE_BLOSC = Objects.requireNonNull(Kernels.functions("write_blosc"))[0];
    }
}
