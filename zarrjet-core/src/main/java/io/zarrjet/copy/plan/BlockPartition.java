package io.zarrjet.copy.plan;

import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.strided.Shapes;
import java.util.Arrays;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// An array cut into boxes, which are numbered in C order. Sizes are `double`, so that a plan which is only being
/// weighed cannot overflow.
public final class BlockPartition {
    private static final int MAX_DIVISORS_TRIED = 1 << 16;

    private final AxisBoundaries[] axes;
    private volatile Grid.@Nullable Cells cells;

    BlockPartition(AxisBoundaries[] axes) {
        this.axes = axes;
    }

    /// Tiles of one shape from index 0.
    static BlockPartition regular(long[] shape, long[] tile) {
        AxisBoundaries[] axes = new AxisBoundaries[shape.length];
        Arrays.setAll(axes, axis -> AxisBoundaries.regular(shape[axis], tile[axis], tile[axis]));
        return new BlockPartition(axes);
    }

    /// All tiles.
    public Grid.Cells all() {
        Grid.Cells known = cells;
        if (known == null) {
            long[][] edges = new long[axes.length][];
            long[][] counts = new long[axes.length][];
            for (int axis = 0; axis < axes.length; axis++) {
                edges[axis] = axes[axis].edges();
                counts[axis] = new long[edges[axis].length];
                Arrays.fill(counts[axis], 1);
            }
            known = Grid.rectilinear(edges, counts).cover(Region.ofShape(shape()));
            cells = known;
        }
        return known;
    }

    /// The tiles that a region meets.
    public Grid.Cells cover(Region region) {
        return all().grid().cover(region);
    }

    long[] shape() {
        return each(AxisBoundaries::extent);
    }

    /// The longest edge on each axis.
    public long[] largest() {
        return each(AxisBoundaries::longest);
    }

    private long[] each(ToLongFunction<AxisBoundaries> figure) {
        long[] figures = new long[axes.length];
        for (int axis = 0; axis < axes.length; axis++) {
            figures[axis] = figure.applyAsLong(axes[axis]);
        }
        return figures;
    }

    public double count() {
        return Shapes.roughSize(each(AxisBoundaries::count));
    }

    /// The elements in the largest tile.
    public double elements() {
        return Shapes.roughSize(largest());
    }

    /// The smallest tiles that hold whole tiles of both.
    public BlockPartition common(BlockPartition other) {
        AxisBoundaries[] common = new AxisBoundaries[axes.length];
        Arrays.setAll(common, axis -> axes[axis].common(other.axes[axis]));
        return new BlockPartition(common);
    }

    /// These tiles, joined until each starts at a multiple of some factors.
    public BlockPartition inBoxesOf(long[] factors) {
        return common(regular(shape(), factors));
    }

    /// These tiles, which are [#inBoxesOf] the factors, in an array that has an element for each box.
    public BlockPartition coarser(long[] factors) {
        AxisBoundaries[] coarser = new AxisBoundaries[axes.length];
        Arrays.setAll(
                coarser,
                axis -> axes[axis].scaled(
                        Math.ceilDiv(axes[axis].extent(), factors[axis]), index -> Math.ceilDiv(index, factors[axis])));
        return new BlockPartition(coarser);
    }

    /// Undoes [#coarser], for an array of a shape.
    public BlockPartition finer(long[] factors, long[] shape) {
        AxisBoundaries[] finer = new AxisBoundaries[axes.length];
        Arrays.setAll(
                finer, axis -> axes[axis].scaled(shape[axis], index -> Shapes.cappedProduct(index, factors[axis])));
        return new BlockPartition(finer);
    }

    /// How many pairs of a tile of this and a tile of the other meet.
    double overlaps(BlockPartition other) {
        double pairs = 1;
        for (int axis = 0; axis < axes.length; axis++) {
            AxisBoundaries theirs = other.axes[axis];
            pairs *= (double) (axes[axis].count() - axes[axis].common(theirs).count() + theirs.count());
        }
        return pairs;
    }

    /// The most tiles of the other that one of these can meet.
    public double mostMet(BlockPartition other) {
        double most = 1;
        for (int axis = 0; axis < axes.length; axis++) {
            AxisBoundaries theirs = other.axes[axis];
            boolean aligned = axes[axis].common(theirs).count() == axes[axis].count();
            long met = Math.ceilDiv(axes[axis].longest(), theirs.longest()) + (aligned ? 0 : 1);
            most *= (double) (theirs.listed() != null ? theirs.count() : Math.min(met, theirs.count()));
        }
        return most;
    }

    /// These tiles joined, along the last axis first, until they reach a shape or would pass a size.
    ///
    /// @param dividing whether an edge that stays under the wanted one must divide it
    public BlockPartition grown(long[] wanted, double maxElements, boolean dividing) {
        AxisBoundaries[] grown = axes.clone();
        double elements = elements();
        for (int axis = axes.length - 1; axis >= 0; axis--) {
            long edge = axes[axis].longest();
            boolean whole = wanted[axis] >= axes[axis].extent();
            long all = Math.max(1, whole ? axes[axis].count() : Math.ceilDiv(wanted[axis], edge));
            long most = Math.clamp((long) (maxElements / elements), 1, all);
            long factor = divisor(all, most);
            factor = (dividing && !whole) || 2 * factor > most ? factor : most;
            grown[axis] = axes[axis].joined(factor);
            elements = elements / (double) edge * (double) grown[axis].longest();
            if (factor < all) {
                break;
            }
        }
        return new BlockPartition(grown);
    }

    /// The largest divisor of `number` up to `most`, or 1 if none is near.
    private static long divisor(long number, long most) {
        for (long divisor = most; divisor > Math.max(1, most - MAX_DIVISORS_TRIED); divisor--) {
            if (number % divisor == 0) {
                return divisor;
            }
        }
        return 1;
    }

    /// These tiles, which hold whole units, joined so that each holds units that follow one another in C order.
    public BlockPartition inOrderOf(BlockPartition units) {
        AxisBoundaries[] joined = axes.clone();
        boolean spans = false;
        for (int axis = 0; axis < axes.length; axis++) {
            joined[axis] = spans ? AxisBoundaries.whole(axes[axis].extent()) : axes[axis];
            spans |= axes[axis].count() < units.axes[axis].count();
        }
        return new BlockPartition(joined);
    }

    @Override
    public String toString() {
        return Arrays.toString(axes);
    }
}
