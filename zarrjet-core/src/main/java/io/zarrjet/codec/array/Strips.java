package io.zarrjet.codec.array;

import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.codec.chunk.ChunkLayout;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.strided.Fill;
import io.zarrjet.nd.strided.StripCopy;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;
import java.util.Arrays;

/// Lays compressed chunks with short rows side by side in scratch, and copies them to or from the caller's memory
/// together.
///
/// Copied by itself, such a chunk touches a cache line or two and then jumps, so that every row misses the cache. A
/// strip of neighbours makes long runs instead, for the same one copy.
public final class Strips {
    public static final long MAX_STRIP_BYTES = 2L << 20;

    private static final long MAX_ROW_BYTES = 128;
    private static final long STRIP_ROW_BYTES = 1024;

    /// Chunks are often a power of two in size, and would then share the same few sets of the cache.
    static final long PADDING = 64;

    private Strips() {}

    public interface Job {
        /// Decodes or encodes chunk `number`, with a piece that may stand in for its own until the call returns.
        void run(int number, Piece piece);
    }

    /// Whether a codec's chunks gain from this.
    public static boolean suit(ChunkCodec codec) {
        ChunkLayout layout = codec.layout();
        return codec instanceof CompressedCodec
                && layout.shape().length > 1
                && layout.shape()[layout.shape().length - 1] > 1
                && rowBytes(layout) <= MAX_ROW_BYTES
                && layout.byteSize() <= MAX_STRIP_BYTES / 2;
    }

    private static long rowBytes(ChunkLayout layout) {
        return layout.shape()[layout.shape().length - 1] * layout.type().itemSize();
    }

    /// The most chunks in a strip, which is 1 where their rows are long.
    static long width(ChunkLayout layout, Work work) {
        long row = rowBytes(layout);
        long fitting = Math.min(MAX_STRIP_BYTES, work.settings().budget() / 4) / layout.byteSize();
        return row > MAX_ROW_BYTES ? 1 : Math.clamp(fitting, 1, STRIP_ROW_BYTES / row);
    }

    /// Decodes pieces that come from one split, in parallel.
    public static void decode(Piece[] pieces, ChunkLayout layout, Work work, Job job) {
        int[] starts = starts(pieces, layout, work, false);
        int count = starts.length - 1;
        work.forEach(
                count,
                pieces.length / count * layout.byteSize(),
                strip -> run(pieces, starts[(int) strip], starts[(int) strip + 1], false, work, job));
    }

    /// Encodes pieces that come from one split, in order.
    public static void encode(Piece[] pieces, ChunkLayout layout, Work work, Job job) {
        int[] starts = starts(pieces, layout, work, work.settings().skipsEmpty());
        for (int strip = 0; strip < starts.length - 1; strip++) {
            run(pieces, starts[strip], starts[strip + 1], true, work, job);
        }
    }

    /// Where each strip starts, and last, the end. A chunk that will be left out as empty is not worth a copy.
    private static int[] starts(Piece[] pieces, ChunkLayout layout, Work work, boolean skipsEmpty) {
        long row = rowBytes(layout);
        long most = width(layout, work);
        int[] starts = new int[pieces.length + 1];
        int count = 0;
        long next = -1;
        for (int i = 0; i < pieces.length; i++) {
            long offset = pieces[i] instanceof Box box
                            && isScattered(box, layout)
                            && !(skipsEmpty && Fill.isAll(layout.fill(), box.view()))
                    ? box.view().offset()
                    : -1;
            if (offset < 0 || offset != next || i - starts[count - 1] >= most) {
                starts[count++] = i;
            }
            next = offset < 0 ? -1 : offset + row;
        }
        starts[count] = pieces.length;
        return Arrays.copyOf(starts, count + 1);
    }

    /// Whether a box is a whole chunk, with unbroken rows that lie apart.
    private static boolean isScattered(Box box, ChunkLayout layout) {
        View view = box.view();
        return box.covers(layout.shape())
                && view.strides()[view.rank() - 1] == layout.type().itemSize()
                && !view.isContiguous();
    }

    private static void run(Piece[] pieces, int from, int to, boolean gather, Work work, Job job) {
        if (to - from == 1) {
            job.run(from, pieces[from]);
            return;
        }
        View first = ((Box) pieces[from]).view();
        long[] shape = first.extents();
        long slot = first.byteSize() + PADDING;
        try (Scratch scratch = work.scratch((to - from) * slot)) {
            View chunk = View.over(first.dataType(), scratch.segment(), shape);
            StripCopy copy = new StripCopy(first, chunk, to - from, slot);
            if (gather) {
                copy.gather();
            }
            for (int number = from; number < to; number++) {
                job.run(number, Box.whole(chunk.with((number - from) * slot, shape, chunk.strides())));
            }
            if (!gather) {
                copy.scatter();
            }
            work.counters().countCopy((to - from) * first.byteSize());
        }
    }
}
