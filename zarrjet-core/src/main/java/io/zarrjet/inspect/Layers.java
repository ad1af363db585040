package io.zarrjet.inspect;

import io.zarrjet.Chunks;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Cuts a non-empty source into slabs that follow one another in C order, and end where its chunks end.
///
/// A slab has extent 1 on the axes before one chosen axis, and is whole on those after it.
final class Layers {
    /// Enough to keep all cores busy, and little enough that the first slab comes soon.
    private static final long TARGET = 16L << 20;
    /// A guess at a variable-length element, whose size is not known until it is read.
    private static final long ITEM_WEIGHT = 128;

    private final long[] shape;
    private final long[] position;
    private final long weight;
    private final long budget;
    private final int axis;
    private final long rowSize;
    private final long thickness;
    private final @Nullable Chunks cells;
    private boolean finished;

    /// @param block what is best read whole, as [ArraySource#blockShape] tells it
    Layers(ArraySource source, long @Nullable [] block, long budget) {
        this.budget = budget;
        shape = source.shape();
        position = new long[shape.length];
        DataType type = source.dataType();
        weight = type.isVariableLength() ? ITEM_WEIGHT : type.itemSize();
        long room = Math.max(1, budget / weight);
        long target = type.isVariableLength() && block != null ? 1 : Math.max(1, Math.min(TARGET, budget / 2) / weight);
        int cut = shape.length - 1;
        long row = 1;
        // An axis is taken whole if that is small, or if chunks span several indices of an axis before it.
        while (cut > 0 && shape[cut] <= (spansBefore(block, cut) ? room : target) / row) {
            row *= shape[cut--];
        }
        axis = cut;
        rowSize = row;
        if (axis < 0) {
            thickness = 1;
            cells = null;
            return;
        }
        long layer = block == null ? 1 : Math.clamp(block[axis], 1, shape[axis]);
        Chunks grid = null;
        if (source instanceof ZarrArray array && Arrays.equals(block, array.blockShape())) {
            long shards = Math.min(array.shardShape()[axis], shape[axis]);
            boolean byShards = array.store().traits().isRemote() && shards <= room / 2 / row;
            layer = byShards ? shards : layer;
            grid = byShards ? array.shards() : array.chunks();
        }
        long rows = room / row;
        if (layer <= rows && !spansBefore(block, axis)) {
            rows = layer * Math.max(1, target / row / layer);
        } else if (layer > rows && grid != null) {
            // Equal parts of a layer decode its chunks no more often than the largest would, in less memory.
            rows = Math.ceilDiv(layer, Math.ceilDiv(layer, rows));
        }
        thickness = Math.min(shape[axis], rows);
        cells = grid;
    }

    private boolean spansBefore(long @Nullable [] block, int end) {
        for (int before = 0; block != null && before < end; before++) {
            if (block[before] > 1 && shape[before] > 1) {
                return true;
            }
        }
        return false;
    }

    /// The most elements in one slab.
    long largest() {
        return thickness * rowSize;
    }

    /// Whether there are several slabs, and two of them fit the budget.
    boolean fitsTwice() {
        return largest() * weight <= budget / 2
                && largest() < Region.ofShape(shape).size();
    }

    @Nullable
    Region next() {
        if (finished) {
            return null;
        }
        long[] extent = shape.clone();
        finished = true;
        if (axis < 0) {
            return Region.ofShape(extent);
        }
        Arrays.fill(extent, 0, axis, 1);
        extent[axis] = endAfter(position[axis]) - position[axis];
        Region slab = Region.of(position, extent);
        for (int carry = axis; carry >= 0 && finished; carry--) {
            position[carry] += extent[carry];
            finished = position[carry] == shape[carry];
            position[carry] %= shape[carry];
        }
        return slab;
    }

    /// Searches the grid, since the chunks of a rectilinear one differ in size.
    private long endAfter(long start) {
        if (thickness >= shape[axis] - start) {
            return shape[axis];
        }
        long limit = start + thickness;
        long end = start;
        if (cells != null) {
            long[] index = new long[shape.length];
            for (long low = 0, high = cells.gridShape()[axis] - 1; low <= high; ) {
                index[axis] = (low + high) >>> 1;
                long boundary = cells.region(index).start(axis);
                if (boundary <= limit) {
                    end = boundary;
                    low = index[axis] + 1;
                } else {
                    high = index[axis] - 1;
                }
            }
        }
        return end > start ? end : limit;
    }
}
