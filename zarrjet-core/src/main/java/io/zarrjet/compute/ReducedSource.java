package io.zarrjet.compute;

import io.zarrjet.ProgressListener;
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
    private final StoredNumbers numbers;
    private final ReducedAxes axes;
    private final CellValues values;
    private final String location;
    private final long budget;
    private final @Nullable ProgressListener listener;
    private final ReductionCuts cuts;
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
        cuts = new ReductionCuts(numbers, axes, values.form(), budget);
        tiles = cuts.tiles();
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
    public List<ArraySource> inputSources() {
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

    @Override
    public List<Region> parts(Region region, int wanted) {
        return cuts.parts(cellsOf(region, null), wanted);
    }

    @Override
    public long maxShares() {
        return cuts.maxShares();
    }

    @Override
    public PartialResult partial(Region region, int share, int shares) {
        Objects.checkIndex(share, shares);
        if (shares > maxShares() || region.isEmpty()) {
            throw new IllegalArgumentException("the region [" + region + "] has no " + shares + " shares");
        }
        Region cells = cellsOf(region, null);
        try (Tallies tallies = tally(cells, cuts.share(cells, share, shares))) {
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

    private Tallies tally(Region cells, Region within) {
        Tallies tallies = Tallies.empty(values.form(), cells.size());
        try {
            for (Region slab : cuts.slabs(within)) {
                new TileWalk(numbers, axes, cells, slab, tallies, this::visited).run(budget);
            }
            return tallies;
        } catch (RuntimeException | Error e) {
            tallies.close();
            throw e;
        }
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
