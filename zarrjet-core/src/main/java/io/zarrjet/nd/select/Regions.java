package io.zarrjet.nd.select;

import io.zarrjet.nd.Region;
import java.util.ArrayList;
import java.util.List;

/// Set operations on boxes.
public final class Regions {
    private Regions() {}

    /// The elements of `whole` outside `hole`, as at most two disjoint boxes an axis.
    public static List<Region> subtract(Region whole, Region hole) {
        Region common = whole.intersect(hole);
        if (common.isEmpty()) {
            return whole.isEmpty() ? List.of() : List.of(whole);
        }
        List<Region> parts = new ArrayList<>();
        Region rest = whole;
        for (int axis = 0; axis < whole.rank(); axis++) {
            if (rest.start(axis) < common.start(axis)) {
                parts.add(along(rest, axis, rest.start(axis), common.start(axis)));
            }
            if (common.end(axis) < rest.end(axis)) {
                parts.add(along(rest, axis, common.end(axis), rest.end(axis)));
            }
            rest = along(rest, axis, common.start(axis), common.end(axis));
        }
        return parts;
    }

    /// A region with other bounds on one axis.
    public static Region along(Region region, int axis, long from, long to) {
        long[] start = region.start();
        long[] shape = region.shape();
        start[axis] = from;
        shape[axis] = to - from;
        return Region.of(start, shape);
    }

    /// The smallest box that holds both.
    public static Region hull(Region a, Region b) {
        Region hull = a;
        for (int axis = 0; axis < a.rank(); axis++) {
            hull = along(hull, axis, Math.min(a.start(axis), b.start(axis)), Math.max(a.end(axis), b.end(axis)));
        }
        return hull;
    }

    /// Whether a region holds the element at an index.
    public static boolean holds(Region region, long[] index) {
        boolean inside = index.length == region.rank();
        for (int axis = 0; inside && axis < index.length; axis++) {
            inside = index[axis] >= region.start(axis) && index[axis] < region.end(axis);
        }
        return inside;
    }
}
