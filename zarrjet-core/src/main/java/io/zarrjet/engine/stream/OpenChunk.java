package io.zarrjet.engine.stream;

import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.write.ChunkOutput;
import io.zarrjet.engine.write.ChunkUpdate;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.store.Condition;
import io.zarrjet.work.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// A chunk or shard that a [ChunkAssembler] has begun. A chunk is treated as a shard of one.
final class OpenChunk implements AutoCloseable {
    private final StoredArray array;
    private final long[] cell;
    private final long[] bounds;
    private final EdgeChunkGuard edges;
    private final Work work;
    private final ChunkCodec codec;
    private final Grid innerGrid;
    private final @Nullable StagedShard staged;
    private final TreeMap<Integer, PendingChunk> pending = new TreeMap<>();
    private long awaited;
    private long uncovered;
    private boolean stored;

    /// @param bounds the extents of the part inside the array
    /// @param awaited how many of its elements may come
    OpenChunk(StoredArray array, long[] cell, long[] bounds, long awaited, EdgeChunkGuard edges, Work work) {
        this.array = array;
        this.cell = cell;
        this.bounds = bounds;
        this.awaited = awaited;
        this.edges = edges;
        this.work = work;
        uncovered = Shapes.size(bounds);
        codec = array.codec(cell);
        innerGrid = codec.grid();
        staged = array.isSharded() ? new StagedShard(array, cell, bounds, edges, work) : null;
    }

    Region region() {
        return array.grid().region(cell);
    }

    boolean isStored() {
        return stored;
    }

    boolean hasEncodedAnyOf(Box box) {
        if (staged != null) {
            Grid.Cells cells = innerGrid.cover(box.bounds());
            for (long number = 0; number < cells.size(); number++) {
                if (staged.has(codec.numberOf(cells.cell(number)))) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Notes a box in this chunk's coordinates, and adds the inner chunks that had none in this round to `touched`.
    void add(Box box, List<PendingChunk> touched) {
        Piece.Split split = box.split(innerGrid);
        for (long i = 0; i < split.size(); i++) {
            long[] inner = split.cell(i);
            int number = codec.numberOf(inner);
            PendingChunk chunk = pending.get(number);
            if (chunk == null) {
                long[] inside = innerGrid
                        .region(inner)
                        .intersect(Region.ofShape(bounds))
                        .shape();
                chunk = new PendingChunk(number, codec.inner(), inside, work);
                pending.put(number, chunk);
            }
            if (!chunk.hasIncoming()) {
                touched.add(chunk);
            }
            long fresh = chunk.add((Box) split.piece(i));
            awaited -= fresh;
            uncovered -= fresh;
        }
    }

    /// Encodes the touched inner chunks that are complete, shelves the others, and stores the chunk if nothing more
    /// may come.
    void encode(List<PendingChunk> touched) {
        try {
            List<PendingChunk> complete = new ArrayList<>();
            List<PendingChunk> incomplete = new ArrayList<>();
            for (PendingChunk inner : touched) {
                (inner.isComplete() && staged != null ? complete : incomplete).add(inner);
            }
            if (staged != null && !complete.isEmpty()) {
                staged.add(complete, uncovered == awaited, awaited == 0);
                complete.forEach(inner -> pending.remove(inner.number()));
            }
            if (awaited == 0) {
                store();
            } else {
                work.forEach(
                        incomplete.size(),
                        array.innerChunkBytes(),
                        i -> incomplete.get((int) i).shelve());
            }
        } catch (ZarrException e) {
            throw e.at(array.locate(cell));
        }
    }

    void store() {
        try (OpenChunk _ = this) {
            List<PendingChunk> rest = List.copyOf(pending.values());
            if (staged != null) {
                rest.forEach(PendingChunk::keepPadding);
                staged.store(rest, uncovered == 0);
            } else if (uncovered > 0 || !replace(rest.getFirst())) {
                rest.getFirst().keepPadding();
                ChunkUpdate.run(array, cell, work, (old, unchanged) -> store(rest.getFirst(), old, unchanged));
            }
            stored = true;
        } catch (ZarrException e) {
            throw e.at(array.locate(cell));
        }
    }

    private boolean replace(PendingChunk inner) {
        try (ChunkOutput out = new ChunkOutput(array, cell, work)) {
            return edges.commitCovered(cell, bounds, out, inner.encode(null, out.sink()));
        }
    }

    private boolean store(PendingChunk inner, @Nullable ByteSource old, Condition condition) {
        try (ChunkOutput out = new ChunkOutput(array, cell, work)) {
            return out.commit(inner.encode(old, out.sink()), condition, old);
        }
    }

    @Override
    public void close() {
        pending.values().forEach(PendingChunk::close);
        pending.clear();
        if (staged != null) {
            staged.close();
        }
    }
}
