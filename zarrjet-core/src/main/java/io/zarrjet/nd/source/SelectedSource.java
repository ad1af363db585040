package io.zarrjet.nd.source;

import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.strided.Numbers;
import io.zarrjet.nd.strided.View;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A selection of any source, as a lazy source.
public final class SelectedSource implements ArraySource {
    /// The most that is pulled at once to pick elements from, where the source has no blocks.
    private static final long PULL_BYTES = 1L << 20;

    private final ArraySource source;
    private final Resolved selection;
    private final @Nullable BlockGrid blocks;

    public SelectedSource(ArraySource source, Resolved selection) {
        this.source = source;
        this.selection = selection;
        BlockGrid own = SourceChecks.blocksOf(source);
        blocks = own == null ? null : selection.blocks(own);
    }

    @Override
    public DataType dataType() {
        return source.dataType();
    }

    @Override
    public long[] shape() {
        return selection.shape();
    }

    @Override
    public void readInto(Region region, NdArray out) {
        Resolved part = selection.part(Resolved.of(region, shape()).bounds());
        if (!Arrays.equals(region.shape(), out.shape()) || !Numbers.standsFor(out.dataType(), dataType())) {
            throw new IllegalArgumentException("cannot read [" + region + "] of " + dataType() + " into " + out);
        }
        if (region.isEmpty()) {
            return;
        }
        Piece piece = part.bind((View) out.as(dataType()));
        if (piece instanceof Box box && box.view().isContiguous()) {
            source.readInto(box.bounds(), box.view());
            return;
        }
        SourceRead read = new SourceRead(source, null, new MutableCounters());
        Grid grid = SourceChecks.blocksOr(source, PULL_BYTES).grid();
        Piece.Split split = piece.split(grid);
        for (long number = 0; number < split.size(); number++) {
            read.read(split.piece(number), grid.region(split.cell(number)).start());
        }
    }

    @Override
    public ArraySource select(Selection further) {
        Resolved part = Resolved.of(further, shape());
        Resolved both = selection.then(part);
        return both == null ? new SelectedSource(this, part) : new SelectedSource(source, both);
    }

    @Override
    public long @Nullable [] blockShape() {
        return blocks == null ? null : blocks.shape().clone();
    }

    @Override
    public long[] blockOffset() {
        return blocks == null ? new long[shape().length] : blocks.offset().clone();
    }

    @Override
    public boolean isSequential() {
        return source.isSequential();
    }

    @Override
    public @Nullable List<Region> dataRegions() {
        List<Region> regions = source.dataRegions();
        return regions == null
                ? null
                : regions.stream()
                        .flatMap(region -> selection.regionsOf(region).stream())
                        .toList();
    }

    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        Resolved part = selection.part(Resolved.of(region, shape()).bounds());
        return source.dataRegionsIn(part.bounds())
                .flatMap(data -> part.regionsOf(data).stream())
                .map(data -> data.shifted(region.start()));
    }

    @Override
    public @Nullable NdArray fillValue() {
        return source.fillValue();
    }

    @Override
    public List<ArraySource> inputSources() {
        return List.of(source);
    }
}
