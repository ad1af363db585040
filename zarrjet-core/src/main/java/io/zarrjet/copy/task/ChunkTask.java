package io.zarrjet.copy.task;

import io.zarrjet.codec.shard.InnerBatch;
import io.zarrjet.codec.shard.ShardCodec;
import io.zarrjet.copy.plan.BufferSizes;
import io.zarrjet.copy.plan.MemoryScheduler;
import io.zarrjet.copy.plan.Stage;
import io.zarrjet.copy.source.SourceShard;
import io.zarrjet.copy.source.StoredRegions;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.StoredChunk;
import io.zarrjet.index.WrittenChunks;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.work.Work;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/// A task whose chunks are the source's: each is moved as stored bytes, or decoded and encoded by itself.
///
/// Chunks are counted in the copy's grid.
public final class ChunkTask {
    /// The decoded bytes of a batch that is fetched from a remote shard, if memory allows.
    private static final long REMOTE_BATCH_BYTES = 8 << 20;

    private static final int MAX_BATCH = 256;

    private final Stage stage;
    private final StoredArray source;
    private final StoredArray copy;
    private final StoredRegions regions;
    private final MemoryScheduler scheduler;
    private final BufferSizes weights;
    private final Region window;
    private final int requests;
    private final ChunkConverter converter;

    /// Takes the stored bytes of a chunk, which are valid only during the call.
    private interface Receiver {
        void accept(long[] chunk, ByteSource bytes);
    }

    /// @param written is shown the chunks that are encoded anew
    public ChunkTask(Stage stage, StoredRegions regions, MemoryScheduler scheduler, @Nullable WrittenChunks written) {
        this.stage = stage;
        this.source = Objects.requireNonNull(stage.transfer().stored());
        this.copy = stage.transfer().to();
        this.regions = regions;
        this.scheduler = scheduler;
        weights = stage.source();
        window = stage.transfer().window().selection().bounds();
        converter = new ChunkConverter(stage, written);
        requests = Math.max(MemoryScheduler.requests(source.store()), MemoryScheduler.requests(copy.store()));
    }

    public void run(Region task, long memory) {
        if (stage.destination().index() == 0 && weights.index() > 0) {
            Grid.Cells shards = source.grid().cover(converter.inSource(task));
            scheduler.forEach(
                    shards.size(),
                    memory,
                    stage.memory(),
                    requests,
                    (number, share) -> unshard(shards.cell(number), shards.clipped(number), share - weights.index()));
            return;
        }
        Grid.Cells values = copy.grid().cover(task);
        scheduler.forEach(values.size(), memory, stage.memory(), requests, (number, share) -> {
            long[] cell = values.cell(number);
            if (copy.codec(cell) instanceof ShardCodec shard) {
                shard(cell, shard, values.clipped(number), share - (stage.writing() - stage.reading()));
            } else {
                fetch(cell, share, (chunk, bytes) -> store(chunk, bytes, share));
            }
        });
    }

    private void store(long[] chunk, ByteSource bytes, long memory) {
        Work work = scheduler.writing(copy, weights.budget(memory));
        try (CopiedValue value = new CopiedValue(copy, chunk, work)) {
            converter.convert(chunk, bytes, copy.codec(chunk), value.sink(), false, work);
            value.commit();
        }
    }

    private @Nullable SourceShard open(long[] cell, long memory) {
        if (!regions.has(cell)) {
            return null;
        }
        SourceShard shard = SourceShard.open(source, cell, reading(memory));
        if (shard == null) {
            regions.missed(source, cell);
        }
        return shard;
    }

    private void unshard(long[] cell, Region part, long memory) {
        try (SourceShard shard = open(cell, memory)) {
            if (shard != null) {
                Grid.Cells chunks = copy.chunkGrid().cover(part.relativeTo(window));
                long size = copy.store().traits().isRemote() && !weights.remote() ? 1 : batchSize(memory);
                scheduler.forEach(
                        Math.ceilDiv(chunks.size(), size),
                        memory,
                        batchMemory(size),
                        requests,
                        (batch, share) ->
                                fetch(shard, chunks, batch * size, size, (chunk, bytes) -> store(chunk, bytes, share)));
            }
        }
    }

