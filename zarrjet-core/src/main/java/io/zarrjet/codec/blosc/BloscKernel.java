package io.zarrjet.codec.blosc;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.compress.Lz4Block;
import io.zarrjet.io.memory.HeldCall;
import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Runs;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.io.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/// The checked way into `blosc_encode.c`, which writes all blocks of a frame with LZ4 in one call.
final class BloscKernel {
    /// The blocks must be written in Java.
    static final long DECLINED = 0;

    private static final int MAX_PLANES = 16;
    private static final int HEAD_WORDS = 8;

    private BloscKernel() {}

    /// Returns where the frame ends, or -1 if it would be larger than a plain copy, or [#DECLINED].
    static long writeBlocks(BloscHeader header, Codec compressor, Runs in, MemorySegment frame) {
        int planes = header.shufflesBytes() ? header.typeSize() : 1;
        long[] grid = in.grid();
        if (!(compressor instanceof Lz4Block lz4)
                || header.has(BloscHeader.BIT_SHUFFLE)
                || Integer.bitCount(planes) != 1
                || planes > MAX_PLANES
                || grid == null
                || (grid[0] | in.size()) % planes != 0
                || header.blockSize() % header.typeSize() != 0
                || lz4.fastEncoderAddress() == 0
                || !Kernels.areReady()) {
            return DECLINED;
        }
        Objects.checkFromIndexSize(BloscHeader.SIZE, in.size(), frame.byteSize());
        long jobAt = (header.blockSize() + Long.BYTES - 1L) & -Long.BYTES;
        try (Scratch scratch = Scratch.take(jobAt + (long) Long.BYTES * (HEAD_WORDS + grid.length))) {
            MemorySegment memory = scratch.segment();
            // In the order of C's `job`, which starts with the result.
            long[] head = {
                DECLINED,
                lz4.fastEncoderAddress(),
                lz4.effort(),
                memory.address(),
                in.size(),
                header.blockSize(),
                planes,
                header.streams(header.blockSize())
            };
            MemorySegment words = MemorySegment.ofArray(head);
            Segments.copy(words, 0, memory, jobAt, words.byteSize());
            Segments.copy(
                    MemorySegment.ofArray(grid), 0, memory, jobAt + words.byteSize(), (long) Long.BYTES * grid.length);
            long[] arguments = new long[HeldCall.WORDS];
            arguments[0] = memory.address() + jobAt;
            if (HeldCall.run(Library.WRITE_BLOSC, in.memory(), in.offset(), frame, 0, arguments, in.size())) {
                Segments.copy(memory, jobAt, words, 0, Long.BYTES);
            }
            return head[0];
        }
    }

    private static final class Library {
        static final MemorySegment WRITE_BLOSC = Objects.requireNonNull(Kernels.functions("write_blosc"))[0];
    }
}
