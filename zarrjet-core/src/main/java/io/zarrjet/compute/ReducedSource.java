package io.zarrjet.compute;

import io.zarrjet.ProgressListener;
import io.zarrjet.ZarrArray;
import io.zarrjet.compute.share.BlockCuts;
import io.zarrjet.compute.share.PartialResult;
import io.zarrjet.compute.share.SharedReduction;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.tally.Tallies;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The result of a reduction as a view. Its blocks are tiles, which are computed one after another, each on all
/// cores.
final class ReducedSource implements SharedReduction {
    /// Less than half of any default budget, so that the tiles, and with them the rounding, are the same
    /// everywhere.
    private static final long MAX_TILE_BYTES = 32L << 20;

    /// The same holds for this limit on the partial results of one shard.
    private static final long MAX_WAITING_BYTES = 64L << 20;

    private final StoredNumbers numbers;
    private final ReducedAxes axes;
    private final CellValues values;
    private final String location;
    private final long budget;
    private final @Nullable ProgressListener listener;
    private final BlockGrid sourceBlocks;
    private final BlockGrid tiles;
    private long done;

    ReducedSource(
            StoredNumbers numbers,
            ReducedAxes axes,
            CellValues values,
            String location,
            long budget,
            @Nullable ProgressListener listener) {
        this.numbers = numbers;
        this.axes = axes;
        this.values = values;
        this.location = location;
        this.budget = budget;
        this.listener = listener;
        sourceBlocks = SourceChecks.blocksOr(numbers.source(), 1 << 20);
        tiles = planTiles(Math.max(
                1, Math.min(MAX_TILE_BYTES, budget / 2) / ((long) values.form().planes() * Long.BYTES)));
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

    ReducedAxes axes() {
        return axes;
    }

    @Override
    public DataType dataType() {
        return values.type();
    }

    @Override
    public long[] shape() {
        return axes.toResult(axes.cellShape());
    }

    @Override
    public long[] blockShape() {
        return axes.toResult(tiles.shape());
    }

    @Override
    public long[] blockOffset() {
        return axes.toResult(tiles.offset());
    }

    /// Several tiles at once would only take more memory.
    @Override
    public boolean isSequential() {
        return true;
    }

    @Override
    public List<ArraySource> inputs() {
        return List.of(numbers.source());
    }

    @Override
    public void readInto(Region region, NdArray out) {
        Region cells = cellsOf(region, out);
        if (cells.isEmpty()) {
            return;
        }
        for (Region tile : tiles.grid().cover(cells).clipped()) {
            try (Tallies tallies = tally(tile, axes.behind(tile))) {
                write(tallies, tile, ((View) out).box(axes.toResult(tile.relativeTo(cells))));
            }
        }
    }

    private Region cellsOf(Region region, @Nullable NdArray out) {
        var _ = Resolved.of(region, shape());
        if (out != null && !(out.dataType().equals(dataType()) && Arrays.equals(out.shape(), region.shape()))) {
            throw new IllegalArgumentException(
                    "the region needs " + dataType() + " " + Arrays.toString(region.shape()) + ", not " + out);
        }
        return axes.cells(region);
    }

    /// A tile stays whole along a grouped axis, and where it is less than a block of the source.
    @Override
    public List<Region> parts(Region region, int wanted) {
        long[] unit = tiles.shape().clone();
        long[] offset = new long[unit.length];
        for (int axis = 0; axis < unit.length; axis++) {
            if (axes.keeps(axis) && unit[axis] >= sourceBlocks.shape()[axis]) {
                unit[axis] = sourceBlocks.shape()[axis];
                offset[axis] = sourceBlocks.offset()[axis];
            }
        }
        return BlockCuts.of(cellsOf(region, null), new BlockGrid(unit, offset), tiles.shape(), wanted).stream()
                .map(axes::toResult)
                .toList();
    }

    /// One of several shares of the elements of some cells, cut between blocks along the axis that has most of
    /// them.
    private Region share(Region cells, int number, int shares) {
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

    @Override
    public PartialResult partial(Region region, int share, int shares) {
        Objects.checkIndex(share, shares);
        if (shares > maxShares() || region.isEmpty()) {
            throw new IllegalArgumentException("the region [" + region + "] has no " + shares + " shares");
        }
        Region cells = cellsOf(region, null);
        try (Tallies tallies = tally(cells, share(cells, share, shares))) {
            return new PartialResult(cells, tallies);
        }
    }

    @Override
    public NdArray finish(PartialResult merged) {
        if (!merged.form().equals(values.form())) {
            throw new IllegalArgumentException("a partial result of another aggregation or type");
        }
        View out = View.allocate(dataType(), axes.toResult(merged.cells().shape()));
        try (Tallies tallies = merged.tallies()) {
            write(tallies, merged.cells(), out);
            return out;
        } catch (RuntimeException e) {
            out.close();
            throw e;
        }
    }

    @Override
    public long maxShares() {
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

    private Tallies tally(Region cells, Region within) {
        Tallies tallies = Tallies.empty(values.form(), cells.size());
        try {
            for (Region slab : slabs(within)) {
                new TileWalk(numbers, axes, cells, slab, tallies, this::visited).run(budget);
            }
            return tallies;
        } catch (RuntimeException | Error e) {
            tallies.close();
            throw e;
        }
    }

    /// What must be merged in order waits for the end of its shard. So large shards are walked a slab at a time.
    private Iterable<Region> slabs(Region within) {
        int cut = longestReduced();
        double ofShard = chunksInShard(numbers.source());
        if (cut < 0 || ofShard == 1 || values.form().isExact() || within.isEmpty()) {
            return List.of(within);
        }
        double numberBytes = numbers.type().itemSize();
        double tallyBytes = 2.0 * values.form().planes() * Long.BYTES;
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
        for (ArraySource input : source.inputs()) {
            most = Math.max(most, chunksInShard(input));
        }
        return source instanceof ZarrArray array && array.isSharded()
                ? Shapes.roughSize(array.shardShape()) / Shapes.roughSize(array.chunkShape())
                : most;
    }

    private void visited(long elements) {
        if (listener != null) {
            synchronized (this) {
                done = Math.min(Shapes.cappedSum(done, elements), axes.source().size());
                listener.progressed(done, axes.source().size());
            }
        }
    }

    private void write(Tallies tallies, Region cells, View out) {
        if (!out.isContiguous()) {
            try (Scratch room = Scratch.take(out.byteSize())) {
                View copy = View.over(dataType(), room.segment(), out.shape());
                write(tallies, cells, copy);
                out.copyFrom(copy);
            }
            return;
        }
        try {
            values.write(tallies, out.segment(), cell -> place(cells, cell));
        } catch (ZarrException e) {
            throw e.at(location);
        }
        TimeGroups time = axes.groups();
        if (time != null) {
            long first = cells.start(time.axis());
            BitSet empty = time.empty().get((int) first, (int) cells.end(time.axis()));
            for (int group = empty.nextSetBit(0); group >= 0; group = empty.nextSetBit(group + 1)) {
                Region gap = Regions.along(Region.ofShape(cells.shape()), time.axis(), group, group + 1L);
                out.box(axes.toResult(gap)).fill(values.gap());
            }
        }
    }

    private String place(Region cells, long cell) {
        long[] index = axes.toResult(Shapes.plus(cells.start(), Shapes.unravel(cell, cells.shape())));
        return index.length == 0 ? "" : " at " + Arrays.toString(index);
    }

    /// What a cell is that stores nothing. A result of one tile has none, since finding its gaps would save
    /// nothing.
    @Override
    public @Nullable NdArray fillValue() {
        NdArray fill = numbers.source().fillValue();
        if (fill == null
                || axes.groups() != null
                || axes.source().isEmpty()
                || Arrays.equals(tiles.shape(), axes.cellShape())) {
            return null;
        }
        long[] ones = new long[axes.rank()];
        Arrays.fill(ones, 1);
        Region within = axes.behind(Region.ofShape(ones));
        try (Tallies one = Tallies.empty(values.form(), 1)) {
            new BlockLayout(axes, within, ones, new int[0], within)
                    .addToTile(numbers.typed(fill).broadcastTo(within.shape()), one);
            NdArray result = NdArray.allocate(dataType());
            values.write(one, result.segment(), _ -> "");
            return result;
        } catch (ZarrException _) {
            // That sum is too large, which is an error only if there is such a cell.
            return null;
        }
    }

    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        return fillValue() == null
                ? SharedReduction.super.dataRegionsIn(region)
                : numbers.source()
                        .dataRegionsIn(axes.behind(cellsOf(region, null)))
                        .map(axes::toResult);
    }
}
