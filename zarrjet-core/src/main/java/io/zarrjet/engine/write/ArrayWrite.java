package io.zarrjet.engine.write;

import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.codec.shard.ShardCodec;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.StoredChunk;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.work.Work;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// One write call from memory.
///
/// A chunk that the write covers is replaced without being read. At the array's edge, that pads the chunk with the
/// fill value, which would erase the data of someone who has grown the array meanwhile. So before an existing edge
/// chunk is treated as covered, the shape is looked up again.
public final class ArrayWrite {
    /// A remote store spools a larger value to disk.
    private static final long MAX_UPLOAD_BYTES = 16L << 20;

    private final StoredArray array;
    private final Work work;

    /// Null until the shape was looked up. A local store is asked anew for each chunk, under that chunk's lock.
    private volatile @Nullable Boolean grown;

    public ArrayWrite(StoredArray array, Work work) {
        this.array = array;
        this.work = work;
    }

    /// A write that expects others to be growing the array, as concurrent appends do.
    public static ArrayWrite amidGrowth(StoredArray array, Work work) {
        ArrayWrite write = new ArrayWrite(array, work);
        write.grown = work.isRemote() ? true : null;
        return write;
    }

    public void run(Piece piece) {
        Piece.Split split = piece.split(array.grid());
        if (split.size() > 1 && array.store().traits().syncs() && !work.isAlone()) {
            new SyncedWrite(this, array, work).run(split);
            return;
        }
        work.forEachRequest(split.size(), array.jobBytes(), number -> {
            Piece part = split.piece(number);
            write(split.cell(number), part);
            work.control().advance(part.size());
        });
    }

    /// Writes a piece of one stored value.
    public void write(long[] cell, Piece piece) {
        long[] bounds = array.bounds(cell);
        boolean covered = piece.covers(bounds);
        try (Work.Held _ = admit(array, covered, work)) {
            if (!covered || !replace(cell, piece, bounds)) {
                ChunkUpdate.run(array, cell, work, (old, unchanged) -> merge(cell, piece, old, unchanged));
            }
        } catch (ZarrException e) {
            throw e.at(array.locate(cell));
        }
    }

    /// Waits until the memory of one more chunk on its way to the store fits the budget.
    public static Work.@Nullable Held admit(StoredArray array, boolean covered, Work work) {
        if (!work.isRemote()) {
            return work.coding(array.jobBytes());
        }
        long bytes = covered
                ? Math.max(array.innerChunkBytes(), Math.min(array.shardBytes(), MAX_UPLOAD_BYTES))
                : array.shardBytes();
        return work.admitted().take(Math.min(bytes, work.settings().budget() / 2));
    }

    private boolean replace(long[] cell, Piece piece, long[] bounds) {
        try (ChunkOutput out = new ChunkOutput(array, cell, work)) {
            return commit(cell, bounds, out, encode(cell, piece, bounds, out));
        }
    }

    /// Encodes a piece that covers its value. Returns false if there is nothing to store.
    boolean encode(long[] cell, Piece piece, long[] bounds, ChunkOutput out) {
        ChunkCodec codec = array.codec(cell);
        out.expect(codec.isFixedSize() ? codec.maxEncodedSize() : 0);
        return codec.encode(null, piece, bounds, out.sink(), work);
    }

    /// Commits what [#encode] made. Returns false if the array has grown, so that the piece must be merged instead.
    boolean commit(long[] cell, long[] bounds, ChunkOutput out, boolean stored) {
        if (Arrays.equals(bounds, array.codec(cell).layout().shape()) || Boolean.FALSE.equals(grown)) {
            return out.commit(stored, Condition.ALWAYS);
        }
        if (out.commitIfAbsent(stored)) {
            return true;
        }
        try (Store.Lock _ = array.store().lock(array.key(cell))) {
            return !hasGrown() && out.commit(stored, Condition.ALWAYS);
        }
    }

    private boolean merge(long[] cell, Piece piece, @Nullable StoredChunk old, Condition unchanged) {
        ChunkCodec codec = array.codec(cell);
        long[] full = codec.layout().shape();
        if (codec instanceof ShardCodec shard) {
            long[] bounds = array.bounds(cell);
            boolean whole = old != null && !Arrays.equals(bounds, full) && hasGrown();
            return new ShardUpdate(array, cell, work)
                    .attempt(shard.changes(piece, whole ? full : bounds), old, unchanged);
        }
        try (ChunkOutput out = new ChunkOutput(array, cell, work)) {
            return out.commit(codec.encode(old, piece, full, out.sink(), work), unchanged, old);
        }
    }

    private boolean hasGrown() {
        Boolean known = grown;
        if (known == null) {
            known = !Region.ofShape(array.shape()).contains(Region.ofShape(Resize.currentShape(array)));
            grown = work.isRemote() ? known : null;
        }
        return known;
    }
}
