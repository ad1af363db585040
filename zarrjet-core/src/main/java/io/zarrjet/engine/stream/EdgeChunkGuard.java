package io.zarrjet.engine.stream;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.write.ChunkOutput;
import io.zarrjet.engine.write.Resize;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.work.Work;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Keeps the padding of a [ChunkAssembler]'s edge chunks from erasing the data of someone who has grown the array
/// since it began.
final class EdgeChunkGuard {
    private final StoredArray array;
    private final Work work;
    /// Null until the shape was looked up. A local store is asked anew for each chunk, under that chunk's lock.
    private volatile @Nullable Region known;

    EdgeChunkGuard(StoredArray array, Work work) {
        this.array = array;
        this.work = work;
    }

    /// Called whenever time may have passed.
    void forget() {
        known = null;
    }

    /// The parts of a chunk that lie outside `bounds` but inside the array as it is now.
    List<Region> beyond(long[] cell, long[] bounds) {
        Region chunk = array.grid().region(cell);
        if (Arrays.equals(bounds, chunk.shape())) {
            return List.of();
        }
        Region now = known;
        if (now == null) {
            now = Region.ofShape(Resize.currentShape(array));
            known = work.isRemote() ? now : null;
        }
        return Regions.subtract(Region.ofShape(chunk.intersect(now).shape()), Region.ofShape(bounds));
    }

    /// Commits a chunk of which all within `bounds` is new. Returns false if it must be merged with the old one
    /// instead.
    boolean commitCovered(long[] cell, long[] bounds, ChunkOutput out, boolean stored) {
        if (Arrays.equals(bounds, array.grid().region(cell).shape())) {
            return out.commit(stored, Condition.ALWAYS);
        }
        if (known == null && out.commitIfAbsent(stored)) {
            return true;
        }
        try (Store.Lock _ = array.store().lock(array.key(cell))) {
            return beyond(cell, bounds).isEmpty() && out.commit(stored, Condition.ALWAYS);
        }
    }
}
