package io.zarrjet.codec.array;

import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.codec.chunk.ChunkLayout;
import io.zarrjet.codec.contract.KernelCodec;
import io.zarrjet.io.memory.HeldCall;
import io.zarrjet.io.memory.Kernels;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.io.memory.Segments;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.select.PointsPiece;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The checked way into `chunks.c`, which reads a box or points from compressed chunks, many in one call. What it
/// declines, damage included, is left to [CompressedCodec].
public final class ChunkKernel {
    /// A larger chunk is read block by block, or not here.
    private static final long MAX_CHUNK_BYTES = Strips.MAX_STRIP_BYTES / 2;

    private static final int MAX_RANK = 8;

    // The places in C's `job`, in words, and the sizes of what follows it.
    private static final int DONE = 0;
    private static final int COPIED = 1;
    private static final int LZ4 = 2;
    private static final int ZSTD_ROOM = 4;
    private static final int BLOCK_ROOM = 6;
    private static final int ITEM_SIZE = 8;
    private static final int WINDOW = 10;
    private static final int DECODED = 12;
    private static final int IS_BLOSC = 13;
    private static final int HAS_POINTS = 14;
    private static final int RANK = 15;
    private static final int COUNT = 16;
    private static final int SLOTS = 17;
    private static final int INPUT_SIZE = 20;
    private static final int AXES = 21;
    private static final int AXIS_WORDS = 4;

    /// A chunk is given by its offset, its length, and its number in the piece's split.
    public static final int CHUNK_WORDS = 3;

    private final ChunkLayout layout;
    private final long chunkBytes;
    private final long stripWidth;
    private final View target;
    private final Work work;

    /// What all calls for this piece have in common.
    private final long[] head;

    private ChunkKernel(KernelCodec.Format format, ChunkLayout layout, View target, Work work) {
        this.layout = layout;
        this.target = target;
        this.work = work;
        chunkBytes = layout.byteSize();
        stripWidth = Strips.width(layout, work);
        head = new long[AXES + AXIS_WORDS * layout.shape().length];
        head[LZ4] = format.lz4();
        head[LZ4 + 1] = format.lz4Prefix();
        head[ITEM_SIZE] = layout.type().itemSize();
        head[ITEM_SIZE + 1] = chunkBytes;
        head[WINDOW + 1] = chunkBytes;
        head[IS_BLOSC] = format.isBlosc() ? 1 : 0;
        head[RANK] = layout.shape().length;
    }

    /// For a piece that spans any number of a codec's chunks. Null unless they are small and both suit the kernel.
    public static @Nullable ChunkKernel of(ChunkCodec codec, Piece piece, Work work) {
        return codec instanceof CompressedCodec compressed && codec.layout().byteSize() <= MAX_CHUNK_BYTES
                ? ofAnySize(compressed, piece, work)
                : null;
    }

    static @Nullable ChunkKernel ofAnySize(CompressedCodec codec, Piece piece, Work work) {
        ChunkLayout layout = codec.layout();
        int rank = layout.shape().length;
        boolean suits = rank > 0
                && rank <= MAX_RANK
                && (!work.decodesInFull() || isOneChunk(piece, layout))
                && Kernels.areReady();
        KernelCodec.Format format = suits ? codec.kernelFormat() : null;
        if (format == null) {
            return null;
        }
        if (piece instanceof PointsPiece points) {
            return new ChunkKernel(format, layout, points.memory(), work)
                    .withAxes(points.origin(), points.extents(), points.units(), true);
        }
        return piece instanceof Box(long[] start, View view) && hasUnbrokenRows(view)
                ? new ChunkKernel(format, layout, view, work).withAxes(start, view.extents(), view.strides(), false)
                : null;
    }

    private static boolean isOneChunk(Piece piece, ChunkLayout layout) {
        return piece instanceof Box box
                && box.covers(layout.shape())
                && Arrays.equals(box.start(), new long[box.start().length]);
    }

    private static boolean hasUnbrokenRows(View view) {
        int last = view.rank() - 1;
        return view.strides()[last] == view.dataType().itemSize();
    }

    private ChunkKernel withAxes(long[] starts, long[] extents, long[] strides, boolean points) {
        head[HAS_POINTS] = points ? 1 : 0;
        for (int axis = 0, at = AXES; at < head.length; axis++) {
            head[at++] = layout.shape()[axis];
            head[at++] = starts[axis];
            head[at++] = extents[axis];
            head[at++] = strides[axis];
        }
        Segments.checkGrid(target.memory(), target.offset(), head[ITEM_SIZE], target.extents(), target.strides());
        return this;
    }

    /// The most chunks that one call should be given.
    public int batchSize() {
        return (int) Math.max(stripWidth, Math.min(Slabs.CACHE_BYTES / chunkBytes, 1024));
    }

