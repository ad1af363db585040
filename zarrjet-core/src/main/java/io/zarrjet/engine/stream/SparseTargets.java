package io.zarrjet.engine.stream;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.read.StoredCells;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.source.RegionLookup;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.nd.source.SourceRead;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds what a write of a sparse source can leave out. A chunk or shard needs no visit if it is absent, and the
/// source has nothing for it but the array's fill value.
final class SparseTargets {
    /// So few blocks or chunks are visited sooner than a store is listed.
    private static final int FEW = 256;

    private SparseTargets() {}

    /// Where a source is not to be pulled, or null if all of it is.
    ///
    /// @param blocks about how many the write would pull, or the chunks that it would write if those are more
    static SourceRead.@Nullable Gaps gapsOf(ArraySource source, View arrayFill, double blocks) {
        Region whole = Region.ofShape(source.shape());
        List<Region> given = source.dataRegions();
        View own = given == null && blocks <= FEW ? null : SourceChecks.fillOf(source);
        View fill = own == null ? arrayFill : own.as(arrayFill.dataType());
        if (given != null) {
            return new SourceRead.Gaps(new RegionLookup(given, whole), fill, true);
        } else if (own == null) {
            return null;
        }
        try (Stream<Region> regions = source.dataRegionsIn(whole)) {
            List<Region> found = regions.toList();
            return found.contains(whole) ? null : new SourceRead.Gaps(new RegionLookup(found, whole), fill, false);
        }
    }

    /// The parts of a box that must be written, as disjoint regions of the source that end where shards do, or null
    /// for all. It lists the array's store, unless the source has data for every shard.
    static @Nullable RegionLookup find(StoredArray array, Resolved box, SourceRead.Gaps gaps, Work work) {
        if (array.settings().writesEmpty()
                || !array.metadata().skipsEmptyChunks()
                || box.cellsMet(array.chunkGrid()) <= FEW
                || !Arrays.equals(
                        gaps.fill().getBytes(), array.metadata().fill().getBytes())) {
            return null;
        }
        Region bounds = box.bounds();
        List<Region> met = new ArrayList<>();
        gaps.data().forEach(data -> met.add(box.part(data).bounds()));
        if (met.contains(bounds)
                || new RegionLookup(met, bounds).cellsMet(array.grid()).count() >= box.cellsMet(array.grid())) {
            return null;
        }
        StoredCells stored = new StoredCells(array, box, work.control());
        if (!stored.isListed()) {
            return null;
        }
        stored.forEach(cell -> Regions.append(met, array.grid().region(cell).intersect(bounds)));
        List<Region> targets = new ArrayList<>();
        new RegionLookup(met, bounds)
                .cellsMet(array.grid())
                .forEach(cell ->
                        box.regionsOf(array.grid().region(cell)).forEach(part -> Regions.append(targets, part)));
        return new RegionLookup(targets, Region.ofShape(box.shape()));
    }
}
