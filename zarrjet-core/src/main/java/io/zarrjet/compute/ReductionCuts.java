package io.zarrjet.compute;

import io.zarrjet.ZarrArray;
import io.zarrjet.compute.share.BlockCuts;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.tally.TallyForm;
import java.util.Arrays;
import java.util.List;

/// Where a reduction is cut, so that each block of its source is decoded once: its result into *tiles* that fit in
/// memory, and the elements behind a tile into *shares* for other machines, or *slabs* for one walk.
final class ReductionCuts {
    /// Less than half of any default budget, so that the tiles, and with them the rounding, are the same
    /// everywhere.
    private static final long MAX_TILE_BYTES = 32L << 20;

    /// The same holds for this limit on the partial results of one shard.
    private static final long MAX_WAITING_BYTES = 64L << 20;

    private final StoredNumbers numbers;
    private final ReducedAxes axes;
    private final TallyForm form;
    private final long budget;
    private final BlockGrid sourceBlocks;
    private final BlockGrid tiles;

    ReductionCuts(StoredNumbers numbers, ReducedAxes axes, TallyForm form, long budget) {
        this.numbers = numbers;
        this.axes = axes;
        this.form = form;
        this.budget = budget;
        sourceBlocks = SourceChecks.blocksOr(numbers.source(), 1 << 20);
        tiles = planTiles(Math.max(1, Math.min(MAX_TILE_BYTES, budget / 2) / ((long) form.planes() * Long.BYTES)));
    }

    BlockGrid tiles() {
        return tiles;
    }

    /// A tile starts as the cells of one block of the source, so that each block is decoded once. It then takes as
    /// many groups as fit, and grows by whole blocks from the last axis on.
    private BlockGrid planTiles(long maxCells) {
        long[] whole = axes.cellShape();
        long[] tile = new long[whole.length];
        Arrays.setAll(
                tile,
                axis -> axes.keeps(axis)
                        ? Math.clamp(whole[axis], 1, sourceBlocks.shape()[axis])
                        : 1);
        tile = Shapes.slab(tile, maxCells);
        long[] offset = new long[tile.length];
        if (axes.grouped() >= 0) {
            tile[axes.grouped()] = Math.max(1, Math.min(whole[axes.grouped()], maxCells / Shapes.size(tile)));
        }
        for (int axis = tile.length - 1; axis >= 0; axis--) {
            if (axes.keeps(axis)) {
                long room = maxCells / Shapes.size(Shapes.withExtent(tile, axis, 1));
                boolean all = room >= whole[axis];
                tile[axis] = all ? Math.max(1, whole[axis]) : room / tile[axis] * tile[axis];
                offset[axis] = all ? 0 : sourceBlocks.offset()[axis] % tile[axis];
            }
        }
        return new BlockGrid(tile, offset);
    }

    /// A tile stays whole along a grouped axis, and where it is less than a block of the source.
    List<Region> parts(Region cells, int wanted) {
        long[] unit = tiles.shape().clone();
        long[] offset = new long[unit.length];
        for (int axis = 0; axis < unit.length; axis++) {
            if (axes.keeps(axis) && unit[axis] >= sourceBlocks.shape()[axis]) {
                unit[axis] = sourceBlocks.shape()[axis];
                offset[axis] = sourceBlocks.offset()[axis];
            }
        }
        return BlockCuts.of(cells, new BlockGrid(unit, offset), tiles.shape(), wanted).stream()
                .map(axes::toResult)
                .toList();
    }

    /// One of several shares of the elements of some cells, cut between blocks along the axis that has most of
    /// them.
    Region share(Region cells, int number, int shares) {
        Region all = axes.behind(cells);
        int axis = longestReduced();
        if (axis < 0) {
            return all;
        }
        long from = edge(axis, blocksAlong(axis) / shares * number + Math.min(number, blocksAlong(axis) % shares));
        long to = edge(
                axis, blocksAlong(axis) / shares * (number + 1L) + Math.min(number + 1L, blocksAlong(axis) % shares));
        return Regions.along(all, axis, from, to);
    }

    long maxShares() {
        return longestReduced() < 0 ? 1 : Math.max(1, blocksAlong(longestReduced()));
    }

    private int longestReduced() {
        int longest = -1;
        for (int axis = 0; axis < axes.rank(); axis++) {
            longest = !axes.keeps(axis) && (longest < 0 || blocksAlong(axis) > blocksAlong(longest)) ? axis : longest;
        }
        return longest;
    }

    private long blocksAlong(int axis) {
        return Math.ceilDiv(
                axes.source().extent(axis) + sourceBlocks.offset()[axis],
                sourceBlocks.shape()[axis]);
    }

    private long edge(int axis, long block) {
        long edge = block * sourceBlocks.shape()[axis] - sourceBlocks.offset()[axis];
        return Math.clamp(edge, 0, axes.source().extent(axis));
    }

    /// What must be merged in order waits for the end of its shard. So large shards are walked a slab at a time.
    Iterable<Region> slabs(Region within) {
        int cut = longestReduced();
        double ofShard = chunksInShard(numbers.source());
        if (cut < 0 || ofShard == 1 || form.isExact() || within.isEmpty()) {
            return List.of(within);
        }
        double numberBytes = numbers.type().itemSize();
        double tallyBytes = 2.0 * form.planes() * Long.BYTES;
        double ofLayer = 1;
        for (int axis = 0; axis < axes.rank(); axis++) {
            long extent = Math.min(within.extent(axis), sourceBlocks.shape()[axis]);
            numberBytes *= (double) extent;
            tallyBytes *= axes.dropped().get(axis) ? 1 : (double) extent;
            ofLayer *= axis == cut ? 1 : (double) Math.ceilDiv(within.extent(axis), extent);
        }
        double mayWait = (double) Math.min(MAX_WAITING_BYTES, budget / 2) / Math.min(numberBytes, tallyBytes);
        if (ofShard <= mayWait) {
            return List.of(within);
        }
        long[] shape = axes.source().shape();
        long[] offset = new long[shape.length];
        shape[cut] = sourceBlocks.shape()[cut] * Math.clamp((long) (mayWait / ofLayer), 1, blocksAlong(cut));
        offset[cut] = sourceBlocks.offset()[cut];
        return new BlockGrid(shape, offset).grid().cover(within).clipped();
    }

    private static double chunksInShard(ArraySource source) {
        double most = 1;
        for (ArraySource input : source.inputSources()) {
            most = Math.max(most, chunksInShard(input));
        }
        return source instanceof ZarrArray array && array.isSharded()
                ? Shapes.roughSize(array.shardShape()) / Shapes.roughSize(array.chunkShape())
                : most;
    }
}
