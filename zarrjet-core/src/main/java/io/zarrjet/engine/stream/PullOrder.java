package io.zarrjet.engine.stream;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.source.RegionLookup;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.nd.source.SourceRead;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Cuts a lazy source into the blocks that are pulled, in an order that leaves few chunks incomplete.
public final class PullOrder {
    private final StoredArray array;
    private final Resolved selection;
    private final ArraySource source;
    private final Region whole;
    private final long @Nullable [] block;
    private final int @Nullable [] axes;
    private final long[] offset;
    private final SourceRead read;

    /// What is written of a sparse source, or null for all.
    private final @Nullable RegionLookup targets;

    /// @param maxElements the size of a block where neither the source nor the array suggests one
    PullOrder(StoredArray array, Resolved selection, ArraySource source, long maxElements, Work work) {
        this.array = array;
        this.selection = selection;
        this.source = source;
        whole = Region.ofShape(selection.shape());
        axes = selection.boxAxes();
        BlockGrid blocks = SourceChecks.blocksOf(source);
        long[] preferred = blocks == null ? null : blocks.shape();
        offset = blocks == null ? new long[whole.rank()] : blocks.offset();
        boolean byChunk = preferred == null && !source.isSequential() && axes != null;
        block = preferred != null || byChunk ? preferred : Shapes.slab(whole.shape(), Math.max(1, maxElements));
        double count = Math.max(
                axes == null ? 0 : selection.cellsMet(array.chunkGrid()),
                block == null ? 0 : Shapes.roughSize(whole.shape()) / Shapes.roughSize(block));
        SourceRead.Gaps gaps = SparseTargets.gapsOf(source, array.metadata().fill(), count);
        read = new SourceRead(source, gaps, work.counters());
        targets = gaps == null || axes == null ? null : SparseTargets.find(array, selection, gaps, work);
        if (targets != null) {
            work.control().advance(whole.size() - sizeOf(targets.within(whole)));
        }
    }

    private static long sizeOf(List<Region> disjoint) {
        return disjoint.stream().mapToLong(Region::size).sum();
    }

    /// Whether the selection is a box that the source fills front to back.
    boolean isBox() {
        return axes != null;
    }

    /// Visits the blocks, in the source's coordinates.
    void forEach(Consumer<Region> visitor) {
        if (block == null) {
            (targets == null ? List.of(whole) : targets.within(whole)).forEach(part -> forEachChunk(part, visitor));
            return;
        }
        // Blocks are taken chunk by chunk, in groups that are about as large as one.
        long[] group = new long[whole.rank()];
        Arrays.fill(group, Long.MAX_VALUE);
        if (axes != null && !source.isSequential()) {
            long[] chunk = ofSource(array.grid().largestChunk());
            Arrays.setAll(group, axis -> Math.ceilDiv(chunk[axis], block[axis]) * block[axis]);
        }
        if (targets != null) {
            Grid groups = new BlockGrid(source.isSequential() ? block : group, offset).grid();
            Grid blocks = new BlockGrid(block, offset).grid();
            targets.cellsMet(groups).forEach(cell -> {
                for (Region each :
                        blocks.cover(groups.region(cell).intersect(whole)).clipped()) {
                    List<Region> parts = targets.within(each);
                    (sizeOf(parts) == each.size() ? List.of(each) : parts).forEach(visitor);
                }
            });
            return;
        }
        long[] back = Shapes.minus(new long[offset.length], offset);
        for (Region blocks : whole.shifted(offset).tiles(group)) {
            blocks.tiles(block).forEach(region -> visitor.accept(region.shifted(back)));
        }
    }

    private void forEachChunk(Region part, Consumer<Region> visitor) {
        Region target = selection.bounds();
        for (Region shard : array.grid().cover(selection.part(part).bounds()).clipped()) {
            for (Region chunk : array.chunkGrid().cover(shard).clipped()) {
                Region region = chunk.relativeTo(target);
                visitor.accept(Region.of(ofSource(region.start()), ofSource(region.shape())));
            }
        }
    }

    private long[] ofSource(long[] ofArray) {
        return Shapes.permute(ofArray, Objects.requireNonNull(axes));
    }

    /// Pulls a block into contiguous scratch, or returns the fill value, broadcast, if it holds no data.
    View pull(Region region, View out) {
        return read.pullOnce(region, out);
    }
}
