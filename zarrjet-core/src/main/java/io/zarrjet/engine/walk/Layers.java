package io.zarrjet.engine.walk;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.call.StoredSelection;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.work.MemoryLimit;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Cuts a non-empty source into slabs that follow one another in C order, and end where its chunks end.
///
/// A slab has extent 1 on the axes before one chosen axis, and is whole on those after it.
final class Layers {
    /// Enough to keep all cores busy, and little enough that the first slab comes soon.
    private static final long TARGET = 16L << 20;

    private final long[] shape;
    private final long weight;
    private final long budget;
    private final int axis;
    private final long rowSize;
    private final long thickness;

    /// The first index of the block that holds an index on the chosen axis, or null if there are no blocks.
    private final @Nullable LongUnaryOperator blockStart;

    Layers(ArraySource source, long budget) {
        this.budget = budget;
        shape = source.shape();
        BlockGrid blocks = SourceChecks.blocksOf(source);
        long[] block = blocks == null ? null : blocks.shape();
        DataType type = source.dataType();
        weight = type.isVariableLength() ? MemoryLimit.PLANNED_ITEM_BYTES : type.itemSize();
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
            blockStart = null;
            return;
        }
        long layer = block == null ? 1 : Math.clamp(block[axis], 1, shape[axis]);
        int[] axes =
                source instanceof StoredSelection stored ? stored.selection().boxAxes() : null;
        if (axes != null && source instanceof StoredSelection stored) {
            StoredArray array = stored.array();
            long shards = Math.min(array.grid().largestChunk()[axes[axis]], shape[axis]);
            boolean byShards = array.store().traits().isRemote() && shards <= room / 2 / row;
            layer = byShards ? shards : layer;
            blockStart = starts(
                    byShards ? array.grid() : array.chunkGrid(),
                    axes[axis],
                    stored.selection().bounds().start(axes[axis]));
        } else {
            blockStart = blocks == null ? null : starts(blocks.grid(), axis, 0);
        }
        long rows = room / row;
        if (layer <= rows && !spansBefore(block, axis)) {
            rows = layer * Math.max(1, target / row / layer);
        } else if (layer > rows && blockStart != null) {
            // Equal parts of a layer decode its chunks no more often than the largest would, in less memory.
            rows = Math.ceilDiv(layer, Math.ceilDiv(layer, rows));
        }
        thickness = Math.min(shape[axis], rows);
    }

    private static LongUnaryOperator starts(Grid grid, int axis, long origin) {
        return index -> grid.start(axis, grid.cellOf(axis, origin + index)) - origin;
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
        return largest() * weight <= budget / 2 && largest() < Shapes.roughSize(shape);
    }

    /// The slab that starts with the row of an element.
    Region from(long[] element) {
        long[] extent = shape.clone();
        long[] start = element.clone();
        if (axis >= 0) {
            Arrays.fill(start, axis + 1, start.length, 0);
            Arrays.fill(extent, 0, axis, 1);
            extent[axis] = endAfter(start[axis]) - start[axis];
        }
        return Region.of(start, extent);
    }

    /// The element that follows a slab, or null at the end.
    long @Nullable [] after(Region slab) {
        long[] next = slab.start();
        for (int carry = axis; carry >= 0; carry--) {
            if (slab.end(carry) < shape[carry]) {
                next[carry] = slab.end(carry);
                return next;
            }
            next[carry] = 0;
        }
        return null;
    }

    private long endAfter(long start) {
        if (thickness >= shape[axis] - start) {
            return shape[axis];
        }
        long limit = start + thickness;
        long end = blockStart == null ? limit : blockStart.applyAsLong(limit);
        return end > start ? end : limit;
    }
}
