package io.zarrjet.engine.stream;

import io.zarrjet.codec.chunk.Sink;
import io.zarrjet.codec.shard.InnerBatch;
import io.zarrjet.codec.shard.InnerChanges;
import io.zarrjet.codec.shard.ShardBuilder;
import io.zarrjet.codec.shard.ShardCodec;
import io.zarrjet.codec.shard.StoredShard;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.StoredChunk;
import io.zarrjet.engine.write.ChunkOutput;
import io.zarrjet.engine.write.ChunkUpdate;
import io.zarrjet.engine.write.Resize;
import io.zarrjet.engine.write.ShardUpdate;
import io.zarrjet.io.StoreException;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.work.OverflowBytes;
import io.zarrjet.work.Work;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The inner chunks of a shard that are encoded already. They survive a clash with another writer, so that nothing
/// has to be pulled or encoded twice.
///
/// They go straight into the shard's upload, in the order in which they were completed. They wait in the call's
/// overflow instead if the shard may be appended to, or if the process keeps enough uploads open already. The bytes
/// that are stored are the same either way.
final class StagedShard implements AutoCloseable {
    private final StoredArray array;
    private final long[] cell;
    private final long[] bounds;
    private final EdgeChunkGuard edges;
    private final ShardCodec codec;
    private final ShardUpdate update;
    private final Work work;
    private final ChunkOutput output;
    private @Nullable ShardBuilder builder;
    private @Nullable SpooledShard spool;
    private @Nullable Sink spooling;
    private boolean appendable;
    private boolean permitted;
    private boolean closed;

    StagedShard(StoredArray array, long[] cell, long[] bounds, EdgeChunkGuard edges, Work work) {
        this.array = array;
        this.cell = cell;
        this.bounds = bounds;
        this.edges = edges;
        this.work = work;
        codec = (ShardCodec) array.codec(cell);
        update = new ShardUpdate(array, cell, work);
        output = new ChunkOutput(array, cell, work);
    }

    boolean has(int number) {
        return builder != null && builder.isPlaced(number);
    }

    /// Encodes complete inner chunks, and closes them.
    ///
    /// @param willCover whether all of the shard is expected to come
    /// @param last whether the shard is stored right afterwards
    void add(List<PendingChunk> complete, boolean willCover, boolean last) {
        ShardBuilder shard = builder != null ? builder : start(!willCover && update.mayAppend(), last);
        InnerBatch.Filler filler = (batch, from, to) -> {
            for (PendingChunk chunk : complete.subList(from, to)) {
                batch.add(chunk.number(), sink -> chunk.encode(null, sink));
            }
        };
        InnerBatch.forEach(codec.inner(), complete.size(), work, filler, shard::add);
        complete.forEach(PendingChunk::close);
    }

    private ShardBuilder start(boolean mayAppend, boolean last) {
        appendable = mayAppend;
        permitted = !mayAppend && !last && UploadPermits.tryTake();
        if (mayAppend || !(last || permitted)) {
            spool = new SpooledShard(new OverflowBytes(work.limit().overflow()));
            spooling = Sink.to(spool, 0, work);
        }
        builder = new ShardBuilder(codec, spooling != null ? spooling : output.sink(), work);
        return builder;
    }

    /// Stores the shard with the incomplete inner chunks `rest`, which are in the order of their numbers.
    void store(List<PendingChunk> rest, boolean covered) {
        ShardBuilder staged = builder;
        if (staged == null || appendable) {
            InnerChanges changes = changes(rest);
            ChunkUpdate.run(array, cell, work, (old, unchanged) -> {
                checkPadding(old);
                return update.attempt(changes, old, unchanged);
            });
            return;
        }
        if (spool != null && spooling != null) {
            spool.writeTo(output);
            output.rewind(spooling.size());
            staged.redirectIndex(output::write);
        }
        long size = output.sink().size();
        if (!covered
                || !edges.commitCovered(
                        cell, bounds, output, staged.fork(output.sink()).finish())) {
            ChunkUpdate.run(array, cell, work, (old, unchanged) -> {
                checkPadding(old);
                ShardBuilder merged = staged.fork(output.rewind(size));
                merged.merge(changes(rest), old == null ? null : old.asShard(codec));
                return output.commit(merged.finish(), unchanged, old);
            });
        }
    }

    /// An inner chunk that was padded and encoded cannot be merged any more with what someone has put in its
    /// padding.
    private void checkPadding(@Nullable StoredChunk old) {
        if (old == null || builder == null) {
            return;
        }
        for (Region added : edges.beyond(cell, bounds)) {
            Grid.Cells cells = codec.grid().cover(added);
            for (long i = 0; i < cells.size(); i++) {
                if (has(codec.numberOf(cells.cell(i))) && !Resize.isFill(codec, old, cells.clipped(i), work)) {
                    throw new StoreException(
                            "someone else has grown the array and written past its old edge during this write, which left the shard as it was; write again");
                }
            }
        }
    }

    /// The incomplete inner chunks, and those in the spool.
    private InnerChanges changes(List<PendingChunk> rest) {
        Map<Integer, PendingChunk> incomplete = new HashMap<>();
        rest.forEach(chunk -> incomplete.put(chunk.number(), chunk));
        StoredShard spooled =
                !appendable || spool == null || builder == null ? null : new StoredShard(spool, builder.index());
        int[] numbers = spooled == null
                ? rest.stream().mapToInt(PendingChunk::number).toArray()
                : IntStream.range(0, spooled.index().count())
                        .filter(n -> has(n) || incomplete.containsKey(n))
                        .toArray();
        return InnerChanges.of(numbers, (number, old, out) -> {
            PendingChunk chunk = incomplete.get(number);
            return chunk != null
                    ? chunk.encode(old == null ? null : old.inner(number), out)
                    : InnerChanges.put(Objects.requireNonNull(spooled).inner(number), out);
        });
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            if (permitted) {
                UploadPermits.give();
            }
            try (output;
                    SpooledShard _ = spool;
                    Sink _ = spooling) {
                builder = null;
            }
        }
    }
}
