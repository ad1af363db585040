package io.zarrjet.engine.read;

import io.zarrjet.codec.shard.ShardCodec;
import io.zarrjet.codec.shard.ShardIndex;
import io.zarrjet.engine.ListingBatches;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.work.CallControl;
import io.zarrjet.work.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds where a selection of a stored array may hold data, from a listing and the shards' indexes.
public final class StoredRegionSearch {
    private static final int BATCH = 1024;

    private final StoredArray array;
    private final Resolved selection;
    private final Work work;
    private final ArrayRead read;

    private StoredRegionSearch(StoredArray array, Resolved selection) {
        this.array = array;
        this.selection = selection;
        work = array.reading(new CallControl(null), false);
        read = new ArrayRead(array, work);
    }

    /// Disjoint regions of the selection's result.
    public static List<Region> find(StoredArray array, Resolved selection) {
        return find(array, selection, array.isSharded());
    }

    /// As [#find(StoredArray, Resolved)], but reads no index, so that the regions are those of whole shards.
    public static List<Region> findValues(StoredArray array, Resolved selection) {
        return find(array, selection, false);
    }

    private static List<Region> find(StoredArray array, Resolved selection, boolean byIndexes) {
        Region whole = Region.ofShape(selection.shape());
        if (whole.isEmpty()) {
            return List.of();
        }
        return array.settings().failsOnMissing() || !selection.isByAxes()
                ? List.of(whole)
                : new StoredRegionSearch(array, selection).run(whole, byIndexes);
    }

    private List<Region> run(Region whole, boolean byIndexes) {
        StoredCells cells = new StoredCells(array, selection, work.control());
        if (!cells.isListed() && !byIndexes) {
            // Reading a chunk is the cheapest way to ask for it.
            return List.of(whole);
        }
        List<Region> found = new ArrayList<>();
        if (!byIndexes) {
            cells.forEach(cell -> add(array.grid().region(cell), found));
            return found;
        }
        for (Iterator<long[]> rest = cells.iterator(); rest.hasNext(); ) {
            for (List<Region> chunks : chunksIn(ListingBatches.next(rest, BATCH))) {
                for (Region chunk : chunks == null ? List.<Region>of() : chunks) {
                    add(chunk, found);
                }
            }
        }
        return found;
    }

    private void add(Region stored, List<Region> found) {
        selection.regionsOf(stored).forEach(data -> Regions.append(found, data));
    }

    /// The stored inner chunks of each of some shards, or null for one that is absent.
    public static List<@Nullable List<Region>> innerChunks(StoredArray array, List<long[]> cells) {
        return new StoredRegionSearch(array, Resolved.of(Selection.all(), array.shape())).chunksIn(cells);
    }

    private List<@Nullable List<Region>> chunksIn(List<long[]> cells) {
        List<@Nullable List<Region>> each = new ArrayList<>(Collections.nCopies(cells.size(), List.<Region>of()));
        work.forEachRequest(cells.size(), 0, i -> each.set((int) i, chunksIn(cells.get((int) i))));
        return each;
    }

    private @Nullable List<Region> chunksIn(long[] cell) {
        Region stored = array.grid().region(cell);
        if (!(array.codec(cell) instanceof ShardCodec shard)) {
            return List.of(stored);
        }
        ShardIndex index = read.index(cell, shard);
        if (index == null) {
            return null;
        }
        List<Region> chunks = new ArrayList<>();
        for (int number = 0; number < index.count(); number++) {
            if (!index.lacks(number)) {
                Regions.append(chunks, shard.grid().region(shard.cellOf(number)).shifted(stored.start()));
            }
        }
        return chunks;
    }
}
