package io.zarrjet.codec.chain;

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
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;

/// `vlen-utf8` and `vlen-bytes`: a 4-byte count, then each element as a 4-byte length and its bytes.
final class ItemsCodec extends WholeChunkCodec {
    private final BytePipeline pipeline;

    ItemsCodec(ChunkLayout layout, BytePipeline pipeline) {
        super(layout);
        this.pipeline = pipeline;
    }

    @Override
    public void decode(ByteSource in, Piece piece, Work work) {
        long count = Shapes.size(layout.shape());
        try (Buffers buffers = new Buffers(work)) {
            MemorySegment bytes = pipeline.decode(buffers.load(in), 0, ItemHeap.MAX_BYTES, false, buffers);
            long size = bytes.byteSize();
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
            work.tally().countCopy(size / count * piece.size());
        }
    }

    private static long unsigned(MemorySegment bytes, long at) {
        return Integer.toUnsignedLong(bytes.get(Layouts.INT, at));
    }

    @Override
    boolean encodeWhole(View values, boolean disposable, Sink out, Work work) {
        long[] size = {4};
        Offsets.forEach(values, (_, at) -> size[0] += 4 + values.item(at).byteSize());
        if (size[0] > ItemHeap.MAX_BYTES) {
            throw new UnsupportedFeatureException("a chunk of variable-length elements may hold 2 GiB, not " + size[0]
                    + " bytes; use smaller chunks");
        }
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
        long[] end = {4};
        Offsets.forEach(values, (_, at) -> {
            MemorySegment item = values.item(at);
            bytes.set(Layouts.INT, end[0], (int) item.byteSize());
            MemorySegment.copy(item, 0, bytes, end[0] + 4, item.byteSize());
            end[0] += 4 + item.byteSize();
        });
    }

    @Override
    public long maxEncodedSize() {
        return Long.MAX_VALUE;
    }
}
