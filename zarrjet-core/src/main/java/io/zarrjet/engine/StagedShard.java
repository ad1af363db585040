package io.zarrjet.engine;

import io.zarrjet.codec.chain.InnerBatch;
import io.zarrjet.codec.chain.InnerChanges;
import io.zarrjet.codec.chain.ShardBuilder;
import io.zarrjet.codec.chain.ShardCodec;
import io.zarrjet.codec.chain.Sink;
import io.zarrjet.codec.chain.StoredShard;
import io.zarrjet.store.Condition;
import io.zarrjet.store.common.Spool;
import io.zarrjet.work.Work;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The inner chunks of a shard that are encoded already. They survive a clash with another writer, so that nothing has
/// to be pulled or encoded twice.
///
/// They go straight into the shard's upload, in the order in which they were completed. Only if the shard may be
/// appended to do they wait in a spool instead.
final class StagedShard implements AutoCloseable {
    private final StoredArray array;
    private final long[] cell;
    private final ShardCodec codec;
    private final ShardUpdate update;
    private final Work work;
    private final Output output;
    private @Nullable ShardBuilder builder;
    private @Nullable Spool spool;
    private @Nullable Sink spooling;
    private boolean closed;

    StagedShard(StoredArray array, long[] cell, Work work) {
        this.array = array;
        this.cell = cell;
        this.work = work;
        codec = (ShardCodec) array.codec(cell);
        update = new ShardUpdate(array, cell, work);
        output = new Output(array, cell, work);
    }

    boolean has(int number) {
        return builder != null && builder.isPlaced(number);
    }

    /// Encodes complete inner chunks, and closes them.
    ///
    /// @param willCover whether all of the shard is expected to come
    void add(List<PendingChunk> complete, boolean willCover) {
        ShardBuilder shard = builder != null ? builder : start(!willCover && update.mayAppend());
        int capacity = InnerBatch.capacity(codec.inner());
        LongFunction<InnerBatch> encode = number -> {
            int from = (int) number * capacity;
            List<PendingChunk> leaves = complete.subList(from, Math.min(complete.size(), from + capacity));
            return InnerBatch.of(codec.inner(), leaves.size(), work, batch -> {
                for (PendingChunk leaf : leaves) {
                    batch.add(leaf.number(), sink -> leaf.encode(null, sink));
                }
            });
        };
        long batchBytes = capacity * codec.inner().layout().byteSize();
        work.forEachInOrder(Math.ceilDiv(complete.size(), capacity), batchBytes, encode, shard::add);
        complete.forEach(PendingChunk::close);
    }

    private ShardBuilder start(boolean spooled) {
        if (spooled) {
            Spool waiting = new Spool();
            spool = waiting;
            spooling = Sink.to(waiting::write, 0, work);
        }
        builder = new ShardBuilder(codec, spooling != null ? spooling : output.sink(), work);
        return builder;
    }

    /// Stores the shard with the incomplete inner chunks `rest`, which are in the order of their numbers.
    void store(List<PendingChunk> rest, boolean covered) {
        ShardBuilder staged = builder;
        if (staged == null || spool != null) {
            update.run(changes(rest));
        } else if (covered) {
            output.commit(staged.finish(), Condition.ALWAYS);
        } else {
            long size = output.sink().size();
            ChunkUpdate.run(array, cell, work, (old, unchanged) -> {
                ShardBuilder merged = staged.fork(output.rewind(size));
                merged.merge(changes(rest), old == null ? null : old.asShard(codec));
                return output.commit(merged.finish(), unchanged);
            });
        }
    }

    /// The incomplete inner chunks, and those in the spool.
    private InnerChanges changes(List<PendingChunk> rest) {
        Map<Integer, PendingChunk> incomplete = new HashMap<>();
        rest.forEach(leaf -> incomplete.put(leaf.number(), leaf));
        StoredShard spooled = spool == null || builder == null ? null : new StoredShard(spool, builder.index());
        int[] numbers = spooled == null
                ? rest.stream().mapToInt(PendingChunk::number).toArray()
                : IntStream.range(0, spooled.index().count())
                        .filter(n -> has(n) || incomplete.containsKey(n))
                        .toArray();
        return InnerChanges.of(numbers, (number, old, out) -> {
            PendingChunk leaf = incomplete.get(number);
            return leaf != null
                    ? leaf.encode(old == null ? null : old.inner(number), out)
                    : InnerChanges.put(Objects.requireNonNull(spooled).inner(number), out);
        });
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try (output;
                    Spool _ = spool;
                    Sink _ = spooling) {
                builder = null;
            }
        }
    }
}
