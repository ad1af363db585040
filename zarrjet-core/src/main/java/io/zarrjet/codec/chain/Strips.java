package io.zarrjet.codec.chain;

import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;

/// Decodes chunks with short rows side by side, and moves them to the caller's memory together.
///
/// Scattered one at a time, such a chunk writes a cache line or two and then jumps, so that every row misses the cache.
/// A strip of neighbours fills long runs instead, for the same one copy.
public final class Strips {
    private static final long MAX_ROW_BYTES = 128;
    private static final long MAX_STRIP_BYTES = 2L << 20;
    private static final long STRIP_ROW_BYTES = 1024;

    /// Chunks are often a power of two in size, and would then share the same few sets of the cache.
    private static final long PADDING = 64;

    private Strips() {}

    public interface Decoder {
        /// Decodes chunk `number` into `piece`, which may stand in for its own.
        void decode(int number, Piece piece);
    }

    /// Whether a codec's chunks gain from this.
    public static boolean suit(ChunkCodec codec) {
        ChunkLayout layout = codec.layout();
        return codec instanceof CompressedCodec
                && layout.shape().length > 1
                && rowBytes(layout) <= MAX_ROW_BYTES
                && layout.byteSize() <= MAX_STRIP_BYTES / 2;
    }

    private static long rowBytes(ChunkLayout layout) {
        return layout.shape()[layout.shape().length - 1] * layout.type().itemSize();
    }

    /// Decodes pieces that come from one split, in parallel.
    public static void decode(Piece[] pieces, ChunkLayout layout, Work work, Decoder decoder) {
        long row = rowBytes(layout);
        long most = Math.min(
                STRIP_ROW_BYTES / row, Math.min(MAX_STRIP_BYTES, work.settings().budget() / 4) / layout.byteSize());
        int[] starts = new int[pieces.length + 1];
        int count = 0;
        long next = -1;
        for (int i = 0; i < pieces.length; i++) {
            long offset = offsetIfWhole(pieces[i], layout);
            if (offset < 0 || offset != next || i - starts[count - 1] >= most) {
                starts[count++] = i;
            }
            next = offset < 0 ? -1 : offset + row;
        }
        starts[count] = pieces.length;
        work.forEach(count, pieces.length / count * layout.byteSize(), strip -> {
            int from = starts[(int) strip];
            int to = starts[(int) strip + 1];
            if (to - from == 1) {
                decoder.decode(from, pieces[from]);
            } else {
                decodeStrip(((Box) pieces[from]).view(), from, to, work, decoder);
            }
        });
    }

    /// Where a piece lies in the caller's memory, or -1 unless it is a whole chunk with unbroken rows that lie
    /// apart.
    private static long offsetIfWhole(Piece piece, ChunkLayout layout) {
        return piece instanceof Box box
                        && box.covers(layout.shape())
                        && !box.view().isContiguous()
                        && box.view().strides()[box.view().rank() - 1]
                                == layout.type().itemSize()
                ? box.view().offset()
                : -1;
    }

    private static void decodeStrip(View first, int from, int to, Work work, Decoder decoder) {
        long[] shape = first.extents();
        long slot = first.byteSize() + PADDING;
        try (Scratch scratch = work.scratch((to - from) * slot)) {
            View chunk = View.over(first.dataType(), scratch.segment(), shape);
            for (int number = from; number < to; number++) {
                decoder.decode(number, Box.whole(chunk.with((number - from) * slot, shape, chunk.strides())));
            }
            long[] together = prepend(to - from, shape);
            long row = shape[shape.length - 1] * first.dataType().itemSize();
            Copy.between(
                    chunk.with(0, together, prepend(slot, chunk.strides())),
                    first.with(first.offset(), together, prepend(row, first.strides())));
            work.tally().countCopy((to - from) * first.byteSize());
        }
    }

    private static long[] prepend(long value, long[] values) {
        long[] longer = new long[values.length + 1];
        longer[0] = value;
        System.arraycopy(values, 0, longer, 1, values.length);
        return longer;
    }
}
