package io.zarrjet.engine.walk;

import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.nd.source.SourceRead;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.Work;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Reads any source by pulling its blocks, and only those that meet its data regions.
final class SourceBlocks implements BlockReader {
    private final ArraySource source;
    private final Work work;
    private final Grid.Cells all;
    private final SourceRead.@Nullable Gaps gaps;
    private final SourceRead read;

    /// What a block is cut into if it does not fit the budget, and else its own shape.
    private final long[] part;

    private final WalkContext.Gate gate;

    SourceBlocks(ArraySource source, WalkContext context) {
        this.source = source;
        work = context.work();
        BlockGrid own = SourceChecks.blocksOr(source, context.freeBlockBytes());
        BlockGrid blocks = source.isSequential()
                ? own
                : context.joined(own, source.dataType().itemSize());
        long[] shape = source.shape();
        all = blocks.grid().cover(Region.ofShape(shape));
        gaps = SourceRead.Gaps.of(source);
        read = new SourceRead(source, gaps, work.counters());
        long[] largest = new long[shape.length];
        Arrays.setAll(largest, axis -> Math.min(shape[axis], blocks.shape()[axis]));
        part = Shapes.slab(
                largest, Math.max(1, context.maxBlockBytes() / source.dataType().itemSize()));
        gate = context.gate(jobBytes());
    }

    @Override
    public Iterator<long[]> cells() {
        if (gaps == null) {
            return LongStream.range(0, all.size()).mapToObj(all::cell).iterator();
        }
        return gaps.data().cellsMet(all.grid()).iterator();
    }

    @Override
    public Region region(long[] cell) {
        return all.grid().region(cell).intersect(all.region());
    }

    @Override
    public View fill() {
        return Objects.requireNonNull(gaps).fill();
    }

    @Override
    public long jobBytes() {
        return Shapes.byteSize(part, source.dataType().itemSize());
    }

    @Override
    public void read(long[] cell, BlockSink sink) {
        Region block = region(cell);
        for (Region each : Region.ofShape(block.shape()).tiles(part)) {
            work.control().check();
            gate.pass(() -> visit(each.shifted(block.start()), sink));
        }
    }

    private void visit(Region region, BlockSink sink) {
        if (source instanceof View inMemory && inMemory.box(region).isContiguous()) {
            sink.accept(region, inMemory.box(region).readOnly(), false);
        } else if (gaps != null && gaps.data().within(region).isEmpty()) {
            sink.accept(region, gaps.fill(), true);
        } else {
            DataType type = source.dataType();
            long bytes = Shapes.byteSize(region.shape(), type.itemSize());
            try (Work.Reservation _ = work.isRemote() ? null : work.pulling(bytes);
                    Scratch scratch = work.scratch(bytes)) {
                sink.accept(region, read.pull(region, View.over(type, scratch.segment(), region.shape())), false);
            }
        }
    }
}
