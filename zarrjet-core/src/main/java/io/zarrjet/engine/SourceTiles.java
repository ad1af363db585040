package io.zarrjet.engine;

import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.Fill;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Cuts a lazy source into the tiles that are pulled, in an order that leaves few chunks incomplete.
public final class SourceTiles {
    private final StoredArray array;
    private final Resolved selection;
    private final ArraySource source;
    private final Region whole;
    private final long @Nullable [] block;
    private final int @Nullable [] axes;
    private final @Nullable RegionLookup data;
    /// What stands outside the data regions.
    private final View fill;

    /// A source that is an array in a store, and so is sure to fill all that it is given.
    public interface Remote extends ArraySource {
        StoredArray array();

        /// How many pulls are worth having under way, or 0 for one a core.
        int requests();

        /// Where the first element lies in the grid of blocks.
        long[] blockOffset();
    }

    /// @param maxElements the size of a tile where neither the source nor the array suggests one
    SourceTiles(StoredArray array, Resolved selection, ArraySource source, long maxElements) {
        this.array = array;
        this.selection = selection;
        this.source = source;
        whole = Region.ofShape(selection.shape());
        axes = selection.boxAxes();
        long[] preferred = source.blockShape();
        if (preferred != null) {
            SourceChecks.checkBlock(preferred, whole.shape());
        }
        boolean byLeaf = preferred == null && !source.isSequential() && axes != null;
        block = preferred != null || byLeaf ? preferred : Shapes.slab(whole.shape(), Math.max(1, maxElements));
        List<Region> regions = source.dataRegions();
        data = regions == null ? null : new RegionLookup(regions, whole);
        View own = regions == null ? null : SourceChecks.fillOf(source);
        fill = own == null ? array.metadata().fill() : own.as(array.metadata().type());
    }

    /// Whether the selection is a box that the source fills front to back.
    boolean isBox() {
        return axes != null;
    }

    /// Visits the tiles, in the source's coordinates.
    void forEach(Consumer<Region> visitor) {
        if (block == null) {
            Region target = selection.bounds();
            for (Region chunk : array.grid().cover(target).clipped()) {
                for (Region leaf : array.leaves().cover(chunk).clipped()) {
                    Region tile = leaf.relativeTo(target);
                    visitor.accept(Region.of(ofSource(tile.start()), ofSource(tile.shape())));
                }
            }
            return;
        }
        // Blocks are taken chunk by chunk, in groups that are about as large as one.
        long[] group = new long[whole.rank()];
        Arrays.fill(group, Long.MAX_VALUE);
        if (axes != null && !source.isSequential()) {
            long[] chunk = ofSource(array.grid().largestChunk());
            Arrays.setAll(group, axis -> Math.ceilDiv(chunk[axis], block[axis]) * block[axis]);
        }
        long[] offset = source instanceof Remote stored ? stored.blockOffset() : new long[whole.rank()];
        long[] back = Shapes.minus(new long[offset.length], offset);
        for (Region blocks : whole.shifted(offset).tiles(group)) {
            blocks.tiles(block).forEach(tile -> visitor.accept(tile.shifted(back)));
        }
    }

    private long[] ofSource(long[] ofArray) {
        return Shapes.permute(ofArray, Objects.requireNonNull(axes));
    }

    /// Pulls a tile into contiguous scratch, or returns the fill value, broadcast, if it holds no data.
    View pull(Region tile, View out, Work work) {
        if (data == null) {
            return pullAll(tile, out);
        }
        List<Region> parts = data.within(tile);
        if (parts.isEmpty()) {
            return fill.broadcastTo(out.extents());
        }
        if (parts.getFirst().equals(tile)) {
            return pullAll(tile, out);
        }
        Fill.with(fill, out);
        for (Region part : parts) {
            try (Scratch scratch = work.scratch(part.size() * out.dataType().itemSize())) {
                View values = pullAll(part, View.over(out.dataType(), scratch.segment(), part.shape()));
                Copy.between(values, out.box(part.relativeTo(tile)));
                work.tally().countCopy(values.byteSize());
            }
        }
        return out;
    }

    private View pullAll(Region region, View out) {
        if (!(source instanceof Remote)) {
            // Scratch holds other arrays' data, which a source must not see, nor leave in place.
            out.memory().fill((byte) 0);
        }
        source.readInto(region, out.as(source.dataType()));
        return out;
    }
}