    private void shard(long[] cell, ShardCodec codec, Region region, long memory) {
        if (!regions.meets(region)) {
            return;
        }
        long[] first = copy.chunkGrid().cover(region).first();
        try (CopiedValue value = new CopiedValue(copy, cell, scheduler.writing(copy, 1))) {
            if (weights.index() == 0) {
                fill(value, codec, first, null, copy.chunkGrid().cover(region), memory);
            } else {
                Grid.Cells shards = source.grid().cover(converter.inSource(region));
                for (long number = 0; number < shards.size(); number++) {
                    long[] from = shards.cell(number);
                    try (SourceShard shard = open(from, memory)) {
                        if (shard != null) {
                            fill(
                                    value,
                                    codec,
                                    first,
                                    shard,
                                    copy.chunkGrid()
                                            .cover(shards.clipped(number).relativeTo(window)),
                                    memory);
                        }
                    }
                }
            }
            value.commit();
        }
    }

    /// Adds chunks to a shard in their order, although they are fetched and converted at once.
    ///
    /// @param first the shard's first chunk
    /// @param from the source's shard that holds them all, if it has shards
    private void fill(
            CopiedValue value,
            ShardCodec codec,
            long[] first,
            @Nullable SourceShard from,
            Grid.Cells chunks,
            long memory) {
        long size = from == null && weights.remote() ? 1 : batchSize(memory);
        long count = Math.ceilDiv(chunks.size(), size);
        long width = Math.clamp(memory / batchMemory(size), 1, MAX_BATCH);
        Work work = scheduler.writing(copy, 1);
        LongFunction<InnerBatch> convert = number -> InnerBatch.of(
                codec.inner(),
                (int) Math.min(size, chunks.size()),
                work,
                batch -> fetch(
                        from,
                        chunks,
                        number * size,
                        size,
                        (chunk, bytes) -> batch.add(
                                codec.numberOf(Shapes.minus(chunk, first)),
                                out -> converter.convert(chunk, bytes, codec.inner(), out, true, work))));
        if (!weights.remote()) {
            scheduler.work(2 * width << 20).forEachInOrder(count, 1 << 20, convert, value::add);
            return;
        }
        for (long done = 0; done < count; done += width) {
            long start = done;
            @Nullable InnerBatch[] batches = new InnerBatch[(int) Math.min(width, count - done)];
            try {
                work.forEachWaiting(batches.length, requests, i -> batches[(int) i] = convert.apply(start + i));
                for (InnerBatch batch : batches) {
                    value.add(Objects.requireNonNull(batch));
                }
            } finally {
                Arrays.stream(batches).filter(Objects::nonNull).forEach(InnerBatch::close);
            }
        }
    }

    private long batchSize(long memory) {
        long bytes = weights.remote() ? Math.min(REMOTE_BATCH_BYTES, memory / stage.reading() * weights.chunk()) : 0;
        return Math.clamp(Math.max(bytes, BufferSizes.BATCH_BYTES) / chunkBytes(), 1, MAX_BATCH);
    }

    private long batchMemory(long size) {
        return stage.reading() * Math.ceilDiv(size * chunkBytes(), weights.chunk());
    }

    private long chunkBytes() {
        DataType type = stage.transfer().type();
        return source.innerChunkBytes() / type.itemSize() * BufferSizes.item(type);
    }

    private Work reading(long memory) {
        return scheduler.reading(source.store(), weights.budget(memory));
    }

    /// Gives the receiver those of up to `size` chunks from number `start` on that are stored.
    private void fetch(@Nullable SourceShard from, Grid.Cells chunks, long start, long size, Receiver receiver) {
        long[][] batch = new long[(int) Math.min(size, chunks.size() - start)][];
        Arrays.setAll(batch, i -> chunks.cell(start + i));
        if (from == null) {
            for (long[] chunk : batch) {
                fetch(chunk, 1, receiver);
            }
            return;
        }
        long[] offset = converter.inSource(new long[window.rank()]);
        long[][] wanted = new long[batch.length][];
        Arrays.setAll(wanted, i -> Shapes.plus(batch[i], offset));
        from.read(
                wanted, Math.max(weights.chunk(), size * chunkBytes()), (bytes, i) -> receiver.accept(batch[i], bytes));
    }

    private void fetch(long[] chunk, long memory, Receiver receiver) {
        long[] cell = converter.inSource(chunk);
        if (regions.has(cell)) {
            // Elements that are longer than planned are fetched as they are used.
            ByteRange hint =
                    stage.transfer().type().isVariableLength() ? new ByteRange(0, weights.chunk()) : ByteRange.ALL;
            try (StoredChunk bytes = source.open(source.key(cell), hint, reading(memory))) {
                if (bytes != null) {
                    receiver.accept(chunk, bytes);
                } else {
                    regions.missed(source, cell);
                }
            } catch (ZarrException e) {
                throw e.at(source.locate(cell));
            }
        }
    }
}
