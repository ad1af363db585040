package io.zarrjet.codec.array;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.chunk.BytePipeline;
import io.zarrjet.codec.chunk.ByteSwap;
import io.zarrjet.codec.chunk.ChunkLayout;
import io.zarrjet.codec.chunk.ScratchGroup;
import io.zarrjet.codec.chunk.Sink;
import io.zarrjet.codec.contract.BlockCodec;
import io.zarrjet.codec.contract.Checksum;
import io.zarrjet.codec.contract.KernelCodec;
import io.zarrjet.codec.contract.Padding;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.memory.Runs;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.strided.Offsets;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The `bytes` codec and the compressors or checksums after it. It decodes straight into the caller's memory where
/// the chunk is one run there, else into scratch, followed by one scatter. For part of a chunk it decodes
/// only as much as the first compressor needs to.
public final class CompressedCodec extends WholeChunkCodec {
    /// Shorter rows are gathered and scattered faster in a pass of their own.
    private static final long MIN_RUN = 256;

    /// A smaller value is read faster at once than as a header and then some blocks.
    public static final long MIN_SPARED = 64L << 10;

    private final @Nullable ByteSwap swap;
    private final BytePipeline pipeline;
    private final Slabs slabs;

    public CompressedCodec(ChunkLayout layout, @Nullable ByteSwap swap, BytePipeline pipeline) {
        super(layout);
        this.swap = swap;
        this.pipeline = pipeline;
        this.slabs = new Slabs(layout, 4 * Slabs.CACHE_BYTES);
    }

    @Override
    public void decode(ByteSource in, Piece piece, Work work) {
        boolean whole = piece instanceof Box && piece.covers(layout.shape());
        // Blosc's reader spreads larger chunks over the cores, and fetches only the blocks that it needs.
        boolean atOnce = !pipeline.startsWithBlocks()
                || (layout.byteSize() <= Slabs.CACHE_BYTES && (whole || !isReadInRanges(in, work)));
        ChunkKernel kernel = atOnce && piece instanceof Box ? ChunkKernel.of(this, piece, work) : null;
        if (kernel == null) {
            decodeInJava(in, piece, whole, work);
            return;
        }
        try (ScratchGroup buffers = new ScratchGroup(work)) {
            MemorySegment encoded = buffers.load(in);
            if (!kernel.read(encoded)) {
                decodeInJava(ByteSource.of(encoded), piece, whole, work);
            }
        }
    }

    KernelCodec.@Nullable Format kernelFormat() {
        return swap == null
                        && pipeline.codecs().size() == 1
                        && pipeline.codecs().getFirst() instanceof KernelCodec codec
                ? codec.kernelFormat()
                : null;
    }

    private void decodeInJava(ByteSource in, Piece piece, boolean whole, Work work) {
        if (pipeline.startsWithBlocks()) {
            decodeBlocks(in, piece, whole, work);
        } else {
            decodeStream(in, piece, whole, work);
        }
    }

    private void decodeStream(ByteSource in, Piece piece, boolean whole, Work work) {
        try (ScratchGroup buffers = new ScratchGroup(work)) {
            long size = layout.byteSize();
            Codec first = pipeline.codecs().getFirst();
            MemorySegment encoded = pipeline.decode(buffers.load(in), 1, size, true, buffers);
            MemorySegment destination = destination(piece);
            MemorySegment decoded = destination;
            if (decoded != null) {
                expectSize(first.decode(encoded, decoded));
            } else {
                decoded = pipeline.decodeFirst(
                        encoded, size, whole || work.decodesInFull() ? size : wantedBytes(piece), buffers);
            }
            work.counters().countDecoded(decoded.byteSize());
            if (swap != null) {
                // Behind a checksum, the bytes may still be the store's own.
                boolean borrowed = destination == null && first instanceof Checksum;
                decoded = borrowed ? buffers.take(size).copyFrom(decoded) : decoded;
                swap.apply(decoded.asSlice(
                        0,
                        decoded.byteSize() - decoded.byteSize() % layout.type().itemSize()));
            }
            if (destination == null) {
                slabs.scatterChunk(decoded, piece, work);
            }
        }
    }

    /// The chunk's bytes up to the piece's last element.
    private long wantedBytes(Piece piece) {
        ByteRange span = slabs.span(piece);
        return span.start() + span.length();
    }

    private void expectSize(long length) {
        if (length != layout.byteSize()) {
            throw BytePipeline.wrongSize(length, layout.byteSize());
        }
    }

