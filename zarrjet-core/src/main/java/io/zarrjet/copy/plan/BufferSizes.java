package io.zarrjet.copy.plan;

import io.zarrjet.codec.shard.InnerBatch;
import io.zarrjet.codec.shard.ShardCodec;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.work.MemoryLimit;

/// The most buffer bytes that one thread holds while it works on a chunk of an array.
///
/// @param chunk a decoded chunk, or a batch of small ones
/// @param copies how many forms of a chunk exist at once, between its elements and its stored bytes
/// @param index a shard's index, stored and parsed
/// @param remote whether the store is remote
public record BufferSizes(long chunk, int copies, long index, boolean remote) {
    /// Small chunks are handled in batches of this size, and larger values in slabs of twice that.
    public static final long BATCH_BYTES = 512 << 10;

    /// A remote store holds so much of a value that is being written, and spools the rest to disk.
    private static final long UPLOAD_BYTES = 16 << 20;

    static BufferSizes of(StoredArray array) {
        ShardCodec shards = Transfer.shardsOf(array);
        double chunk = Shapes.roughSize(array.chunkGrid().largestChunk())
                * item(array.metadata().type());
        double inner = Shapes.roughSize(array.grid().largestChunk())
                / Shapes.roughSize(array.chunkGrid().largestChunk());
        long batch = shards == null ? 0 : InnerBatch.capacity(shards.inner()) * array.innerChunkBytes();
        return new BufferSizes(
                (long) Math.clamp(Math.max(chunk, (double) batch), BATCH_BYTES, 0x1p56),
                Math.max(2, 1 + Encodings.buffers(array.metadata())),
                shards == null ? 0 : (long) (3 * 16 * inner),
                array.store().traits().isRemote());
    }

    /// Metadata cannot tell how long variable-length elements are. Longer ones are dealt with as they come, so that
    /// the plan never depends on the data.
    public static int item(DataType type) {
        return type.isVariableLength() ? MemoryLimit.PLANNED_ITEM_BYTES : type.itemSize();
    }

    /// A size that stays far enough under the largest `long` to be added to.
    public static long bytes(double bytes) {
        return (long) Math.min(bytes, 0x1p61);
    }

    /// To decode. A remote store holds what it fetched besides.
    public long reading() {
        return chunk * (copies + (remote ? 1 : 0)) + index;
    }

    /// To encode, without [#open]. An inner chunk may wait for its turn while the next is encoded.
    public long writing() {
        return chunk * (copies + (index > 0 ? 1 : 0)) + chunk / 8;
    }

    /// To keep one value open for writing.
    long open(long valueBytes) {
        return index == 0 ? 0 : index + (256 << 10) + (remote ? Math.min(valueBytes, UPLOAD_BYTES) : 0);
    }

    /// The budget that keeps the engine, which weighs a job as one decoded chunk, within some memory.
    public long budget(long memory) {
        return Math.max(1, (memory - index) / (copies + 2));
    }
}
