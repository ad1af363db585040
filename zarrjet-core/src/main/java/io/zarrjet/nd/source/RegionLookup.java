package io.zarrjet.nd.source;

import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.select.Regions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the regions that meet a box without trying them all: a tree of bounding boxes, halved along the longest
/// axis.
public final class RegionLookup {
    private static final int LEAF_SIZE = 8;

    private final @Nullable Node root;

    private record Node(Region hull, List<Region> regions, List<Node> halves) {}

    public RegionLookup(List<Region> regions, Region whole) {
        List<Region> inside = new ArrayList<>();
        for (Region region : regions) {
            if (!whole.contains(region)) {
                throw new IllegalArgumentException(
                        "the data region [" + region + "] is outside its source, [" + whole + "]");
            }
            if (!region.isEmpty()) {
                inside.add(region);
            }
        }
        root = inside.isEmpty() ? null : build(inside);
    }

    private static Node build(List<Region> regions) {
        Region hull = regions.stream().reduce(Regions::hull).orElseThrow();
        if (regions.size() <= LEAF_SIZE || hull.rank() == 0) {
            return new Node(hull, regions, List.of());
        }
        // The axis along which the most regions of this kind fit side by side.
        Region sample = regions.getFirst();
        int axis = IntStream.range(0, hull.rank())
                .boxed()
                .max(Comparator.comparingLong(a -> hull.extent(a) / sample.extent(a)))
                .orElseThrow();
        List<Region> sorted = regions.stream()
                .sorted(Comparator.comparingLong(region -> region.start(axis)))
                .toList();
        int middle = sorted.size() / 2;
        return new Node(
                hull,
                List.of(),
                List.of(build(sorted.subList(0, middle)), build(sorted.subList(middle, sorted.size()))));
    }

    /// Visits the regions that are not empty.
    public void forEach(Consumer<Region> visitor) {
        if (root != null) {
            within(root.hull()).forEach(visitor);
        }
    }

    /// The parts of the regions that lie in a box, in the C order of their first elements.
    public List<Region> within(Region box) {
        List<Region> parts = new ArrayList<>();
        if (root != null) {
            collect(root, box, parts);
        }
        parts.sort(Comparator.comparing(Region::start, Arrays::compare));
        return parts;
    }

    private static void collect(Node node, Region box, List<Region> parts) {
        if (node.hull().intersect(box).isEmpty()) {
            return;
        }
        for (Region region : node.regions()) {
            Region part = region.intersect(box);
            if (!part.isEmpty()) {
                parts.add(part);
            }
        }
        for (Node half : node.halves()) {
            collect(half, box, parts);
        }
    }

    /// The cells of a grid that the regions meet, each once and in C order.
    public Stream<long[]> cellsMet(Grid grid) {
        if (root == null) {
            return Stream.empty();
        }
        List<Region> met = new ArrayList<>();
        forEach(region -> met.add(cellsOf(region, grid)));
        Region all = cellsOf(root.hull(), grid);
        RegionLookup cells = new RegionLookup(met, all);
        return Stream.iterate(cells.firstFrom(all.start()), Objects::nonNull, cells::firstAfter);
    }

    private static Region cellsOf(Region region, Grid grid) {
        Grid.Cells cells = grid.cover(region);
        return Region.of(cells.first(), cells.counts());
    }

    /// The first element of any region that is not before `from` in C order, or null if there is none.
    public long @Nullable [] firstFrom(long[] from) {
        return root == null ? null : search(root, from, null);
    }

    /// As [#firstFrom], but past an element.
    public long @Nullable [] firstAfter(long[] element) {
        if (element.length == 0) {
            return null;
        }
        long[] next = element.clone();
        next[next.length - 1]++;
        return firstFrom(next);
    }

    private static long @Nullable [] search(Node node, long[] from, long @Nullable [] known) {
        long[] best = known;
        if (isBefore(firstIn(node.hull(), from), best)) {
            for (Region region : node.regions()) {
                long[] first = firstIn(region, from);
                best = isBefore(first, best) ? first : best;
            }
            for (Node half : node.halves()) {
                best = search(half, from, best);
            }
        }
        return best;
    }

    private static boolean isBefore(long @Nullable [] one, long @Nullable [] other) {
        return one != null && (other == null || Arrays.compare(one, other) < 0);
    }

    private static long @Nullable [] firstIn(Region box, long[] from) {
        int inside = 0;
        while (inside < from.length && from[inside] >= box.start(inside) && from[inside] < box.end(inside)) {
            inside++;
        }
        long[] first = box.start();
        if (inside == from.length || from[inside] < box.start(inside)) {
            System.arraycopy(from, 0, first, 0, inside);
            return first;
        }
        for (int axis = inside - 1; axis >= 0; axis--) {
            if (from[axis] + 1 < box.end(axis)) {
                System.arraycopy(from, 0, first, 0, axis + 1);
                first[axis]++;
                return first;
            }
        }
        return null;
    }
}