    /// Keep this above 325 bytes of code, so that the JIT compiler builds it once, and not again inside every caller.
    /// With small chunks, compiling otherwise takes a third of the processor for seconds.
    private void decodeBlocks(ByteSource in, Piece piece, boolean whole, Work work) {
        try (ScratchGroup buffers = new ScratchGroup(work)) {
            long size = layout.byteSize();
            boolean inFull = whole || work.decodesInFull();
            BlockCodec codec = (BlockCodec) pipeline.codecs().getFirst();
            boolean fetchesLess = !inFull && isReadInRanges(in, work);
            BlockCodec.Blocks blocks = fetchesLess
                    ? codec.blocks(in, buffers.take(in.size()))
                    : codec.blocks(pipeline.decode(buffers.load(in), 1, size, true, buffers));
            expectSize(blocks.decodedSize());
            ByteRange span = inFull ? new ByteRange(0, size) : slabs.span(piece);
            blocks.fetch(span.start() / blocks.blockSize(), (span.start() + span.length() - 1) / blocks.blockSize());
            if (piece instanceof Box box && readsInKernel(blocks, box, span, work)) {
                return;
            }
            Runs rows = whole && swap == null ? Offsets.asRuns(((Box) piece).view(), MIN_RUN) : null;
            if (rows != null) {
                BlockRead.all(blocks, rows, work);
                countCopy(rows, work);
                return;
            }
            MemorySegment destination = destination(piece);
            MemorySegment chunk = destination != null ? destination : buffers.take(size);
            if (inFull) {
                BlockRead.all(blocks, Runs.of(chunk), work);
            } else {
                BlockRead.part(blocks, layout, piece, span, chunk, work);
            }
            if (swap != null) {
                swap.apply(chunk.asSlice(span.start(), span.length()));
            }
            if (destination == null) {
                slabs.scatterChunk(chunk, piece, work);
            }
        }
    }

    /// Has the kernel unshuffle long rows straight to their places, and returns whether it took every block.
    private boolean readsInKernel(BlockCodec.Blocks blocks, Box box, ByteRange span, Work work) {
        View view = box.view();
        boolean hasLongRows = view.rank() > 0
                && view.extents()[view.rank() - 1] * layout.type().itemSize() >= MIN_RUN;
        ChunkKernel kernel = hasLongRows ? ChunkKernel.ofAnySize(this, box, work) : null;
        if (kernel == null || !BlockRead.inKernel(blocks, kernel, span, work)) {
            return false;
        }
        work.counters().countCopy(view.isContiguous() && box.covers(layout.shape()) ? 0 : view.byteSize());
        return true;
    }

    /// Whether blocks that are not decoded can stay on the disk. A later codec, such as a checksum, needs them all.
    private boolean isReadInRanges(ByteSource in, Work work) {
        return in.size() >= MIN_SPARED && pipeline.codecs().size() == 1 && !work.isRemote() && in.view(0, 0) == null;
    }

    private static void countCopy(Runs rows, Work work) {
        work.counters().countCopy(rows.asNative() == null ? rows.size() : 0);
    }

    @Override
    boolean encodeWhole(View values, boolean disposable, Sink out, Work work) {
        Runs rows = swap == null && pipeline.startsWithBlocks() ? Offsets.asRuns(values, MIN_RUN) : null;
        if (rows != null) {
            pipeline.encode(rows, out, work);
            countCopy(rows, work);
            return true;
        }
        try (ScratchGroup buffers = new ScratchGroup(work)) {
            MemorySegment run =
                    swap == null || disposable ? contiguous(values, buffers, work) : gathered(values, buffers, work);
            if (swap != null) {
                swap.apply(run);
            }
            pipeline.encode(run, out, work);
        }
        return true;
    }

    @Override
    boolean encodeCorner(View values, Sink out, Work work) {
        int last = values.rank() - 1;
        int itemSize = layout.type().itemSize();
        if (swap != null
                || pipeline.codecs().size() != 1
                || !(pipeline.codecs().getFirst() instanceof BlockCodec codec)
                || values.strides()[last] != itemSize
                || layout.shape()[last] * itemSize < MIN_RUN) {
            return false;
        }
        Runs rows = Runs.of(
                values.memory(),
                values.offset(),
                values.extents()[last] * itemSize,
                Arrays.copyOf(values.extents(), last),
                Arrays.copyOf(values.strides(), last));
        Padding padding = new Padding(layout.shape(), layout.fill().toByteArray());
        long length = codec.encodePadded(rows, padding, layout.byteSize(), out.reserve(maxEncodedSize()));
        if (length == BlockCodec.DECLINED) {
            return false;
        }
        out.advance(length);
        work.counters().countCopy(rows.size());
        return true;
    }

    @Override
    public long maxEncodedSize() {
        return pipeline.maxEncodedSize(layout.byteSize());
    }

    @Override
    public boolean isFixedSize() {
        return pipeline.isFixedSize();
    }
}