    /// Reads chunks that lie in `bytes`, in order, and returns how many: those before the first that it declines.
    ///
    /// @param split the piece's, by the grid of the chunks
    public int read(MemorySegment bytes, long[] chunks, Piece.Split split) {
        int count = chunks.length / CHUNK_WORDS;
        boolean points = head[HAS_POINTS] != 0;
        long[] job = points ? withPoints(chunks, (PointsPiece.Groups) split) : jobFor(chunks, 0);
        return readWhole(bytes, job, count, points ? 1 : Math.min(count, stripWidth));
    }

    /// @param spare how many words are to follow the chunks
    private long[] jobFor(long[] chunks, long spare) {
        long[] job = Arrays.copyOf(head, Math.toIntExact(spare + head.length + chunks.length));
        System.arraycopy(chunks, 0, job, head.length, chunks.length);
        return job;
    }

    private long[] jobFor(MemorySegment onlyChunk) {
        return jobFor(new long[] {0, onlyChunk.byteSize(), 0}, 0);
    }

    /// After the chunks come the position and the place of each point. In place of its number, a chunk has how many
    /// of those are its own.
    private long[] withPoints(long[] chunks, PointsPiece.Groups groups) {
        long total = 0;
        for (int at = CHUNK_WORDS - 1; at < chunks.length; at += CHUNK_WORDS) {
            total += 2L * groups.sizeOf(chunks[at]);
        }
        long[] job = jobFor(chunks, total);
        for (int at = CHUNK_WORDS - 1, next = head.length + chunks.length; at < chunks.length; at += CHUNK_WORDS) {
            job[head.length + at] = groups.sizeOf(chunks[at]);
            next = groups.list(chunks[at], job, next);
        }
        return job;
    }

    /// Reads a box from the one chunk that holds it, and returns false if that is declined.
    boolean read(MemorySegment bytes) {
        boolean direct = target.isContiguous() && target.byteSize() == chunkBytes;
        return readWhole(bytes, jobFor(bytes), 1, direct ? 0 : 1) == 1;
    }

    /// Reads what some blocks of a Blosc frame have of a box, and returns false if that is declined. It counts no copy.
    boolean readBlocks(MemorySegment frame, long start, long count, long size) {
        long[] job = jobFor(frame);
        job[WINDOW] = start;
        job[WINDOW + 1] = Math.min(chunkBytes, start + count * size);
        return call(frame, job, 1, size, 0) == 1;
    }

    /// For chunks whose bytes are all at hand, so that a Blosc block may be as large as one.
    private int readWhole(MemorySegment bytes, long[] job, int count, long slots) {
        int done = call(bytes, job, count, head[IS_BLOSC] * chunkBytes, slots);
        work.counters().countCopy(job[COPIED]);
        return done;
    }

    /// @param slots how many chunks can be decoded side by side
    private int call(MemorySegment bytes, long[] job, int count, long blockBytes, long slots) {
        long jobBytes = (long) Long.BYTES * job.length;
        long room = blockBytes + Math.max(0, slots * (chunkBytes + Strips.PADDING) - Strips.PADDING);
        long zstdAt = (room + Strips.PADDING - 1) & -Strips.PADDING;
        Scratch scratch = Scratch.take(zstdAt + KernelCodec.ZSTD_BYTES + jobBytes);
        work.counters().countScratch(room);
        try {
            MemorySegment memory = scratch.segment();
            MemorySegment words = MemorySegment.ofArray(job);
            job[INPUT_SIZE] = bytes.byteSize();
            job[COUNT] = count;
            job[BLOCK_ROOM] = memory.address();
            job[BLOCK_ROOM + 1] = blockBytes;
            job[SLOTS] = memory.address() + blockBytes;
            job[SLOTS + 1] = chunkBytes + Strips.PADDING;
            job[SLOTS + 2] = slots;
            job[ZSTD_ROOM] = memory.address() + zstdAt;
            job[ZSTD_ROOM + 1] = KernelCodec.ZSTD_BYTES;
            Segments.copy(words, 0, memory, zstdAt + KernelCodec.ZSTD_BYTES, jobBytes);
            long[] arguments = new long[HeldCall.WORDS];
            arguments[0] = memory.address() + zstdAt + KernelCodec.ZSTD_BYTES;
            long handled = count * (job[WINDOW + 1] - job[WINDOW]);
            if (HeldCall.run(Library.READ_CHUNKS, bytes, 0, target.memory(), target.offset(), arguments, handled)) {
                Segments.copy(memory, zstdAt + KernelCodec.ZSTD_BYTES, words, 0, (long) AXES * Long.BYTES);
            }
        } finally {
            work.counters().countScratch(-room);
            scratch.close();
        }
        work.counters().countDecoded(job[DECODED]);
        return (int) job[DONE];
    }

    private static final class Library {
        static final MemorySegment READ_CHUNKS = Objects.requireNonNull(Kernels.functions("read_chunks"))[0];
    }
}
