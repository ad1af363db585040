package io.zarrjet.codec.array;

import io.zarrjet.codec.chunk.ChunkLayout;
import io.zarrjet.codec.contract.BlockCodec;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.memory.Runs;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/// Decodes the blocks of one chunk, which have been fetched, in parallel.
final class BlockRead {
    private static final long MIN_SLAB = 4096;

    /// The kernel cannot be cancelled, and holds a result on the heap in place.
    private static final long MAX_BATCH_BYTES = 2L << 20;

    private BlockRead() {}

    static void all(BlockCodec.Blocks blocks, Runs chunk, Work work) {
        long blockSize = blocks.blockSize();
        long count = Math.ceilDiv(chunk.size(), blockSize);
        work.forEach(count, blockSize, block -> {
            long start = block * blockSize;
            blocks.decode(block, chunk.slice(start, Math.min(blockSize, chunk.size() - start)));
        });
        work.counters().countDecoded(chunk.size());
    }

    /// Returns false if the kernel has declined a block.
    static boolean inKernel(BlockCodec.Blocks blocks, ChunkKernel kernel, ByteRange span, Work work) {
        long blockSize = blocks.blockSize();
        long first = span.start() / blockSize;
        MemorySegment frame = blocks.fetched();
        AtomicBoolean declined = new AtomicBoolean();
        int count = (int) ((end(span) - 1) / blockSize - first + 1);
        long each = Math.min(work.shareOf(count, blockSize), Math.max(1, MAX_BATCH_BYTES / blockSize));
        work.forEach(Math.ceilDiv(count, each), each * blockSize, i -> {
            if (!declined.get() && !kernel.readBlocks(frame, (first + i * each) * blockSize, each, blockSize)) {
                declined.set(true);
            }
        });
        return !declined.get();
    }

    /// Decodes the elements of a piece to their places in `chunk`, whose other bytes may then hold anything.
    ///
    /// @param span from the first of the elements to the last
    static void part(
            BlockCodec.Blocks blocks, ChunkLayout layout, Piece piece, ByteRange span, MemorySegment chunk, Work work) {
        long blockSize = blocks.blockSize();
        long first = span.start() / blockSize;
        long last = (end(span) - 1) / blockSize;
        if (first == last) {
            decode(blocks, span, chunk, work);
            return;
        }
        List<ByteRange> ranges = new ArrayList<>();
        if (first + 1 == last || widestGap(layout, piece) < blockSize / 4) {
            add(span, blockSize, ranges);
        } else {
            // Blocks between the first and the last may hold nothing of the piece.
            new Slabs(layout, Math.max(MIN_SLAB, blockSize / 4))
                    .forEachInOrder(piece, (_, inSlab) -> add(inSlab, blockSize, ranges));
        }
        work.forEach(ranges.size(), blockSize, i -> decode(blocks, ranges.get((int) i), chunk, work));
    }

    /// At least the most bytes that lie between one element of a piece and the next.
    private static long widestGap(ChunkLayout layout, Piece piece) {
        if (!(piece instanceof Box box)) {
            return Long.MAX_VALUE;
        }
        long[] extents = box.view().extents();
        long stride = layout.type().itemSize();
        long span = stride;
        long gap = 0;
        for (int axis = extents.length - 1; axis >= 0; axis--) {
            gap = extents[axis] > 1 ? stride - span : gap;
            span += (extents[axis] - 1) * stride;
            stride *= layout.shape()[axis];
        }
        return gap;
    }

    private static void decode(BlockCodec.Blocks blocks, ByteRange range, MemorySegment chunk, Work work) {
        long block = range.start() / blocks.blockSize();
        long start = block * blocks.blockSize();
        MemorySegment out = chunk.asSlice(start, Math.min(blocks.blockSize(), chunk.byteSize() - start));
        work.counters().countDecoded(blocks.decodeRange(block, range.start() - start, end(range) - start, out));
    }

    /// Adds a span that lies after the others, so that each block has one range.
    private static void add(ByteRange span, long blockSize, List<ByteRange> ranges) {
        for (long at = span.start(); at < end(span); ) {
            long block = at / blockSize;
            boolean met = !ranges.isEmpty() && ranges.getLast().start() / blockSize == block;
            long start = met ? ranges.removeLast().start() : at;
            at = Math.min(end(span), (block + 1) * blockSize);
            ranges.add(new ByteRange(start, at - start));
        }
    }

    private static long end(ByteRange range) {
        return range.start() + range.length();
    }
}
