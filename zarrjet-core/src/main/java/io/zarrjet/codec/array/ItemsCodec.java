package io.zarrjet.codec.array;

import io.zarrjet.codec.chunk.BytePipeline;
import io.zarrjet.codec.chunk.ChunkLayout;
import io.zarrjet.codec.chunk.ScratchGroup;
import io.zarrjet.codec.chunk.Sink;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.strided.ItemHeap;
import io.zarrjet.nd.strided.Offsets;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.MemoryLimit;
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;

/// `vlen-utf8` and `vlen-bytes`: a 4-byte count, then each element as a 4-byte length and its bytes.
public final class ItemsCodec extends WholeChunkCodec {
    private final BytePipeline pipeline;

    /// About the largest of the chunks that were decoded last. It is only a hint, so threads may race for it.
    private volatile long recentSize;

    public ItemsCodec(ChunkLayout layout, BytePipeline pipeline) {
        super(layout);
        this.pipeline = pipeline;
    }

    @Override
    public void decode(ByteSource in, Piece piece, Work work) {
        long count = Shapes.size(layout.shape());
        long most = Math.min(ItemHeap.MAX_BYTES, work.limit().maxChunkBytes(count));
        try (ScratchGroup buffers = ScratchGroup.forItems(in.size(), Math.min(most, guessSize(in.size())), work)) {
            MemorySegment bytes = decompress(in, most, buffers, work);
            long size = bytes.byteSize();
            recentSize = Math.max(size, recentSize / 2);
            work.limit().checkChunk(size, count);
            if (size < 4 + 4 * count || size > ItemHeap.MAX_BYTES) {
                throw new CorruptDataException(
                        "a chunk of " + count + " variable-length elements cannot have " + size + " bytes");
            }
            if (unsigned(bytes, 0) != count) {
                throw new CorruptDataException(
                        "the chunk has " + unsigned(bytes, 0) + " elements, but must have " + count);
            }
            View values = View.over(layout.type(), buffers.take(layout.byteSize()), layout.shape());
            long page = values.items().adopt(bytes);
            long at = 4;
            for (long item = 0; item < count; item++) {
                if (size - at < 4 || unsigned(bytes, at) > size - at - 4) {
                    throw new CorruptDataException("element " + item + " runs past the end of the chunk");
                }
                values.memory().set(Layouts.LONG, 8 * item, page + at);
                at += 4 + unsigned(bytes, at);
            }
            if (at != size) {
                throw new CorruptDataException("the chunk has " + (size - at) + " bytes after its last element");
            }
            piece.receive(values, new long[values.rank()]);
            work.counters().countCopy(size / count * piece.size());
        }
    }

    private long guessSize(long encodedSize) {
        long usual = Math.max(Math.min(8 * encodedSize, 1L << 20), 2 * encodedSize);
        return pipeline.isFixedSize() ? 0 : Math.max(usual, recentSize + recentSize / 4);
    }

    /// @param most less than the format allows if that is all that a copy's memory limit does
    private MemorySegment decompress(ByteSource in, long most, ScratchGroup buffers, Work work) {
        long count = Shapes.size(layout.shape());
        // No codec makes so much more of its input, so this need not be loaded to be refused.
        if (most < ItemHeap.MAX_BYTES && in.size() > most + most / 2 + (1L << 20)) {
            work.limit().checkChunk(most + 1, count);
        }
        try {
            return pipeline.decode(buffers.load(in), 0, most, false, buffers);
        } catch (CorruptDataException e) {
            if (most < ItemHeap.MAX_BYTES && buffers.isExhausted()) {
                work.limit().checkChunk(most + 1, count);
            }
            throw e;
        }
    }

    /// Under a copy's limit, a remote store fetches what was not planned for only once there is room for it.
    @Override
    public ByteRange firstRead(Piece piece, Work work) {
        return work.limit().refusesChunks() ? plannedRange(Shapes.size(layout.shape())) : ByteRange.ALL;
    }

    private static ByteRange plannedRange(long count) {
        return new ByteRange(0, Math.max(512L << 10, count * MemoryLimit.PLANNED_ITEM_BYTES));
    }

    private static long unsigned(MemorySegment bytes, long at) {
        return Integer.toUnsignedLong(bytes.get(Layouts.INT, at));
    }

    @Override
    boolean encodeWhole(View values, boolean disposable, Sink out, Work work) {
        long[] size = {4};
        Offsets.forEach(values, (_, at) -> size[0] += 4 + values.itemLength(at));
        if (size[0] > ItemHeap.MAX_BYTES) {
            throw new UnsupportedFeatureException("a chunk of variable-length elements may hold 2 GiB, not " + size[0]
                    + " bytes; use smaller chunks");
        }
        work.limit().checkChunk(size[0], values.size());
        out.keepUntilClosed(
                work.limit().takeForItems(size[0] * (1 + pipeline.codecs().size()), work.control()));
        if (pipeline.codecs().isEmpty()) {
            serialize(values, out.reserve(size[0]));
            out.advance(size[0]);
        } else {
            try (Scratch bytes = work.scratch(size[0])) {
                serialize(values, bytes.segment());
                pipeline.encode(bytes.segment(), out, work);
            }
        }
        return true;
    }

    private static void serialize(View values, MemorySegment bytes) {
        bytes.set(Layouts.INT, 0, (int) values.size());
        ItemHeap.Packer packer = values.items().packer(bytes.asSlice(4));
        Offsets.forEach(values, (_, at) -> packer.add(values.memory().get(Layouts.LONG, at)));
        packer.flush();
    }

    @Override
    public long maxEncodedSize() {
        return Long.MAX_VALUE;
    }
}
