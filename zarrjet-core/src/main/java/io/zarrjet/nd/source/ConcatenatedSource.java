package io.zarrjet.nd.source;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.strided.Fill;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Sources one after another along an axis. A pull finds its parts by bisection, so there may be very many.
public final class ConcatenatedSource implements ArraySource, SourceRead.Trusted {
    private final int axis;
    private final List<ArraySource> inputs;

    /// The inputs that have an extent on the axis.
    private final List<ArraySource> parts = new ArrayList<>();

    /// Where each part starts, and the last one ends.
    private final long[] starts;

    private final DataType type;
    private final long[] shape;
    private final @Nullable View fill;
    private final @Nullable BlockGrid blocks;
    private final boolean sequential;
    private final int concurrency;

    public ConcatenatedSource(int axis, List<ArraySource> inputs) {
        if (inputs.isEmpty()) {
            throw new IllegalArgumentException("there is nothing to concatenate");
        }
        long[] first = inputs.getFirst().shape();
        if (axis < 0 || axis >= first.length) {
            throw new IllegalArgumentException("the shape " + Arrays.toString(first) + " has no axis " + axis);
        }
        this.axis = axis;
        this.inputs = inputs;
        type = inputs.getFirst().dataType();
        long[] ends = new long[inputs.size() + 1];
        for (int number = 0; number < inputs.size(); number++) {
            ArraySource part = inputs.get(number);
            long[] own = part.shape();
            if (!part.dataType().equals(type)
                    || own.length != first.length
                    || !Arrays.equals(Shapes.withExtent(own, axis, first[axis]), first)) {
                throw new IllegalArgumentException("part " + number + " is " + part.dataType() + Arrays.toString(own)
                        + ", which cannot follow " + type + Arrays.toString(first) + " along axis " + axis);
            }
            if (own[axis] > 0) {
                parts.add(part);
                ends[parts.size()] = Math.addExact(ends[parts.size() - 1], own[axis]);
            }
        }
        starts = Arrays.copyOf(ends, parts.size() + 1);
        shape = Shapes.withExtent(first, axis, starts[parts.size()]);
        fill = commonFill(parts.isEmpty() ? inputs : parts);
        blocks = largestBlocks();
        sequential = parts.stream().anyMatch(ArraySource::isSequential);
        concurrency = parts.stream().mapToInt(ArraySource::concurrency).max().orElse(0);
    }

    private static @Nullable View commonFill(List<ArraySource> parts) {
        View first = SourceChecks.fillOf(parts.getFirst());
        for (ArraySource part : parts) {
            View own = SourceChecks.fillOf(part);
            if (first == null || own == null || !Fill.isAll(first, own)) {
                return null;
            }
        }
        return first;
    }

    /// The grid of the first part with the longest blocks. Where the others' do not line up with it, none of their
    /// blocks is cut in more than two along the axis.
    private @Nullable BlockGrid largestBlocks() {
        BlockGrid best = null;
        long longest = 0;
        for (int number = 0; number < parts.size(); number++) {
            BlockGrid own = SourceChecks.blocksOf(parts.get(number));
            long length = own == null ? 0 : Math.min(own.shape()[axis], starts[number + 1] - starts[number]);
            if (own != null && length > longest) {
                longest = length;
                long offset = (length == own.shape()[axis] ? own.offset()[axis] : 0) - starts[number];
                best = new BlockGrid(
                        Shapes.withExtent(own.shape(), axis, length),
                        Shapes.withExtent(own.offset(), axis, Math.floorMod(offset, length)));
            }
        }
        return best;
    }

    private IntStream partsIn(Region region) {
        return region.isEmpty()
                ? IntStream.empty()
                : IntStream.rangeClosed(partAt(region.start(axis)), partAt(region.end(axis) - 1));
    }

    private int partAt(long index) {
        int found = Arrays.binarySearch(starts, index);
        return Math.min(found >= 0 ? found : -found - 2, parts.size() - 1);
    }

    /// What a part holds of a region, in the part's own indices.
    private Region inPart(int part, Region region) {
        long from = Math.max(region.start(axis), starts[part]);
        long to = Math.min(region.end(axis), starts[part + 1]);
        return Regions.along(region, axis, from - starts[part], to - starts[part]);
    }

    private Region inWhole(int part, Region region) {
        return Regions.along(region, axis, region.start(axis) + starts[part], region.end(axis) + starts[part]);
    }

    @Override
    public void readInto(Region region, NdArray out) {
        View values = ViewPulls.checked(this, region, out);
        partsIn(region).forEach(part -> {
            Region own = inPart(part, region);
            ViewPulls.pull(parts.get(part), own, values.box(inWhole(part, own).relativeTo(region)));
        });
    }

    /// Whether a part's gaps hold a value that is not this view's fill value, and so are data.
    private boolean isDense(int part) {
        return fill == null && parts.get(part).fillValue() != null;
    }

    @Override
    public @Nullable List<Region> dataRegions() {
        List<Region> all = new ArrayList<>();
        boolean listed = false;
        for (int part = 0; part < parts.size(); part++) {
            List<Region> own = isDense(part) ? null : parts.get(part).dataRegions();
            listed |= own != null;
            for (Region region :
                    own != null ? own : List.of(Region.ofShape(parts.get(part).shape()))) {
                all.add(inWhole(part, region));
            }
        }
        return listed ? all : null;
    }

    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        return partsIn(region).boxed().flatMap(part -> {
            Region own = inPart(part, region);
            return (isDense(part) ? Stream.of(own) : parts.get(part).dataRegionsIn(own))
                    .map(data -> inWhole(part, data));
        });
    }

    @Override
    public DataType dataType() {
        return type;
    }

    @Override
    public long[] shape() {
        return shape.clone();
    }

    @Override
    public long @Nullable [] blockShape() {
        return blocks == null ? null : blocks.shape().clone();
    }

    @Override
    public long[] blockOffset() {
        return blocks == null ? new long[shape.length] : blocks.offset().clone();
    }

    @Override
    public boolean isSequential() {
        return sequential;
    }

    @Override
    public @Nullable NdArray fillValue() {
        return fill;
    }

    @Override
    public List<ArraySource> inputSources() {
        return inputs;
    }

    @Override
    public int concurrency() {
        return concurrency;
    }
}
