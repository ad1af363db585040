package io.zarrjet.inspect;

import io.zarrjet.ZarrArray;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.format.json.Json;
import io.zarrjet.format.node.NodeOpener;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.source.RegionLookup;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.nd.source.SourceRead;
import io.zarrjet.nd.strided.View;
import io.zarrjet.store.Store;
import io.zarrjet.store.ValuePlacements;
import io.zarrjet.store.key.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds where two arrays of references lead to the same bytes, as two snapshots of a repository mostly do.
final class SharedChunks {
    /// With more, reading all is not much slower, and takes less memory.
    private static final int MAX_DIFFERING = 1 << 20;

    private SharedChunks() {}

    /// Gaps wherever the references are equal or both absent, so that neither array is read there. It is null unless
    /// both are made of references, and encode their elements in one way.
    static SourceRead.@Nullable Gaps asGaps(ArraySource one, ArraySource other) {
        if (!(one instanceof ZarrArray left && other instanceof ZarrArray right)) {
            return null;
        }
        ValuePlacements lefts = left.store().placements();
        ValuePlacements rights = right.store().placements();
        View fill = lefts == null || rights == null ? null : SourceChecks.fillOf(left);
        if (lefts == null
                || rights == null
                || fill == null
                || left.options().failOnMissingChunks()
                || right.options().failOnMissingChunks()
                || !encoding(left).equals(encoding(right))) {
            return null;
        }
        Set<long[]> differing = new TreeSet<>(Arrays::compare);
        if (!addDiffering(left, lefts, right, rights, differing)
                || !addDiffering(right, rights, left, lefts, differing)) {
            return null;
        }
        List<Region> regions = new ArrayList<>();
        differing.forEach(cell -> Regions.append(regions, left.shards().region(cell)));
        // These gaps hold data, so a side that pulled across one would differ from a side that did not.
        return new SourceRead.Gaps(new RegionLookup(regions, Region.ofShape(left.shape())), fill, true);
    }

    private static Map<String, @Nullable Object> encoding(ZarrArray array) {
        return Json.without(Json.without(array.metadata(), "attributes"), "dimension_names");
    }

    /// Returns false if there are too many.
    private static boolean addDiffering(
            ZarrArray array, ValuePlacements places, ZarrArray other, ValuePlacements others, Set<long[]> differing) {
        String prefix = Keys.prefixOf(array.path());
        String otherPrefix = Keys.prefixOf(other.path());
        StoredArray stored = StoredArray.of(NodeOpener.open(array.store(), prefix, NodeOpener.Kind.ARRAY, 0, false));
        Region grid = Region.ofShape(array.shards().gridShape());
        try (Stream<Store.Entry> entries = array.store().list(prefix, true)) {
            return entries.map(Store.Entry::key).allMatch(key -> {
                long[] cell = stored.cellOf(key);
                if (cell != null && Regions.holds(grid, cell)) {
                    ValuePlacements.Placement place = places.find(key);
                    if (place == null || !place.equals(others.find(otherPrefix + key.substring(prefix.length())))) {
                        differing.add(cell);
                    }
                }
                return differing.size() <= MAX_DIFFERING;
            });
        }
    }
}
