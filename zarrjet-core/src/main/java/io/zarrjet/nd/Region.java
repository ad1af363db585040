package io.zarrjet.nd;

import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.strided.Shapes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A box of elements: on each axis, from a start, inclusive, to an end, exclusive. Immutable.
///
/// As a selection it keeps every axis and must lie inside the array.
public final class Region implements Selection {
    private final long[] start;
    private final long[] shape;

    private Region(long[] start, long[] shape) {
        this.start = start;
        this.shape = shape;
    }

    /// The box with a start and an extent on each axis.
    public static Region of(long[] start, long[] shape) {
        boolean valid = start.length == shape.length;
        for (int axis = 0; valid && axis < start.length; axis++) {
            valid = (start[axis] | shape[axis] | (start[axis] + shape[axis])) >= 0;
        }
        if (!valid) {
            throw new IllegalArgumentException(
                    "no region starts at " + Arrays.toString(start) + " with shape " + Arrays.toString(shape));
        }
        return new Region(start.clone(), shape.clone());
    }

    /// The box that starts at the origin.
    public static Region ofShape(long... shape) {
        return of(new long[shape.length], shape);
    }

    /// The number of axes.
    public int rank() {
        return shape.length;
    }

    /// The first index on each axis.
    public long[] start() {
        return start.clone();
    }

    /// The first index on an axis.
    public long start(int axis) {
        return start[axis];
    }

    /// The index after the last on an axis.
    public long end(int axis) {
        return start[axis] + shape[axis];
    }

    /// The extent on each axis.
    public long[] shape() {
        return shape.clone();
    }

    /// The extent on an axis.
    public long extent(int axis) {
        return shape[axis];
    }

    /// The number of elements.
    ///
    /// @throws IllegalArgumentException if a `long` cannot hold it
    public long size() {
        return Shapes.size(shape);
    }

    /// Whether some extent is zero.
    public boolean isEmpty() {
        return Shapes.isEmpty(shape);
    }

    /// The elements that both regions hold, which may be none.
    public Region intersect(Region other) {
        checkRank(other);
        long[] from = new long[rank()];
        long[] extent = new long[rank()];
        for (int axis = 0; axis < from.length; axis++) {
            from[axis] = Math.max(start[axis], other.start[axis]);
            extent[axis] = Math.max(0, Math.min(end(axis), other.end(axis)) - from[axis]);
        }
        return new Region(from, extent);
    }

    /// Whether the other region lies within this one's bounds.
    public boolean contains(Region other) {
        checkRank(other);
        for (int axis = 0; axis < start.length; axis++) {
            if (other.start[axis] < start[axis] || other.end(axis) > end(axis)) {
                return false;
            }
        }
        return true;
    }

    /// This region as seen from the start of an enclosing one.
    public Region relativeTo(Region outer) {
        checkRank(outer);
        return of(Shapes.minus(start, outer.start), shape);
    }

    /// This region moved by an offset on each axis.
    public Region shifted(long... offset) {
        return of(Shapes.plus(start, offset), shape);
    }

    /// Cuts this region along a grid of `tileShape` that starts at index 0, lazily and in C order.
    public Iterable<Region> tiles(long... tileShape) {
        return Grid.regular(tileShape).cover(this).clipped();
    }

    private void checkRank(Region other) {
        if (other.rank() != rank()) {
            throw new IllegalArgumentException("regions [" + this + "] and [" + other + "] differ in rank");
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Region region
                && Arrays.equals(start, region.start)
                && Arrays.equals(shape, region.shape);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(start) + Arrays.hashCode(shape);
    }

    /// The form that [Selection#parse] reads, such as `0:64, 128:192`.
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int axis = 0; axis < start.length; axis++) {
            text.append(axis == 0 ? "" : ", ").append(start[axis]).append(':').append(end(axis));
        }
        return text.toString();
    }
}
