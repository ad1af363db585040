package io.zarrjet.copy.task;

import io.zarrjet.codec.chunk.Sink;
import io.zarrjet.codec.shard.InnerBatch;
import io.zarrjet.codec.shard.InnerChanges;
import io.zarrjet.codec.shard.ShardBuilder;
import io.zarrjet.codec.shard.ShardCodec;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.write.ChunkOutput;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.store.Condition;
import io.zarrjet.work.Work;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A chunk or shard of the destination, in the making.
///
/// A copy starts from an empty destination, and a task that is repeated gives the same values. So nothing is read,
/// locked or deleted, and a value is stored without a condition.
final class CopiedValue implements AutoCloseable {
    private final ChunkOutput output;
    private final @Nullable ShardBuilder builder;
    private final StoredArray array;
    private final long[] cell;

    CopiedValue(StoredArray array, long[] cell, Work work) {
        this.array = array;
        this.cell = cell;
        output = new ChunkOutput(array, cell, work);
        builder = array.codec(cell) instanceof ShardCodec shard ? new ShardBuilder(shard, output.sink(), work) : null;
    }

    /// Where the bytes of a chunk go.
    Sink sink() {
        return output.sink();
    }

    /// Adds inner chunks to a shard. The blocks of a pyramid come from several threads.
    synchronized void add(InnerBatch batch) {
        Objects.requireNonNull(builder).add(batch);
    }

    /// Encodes all of a chunk, or whole inner chunks of a shard, whose memory is not needed afterwards.
    void encode(Piece piece, Work work) {
        try {
            if (!(array.codec(cell) instanceof ShardCodec shard)) {
                array.codec(cell).encode(null, piece, array.bounds(cell), sink(), work);
                return;
            }
            InnerChanges changes = shard.changes(piece, array.bounds(cell));
            InnerBatch.Filler filler = (batch, from, to) -> changes.encode(from, to, null, work, batch::add);
            InnerBatch.forEach(shard.inner(), changes.count(), work, filler, this::add);
        } catch (ZarrException e) {
            throw e.at(array.locate(cell));
        }
    }

    /// Stores the value, unless it is empty.
    void commit() {
        if (builder != null ? builder.finish() : sink().size() > 0) {
            output.commit(true, Condition.ALWAYS);
        }
    }

    @Override
    public void close() {
        output.close();
    }
}
