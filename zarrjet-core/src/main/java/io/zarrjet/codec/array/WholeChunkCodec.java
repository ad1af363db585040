package io.zarrjet.codec.array;

import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.codec.chunk.ChunkLayout;
import io.zarrjet.codec.chunk.ItemScratch;
import io.zarrjet.codec.chunk.ScratchGroup;
import io.zarrjet.codec.chunk.Sink;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.memory.Segments;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.Fill;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A codec that encodes a chunk as a whole. It pads edge chunks, merges partial writes and leaves out empty chunks.
abstract class WholeChunkCodec implements ChunkCodec {
    final ChunkLayout layout;

    WholeChunkCodec(ChunkLayout layout) {
        this.layout = layout;
    }

    /// Encodes all elements of a chunk.
    ///
    /// @param disposable whether `values` is contiguous scratch that may be changed
    /// @return false if a later codec leaves the chunk out
    abstract boolean encodeWhole(View values, boolean disposable, Sink out, Work work);

    /// Encodes a chunk that has values in its first corner and is otherwise fill, if that needs no padded copy. Returns
    /// false if it has written nothing.
    boolean encodeCorner(View values, Sink out, Work work) {
        return false;
    }

    @Override
    public final ChunkLayout layout() {
        return layout;
    }

    @Override
    public final boolean encode(@Nullable ByteSource old, Piece piece, long[] bounds, Sink out, Work work) {
        ByteSource base = old == null || piece.covers(bounds) ? null : old;
        boolean checkEmpty = work.settings().skipsEmpty();
        if (base == null && piece instanceof Box box) {
            if (checkEmpty && Fill.isAll(layout.fill(), box.view())) {
                return false;
            }
            if (box.covers(layout.shape())) {
                return encodeWhole(box.view(), false, out, work);
            }
            if (Arrays.equals(box.start(), new long[bounds.length]) && encodeCorner(box.view(), out, work)) {
                return true;
            }
            checkEmpty = false;
        }
        ItemScratch scratch = new ItemScratch(layout.type(), layout.byteSize(), work);
        try {
            View values = scratch.view(0, layout.shape());
            if (base != null) {
                decode(base, Box.whole(values), work);
            } else {
                pad(values, piece);
            }
            piece.send(values);
            work.counters().countCopy(piece.size() * layout.type().itemSize());
            return !(checkEmpty && Fill.isAll(layout.fill(), values)) && encodeWhole(values, true, out, work);
        } finally {
            out.keep(scratch);
        }
    }

    private void pad(View values, Piece piece) {
        if (!(piece instanceof Box)) {
            Fill.with(layout.fill(), values);
            return;
        }
        for (Region outside : Regions.subtract(Region.ofShape(layout.shape()), piece.bounds())) {
            Fill.with(layout.fill(), values.box(outside));
        }
    }

    /// The caller's own memory, if the piece is the whole chunk and a codec can decode straight into it.
    final @Nullable MemorySegment destination(Piece piece) {
        return piece instanceof Box box && box.covers(layout.shape()) && isNativeRun(box.view())
                ? box.view().segment()
                : null;
    }

    /// The elements as one native run: in place if they are one already, else gathered.
    final MemorySegment contiguous(View values, ScratchGroup buffers, Work work) {
        return isNativeRun(values) ? values.segment() : gathered(values, buffers, work);
    }

    final MemorySegment gathered(View values, ScratchGroup buffers, Work work) {
        MemorySegment run = buffers.take(layout.byteSize());
        Copy.between(values, View.over(layout.type(), run, layout.shape()));
        work.counters().countCopy(layout.byteSize());
        return run;
    }

    static boolean isNativeRun(View view) {
        return Segments.suitsC(view.memory()) && view.isContiguous();
    }
}
