package io.zarrjet.spark;

import io.zarrjet.ZarrArray;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.LongStream;

/// Reads a block with a margin on every side.
record Halo(long[] widths, BlockMap.Edge edge) implements Serializable {
    boolean isEmpty() {
        return Arrays.stream(widths).allMatch(width -> width == 0);
    }

    long[] grown(long[] shape) {
        long[] grown = new long[shape.length];
        Arrays.setAll(grown, axis -> shape[axis] + 2 * widths[axis]);
        return grown;
    }

    /// Fills `out`, which has the region's [#grown] shape.
    void read(ZarrArray array, Region region, NdArray out) {
        long[] extents = array.shape();
        Index[] stored = new Index[extents.length];
        Index[] covered = new Index[extents.length];
        boolean needsFill = false;
        for (int axis = 0; axis < extents.length; axis++) {
            long extent = extents[axis];
            long from = region.start(axis) - widths[axis];
            long to = region.end(axis) + widths[axis];
            boolean crosses = from < 0 || to > extent;
            if (crosses && edge != BlockMap.Edge.FILL) {
                stored[axis] = Index.list(
                        LongStream.range(from, to).map(i -> inside(i, extent)).toArray());
                covered[axis] = Index.all();
            } else {
                stored[axis] = Index.range(Math.max(0, from), Math.min(to, extent));
                covered[axis] = Index.range(Math.max(0, from) - from, Math.min(to, extent) - from);
                needsFill |= crosses;
            }
        }
        if (needsFill) {
            out.copyFrom(array.fillValue());
        }
        array.readInto(Selection.of(stored), out.view(Selection.of(covered)));
    }

    private long inside(long index, long extent) {
        return switch (edge) {
            case NEAREST, FILL -> Math.clamp(index, 0, extent - 1);
            case WRAP -> Math.floorMod(index, extent);
            case REFLECT -> {
                long offset = Math.floorMod(index, extent);
                yield Math.floorDiv(index, extent) % 2 == 0 ? offset : extent - 1 - offset;
            }
        };
    }
}
