package io.zarrjet.engine.call;

import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.codec.shard.InnerChanges;
import io.zarrjet.codec.shard.ShardCodec;
import io.zarrjet.codec.shard.ShardIndex;
import io.zarrjet.engine.ListingBatches;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.StoredChunk;
import io.zarrjet.engine.write.ArrayWrite;
import io.zarrjet.engine.write.ChunkOutput;
import io.zarrjet.engine.write.ShardUpdate;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.buffer.SourceSnapshot;
import io.zarrjet.work.CallControl;
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Chunks, shards and inner chunks as the bytes that are stored, with no codec but the shard index's.
public final class StoredBytes {
    private final StoredArray array;
    private final boolean inner;
    private final Work work;

    /// @param inner whether indices count inner chunks, for which the array must be sharded
    public StoredBytes(StoredArray array, boolean inner) {
        this.array = array;
        this.inner = inner;
        this.work = array.reading(new CallControl(null), false);
    }

    private Work writing() {
        return array.writing(new CallControl(null), false);
    }

    private long[] cellOf(long[] index) {
        long[] cell = index.clone();
        for (int axis = 0; inner && axis < cell.length; axis++) {
            cell[axis] = array.grid().cellOf(axis, array.chunkGrid().start(axis, index[axis]));
        }
        return cell;
    }

    /// The index of a shard's first inner chunk.
    private long[] firstInner(long[] cell) {
        return array.chunkGrid().cover(array.grid().region(cell)).first();
    }

    public @Nullable Snapshot open(long[] index) {
        long[] cell = cellOf(index);
        String key = array.key(cell);
        if (!inner || !(array.codec(cell) instanceof ShardCodec codec)) {
            return array.open(
                    key, array.shardBytes() <= work.settings().budget() ? ByteRange.ALL : ByteRange.NONE, work);
        }
        StoredChunk shard = array.open(key, codec.index().range(), work);
        ByteSource bytes = null;
        try {
            if (shard != null) {
                bytes = shard.asShard(codec).inner(codec.numberOf(Shapes.minus(index, firstInner(cell))));
            }
        } catch (ZarrException e) {
            throw e.at(array.store().locate(key));
        } finally {
            if (shard != null && bytes == null) {
                shard.close();
            }
        }
        return shard == null || bytes == null ? null : new SourceSnapshot(bytes, shard.version(), shard);
    }

    /// Stores bytes, or with null, deletes them.
    public void write(long[] index, @Nullable ByteSource bytes) {
        long[] cell = cellOf(index);
        if (inner && array.codec(cell) instanceof ShardCodec codec) {
            int[] number = {codec.numberOf(Shapes.minus(index, firstInner(cell)))};
            new ShardUpdate(array, cell, writing()).run(InnerChanges.ofBytes(number, _ -> bytes));
            return;
        }
        try (ChunkOutput out = new ChunkOutput(array, cell, writing())) {
            out.commit(InnerChanges.put(bytes, out.sink()), Condition.ALWAYS);
        }
    }

    /// The elements in the store's own memory, or null unless it has that and they lie there as they are.
    public @Nullable View view(long[] index) {
        if (!array.store().traits().isInMemory()) {
            return null;
        }
        ChunkCodec outer = array.codec(cellOf(index));
        ChunkCodec codec = inner ? outer.inner() : outer;
        if (!codec.isViewable()) {
            return null;
        }
        try (Snapshot stored = open(index)) {
            MemorySegment bytes = stored == null ? null : stored.view(0, stored.size());
            return bytes == null ? null : codec.view(bytes);
        } catch (ZarrException e) {
            throw e.at(array.locate(cellOf(index)));
        }
    }

    /// The indices of what is stored inside the array: by a listing, or where there is none, by asking for each.
    public Stream<long[]> list() {
        Region whole = Region.ofShape(array.shape());
        Grid.Cells all = array.grid().cover(whole);
        Stream<long[]> cells = array.store().traits().isListable()
                ? array.listCells().filter(cell -> Regions.holds(Region.ofShape(all.counts()), cell))
                : LongStream.range(0, all.size()).mapToObj(all::cell).filter(cell -> inner || exists(cell));
        Region inside = Region.ofShape(array.chunkGrid().cover(whole).counts());
        return inner ? cells.flatMap(this::listInner).filter(index -> Regions.holds(inside, index)) : cells;
    }

    private boolean exists(long[] cell) {
        try (Snapshot found = array.open(array.key(cell), ByteRange.NONE, work)) {
            return found != null;
        }
    }

    private Stream<long[]> listInner(long[] cell) {
        ShardCodec codec = (ShardCodec) array.codec(cell);
        try (StoredChunk shard = array.open(array.key(cell), codec.index().range(), work)) {
            if (shard == null) {
                return Stream.empty();
            }
            ShardIndex index = shard.asShard(codec).index();
            long[] first = firstInner(cell);
            return Arrays.stream(
                            IntStream.range(0, index.count()).filter(index::has).toArray())
                    .mapToObj(number -> Shapes.plus(first, codec.cellOf(number)));
        } catch (ZarrException e) {
            throw e.at(array.locate(cell));
        }
    }

    /// Compacts every shard that needs it, and returns the bytes freed.
    public long compact() {
        Work writing = writing();
        AtomicLong freed = new AtomicLong();
        try (Stream<long[]> cells = list()) {
            ListingBatches.forEach(cells, array, writing, cell -> {
                try (Work.Held _ = ArrayWrite.admit(array, false, writing)) {
                    freed.addAndGet(new ShardUpdate(array, cell, writing).compact());
                }
            });
        }
        return freed.get();
    }
}
