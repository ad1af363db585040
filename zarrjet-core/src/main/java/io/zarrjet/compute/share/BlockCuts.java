package io.zarrjet.compute.share;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.nd.strided.Shapes;
import java.util.ArrayList;
import java.util.List;

/// Cuts a region into parts for several machines, between blocks.
public final class BlockCuts {
    private BlockCuts() {}

    /// Cuts a whole source into about `wanted` regions, or fewer if it has not enough blocks.
    public static List<Region> of(ArraySource source, int wanted) {
        long[] shape = source.shape();
        return of(Region.ofShape(shape), SourceChecks.blocksOr(source, 1 << 20), shape, wanted);
    }

    /// Halves the parts along the axis where they have most blocks, until there are enough or each is one block.
    ///
    /// @param largest the shape to start from, which is rounded up to whole blocks
    public static List<Region> of(Region region, BlockGrid blocks, long[] largest, int wanted) {
        if (wanted < 1) {
            throw new IllegalArgumentException("at least one part is needed, not " + wanted);
        }
        List<Region> parts = new ArrayList<>();
        if (region.isEmpty()) {
            return parts;
        }
        long[] counts = new long[region.rank()];
        long[] shape = new long[region.rank()];
        for (int axis = 0; axis < counts.length; axis++) {
            counts[axis] = Math.ceilDiv(largest[axis] + blocks.offset()[axis], blocks.shape()[axis]);
        }
        while (true) {
            int longest = -1;
            for (int axis = 0; axis < counts.length; axis++) {
                shape[axis] = Shapes.cappedProduct(counts[axis], blocks.shape()[axis]);
                longest = counts[axis] > (longest < 0 ? 1 : counts[longest]) ? axis : longest;
            }
            Grid.Cells cells = new BlockGrid(shape, blocks.offset()).grid().cover(region);
            if (longest < 0 || cells.size() >= wanted) {
                cells.clipped().forEach(parts::add);
                return parts;
            }
            counts[longest] = Math.ceilDiv(counts[longest], 2);
        }
    }
}
