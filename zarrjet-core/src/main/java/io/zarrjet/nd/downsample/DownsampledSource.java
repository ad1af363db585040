package io.zarrjet.nd.downsample;

import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Downsampling;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.nd.source.SourceRead;
import io.zarrjet.nd.strided.Numbers;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// See [Downsampling#view].
public final class DownsampledSource implements ArraySource, SourceRead.Trusted {
    /// Blocks of the source are pulled together up to this size, so that a stored array decodes them in parallel.
    private static final long PULL_BYTES = 8L << 20;

    private final ArraySource source;
    private final long[] finer;
    private final long[] factors;
    private final long[] shape;
    private final Downsampler downsampler;
    /// The smallest that are made of whole blocks of the source.
    private final @Nullable BlockGrid blocks;

    private @Nullable SourceRead read;

    public DownsampledSource(ArraySource source, long[] factors, Downsampling method) {
        this.source = source;
        this.factors = factors;
        finer = source.shape();
        Factors.check(factors, finer.length);
        shape = Factors.coarser(finer, factors);
        downsampler = new Downsampler(source.dataType(), factors, method);
        BlockGrid own = SourceChecks.blocksOf(source);
        blocks = own == null && !source.isSequential() ? null : coarser(SourceChecks.blocksOr(source, 1));
    }

    private BlockGrid coarser(BlockGrid own) {
        long[] block = new long[factors.length];
        long[] offset = new long[factors.length];
        boolean joined = false;
        for (int axis = 0; axis < block.length; axis++) {
            long edge = own.shape()[axis];
            long common = Shapes.gcd(edge, factors[axis]);
            // Once a block takes several steps along an axis, only whole later axes keep the source's order.
            boolean whole = (joined && source.isSequential()) || edge >= finer[axis] + own.offset()[axis];
            block[axis] = whole ? Math.max(1, shape[axis]) : edge / common;
            offset[axis] = whole ? 0 : own.offset()[axis] / factors[axis];
            joined |= common < factors[axis] && edge < finer[axis];
        }
        return new BlockGrid(block, offset);
    }

    @Override
    public void readInto(Region region, NdArray out) {
        Region wanted = Resolved.of(region, shape).bounds();
        if (!Arrays.equals(region.shape(), out.shape()) || !Numbers.standsFor(out.dataType(), dataType())) {
            throw new IllegalArgumentException("cannot read [" + region + "] of " + dataType() + " into " + out);
        }
        View result = (View) out.as(dataType());
        for (Region part : pulls(region.shape()).grid().cover(wanted).clipped()) {
            Region boxes = Factors.finer(part, factors, finer);
            try (Scratch scratch =
                    Scratch.take(Shapes.byteSize(boxes.shape(), dataType().itemSize()))) {
                View values = View.over(dataType(), scratch.segment(), boxes.shape());
                reader().readInto(boxes, values);
                downsampler.reduce(values, result.box(part.relativeTo(wanted)));
            }
        }
    }

    private BlockGrid pulls(long[] wanted) {
        long[] one = new long[shape.length];
        Arrays.fill(one, 1);
        BlockGrid least = blocks != null ? blocks : BlockGrid.fromOrigin(one);
        long[] met = Factors.coarser(wanted, least.shape());
        double bytes = Shapes.roughSize(least.shape())
                * Shapes.roughSize(factors)
                * dataType().itemSize();
        long[] pull = Shapes.slab(met, Math.max(1, (long) (PULL_BYTES / bytes)));
        for (int axis = 0; axis < pull.length; axis++) {
            boolean whole = pull[axis] >= met[axis];
            pull[axis] = whole ? shape[axis] + least.offset()[axis] + 1 : pull[axis] * least.shape()[axis];
        }
        return new BlockGrid(pull, least.offset());
    }

    /// A source that lists its regions must not be pulled outside them.
    private synchronized SourceRead reader() {
        if (read == null) {
            View zero = View.allocate(dataType(), new long[0]);
            SourceRead.Gaps gaps =
                    source.dataRegions() == null ? null : SourceRead.Gaps.of(source, Region.ofShape(finer), zero);
            read = new SourceRead(source, gaps, new MutableCounters());
        }
        return read;
    }

    @Override
    public DataType dataType() {
        return source.dataType();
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
        return source.isSequential();
    }

    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        return source.dataRegionsIn(Factors.finer(region, factors, finer))
                .filter(data -> !data.isEmpty())
                .map(data -> Factors.coarser(data, factors));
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
