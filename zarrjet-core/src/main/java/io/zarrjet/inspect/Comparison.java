package io.zarrjet.inspect;

import io.zarrjet.Block;
import io.zarrjet.ZarrArray;
import io.zarrjet.format.json.Json;
import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.nd.source.SourceRead;
import io.zarrjet.nd.strided.Fill;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The left of two sources of one shape and type, with blocks that suit both, and with data wherever either has
/// some.
final class Comparison implements ArraySource, SourceRead.Trusted {
    /// A pull on the calling thread must be this large to keep the cores busy.
    private static final long LONE_PULL_BYTES = 16L << 20;

    private static final long FREE_BLOCK_BYTES = 1L << 20;

    private final ArraySource left;
    private final ArraySource right;
    private final SourceRead.@Nullable Gaps leftGaps;
    private final SourceRead.@Nullable Gaps rightGaps;
    private final SourceRead lefts;
    private final SourceRead rights;
    private final BlockGrid blocks;

    /// @param blockBytes the most that a block may take
    Comparison(ArraySource one, ArraySource other, long blockBytes) {
        left = bound(one);
        right = bound(other);
        SourceRead.Gaps shared = SharedChunks.asGaps(one, other);
        leftGaps = shared != null ? shared : SourceRead.Gaps.of(left);
        rightGaps = shared != null ? shared : SourceRead.Gaps.of(right);
        lefts = new SourceRead(left, leftGaps, new MutableCounters());
        rights = new SourceRead(right, rightGaps, new MutableCounters());
        blocks = commonBlocks(Math.max(1, blockBytes / left.dataType().itemSize()));
    }

    /// An array is compared under one version of its metadata.
    private static ArraySource bound(ArraySource source) {
        return source instanceof ZarrArray ? source.select(Selection.all()) : source;
    }

    private BlockGrid commonBlocks(long room) {
        long[] shape = shape();
        BlockGrid one = SourceChecks.blocksOr(left, FREE_BLOCK_BYTES);
        BlockGrid other = SourceChecks.blocksOr(right, FREE_BLOCK_BYTES);
        long[] block = new long[shape.length];
        long[] least = new long[shape.length];
        long[] offset = new long[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            BlockGrid wider = one.shape()[axis] >= other.shape()[axis] ? one : other;
            block[axis] = Math.min(shape[axis], wider.shape()[axis]);
            least[axis] = Math.min(one.shape()[axis], other.shape()[axis]);
            offset[axis] = block[axis] < shape[axis] ? wider.offset()[axis] : 0;
        }
        if (left.isSequential() || right.isSequential()) {
            long[] runs = Shapes.slab(
                    shape, Math.min(room, LONE_PULL_BYTES / dataType().itemSize() + 1));
            return BlockGrid.fromOrigin(Arrays.equals(one.shape(), other.shape()) && fits(block, room) ? block : runs);
        }
        long wanted =
                isSequential() ? Math.min(room, LONE_PULL_BYTES / dataType().itemSize()) : 0;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            while (block[axis] < shape[axis] && fits(block, wanted / 2)) {
                block[axis] = Math.min(shape[axis], 2 * block[axis]);
            }
        }
        while (!fits(block, room)) {
            // Halving an edge has one side's blocks decoded twice. Taking turns keeps both factors small.
            int axis = IntStream.range(0, shape.length)
                    .filter(each -> block[each] > 1)
                    .boxed()
                    .max(Comparator.comparingDouble(each -> (double) block[each] / least[each]))
                    .orElseThrow();
            block[axis] = Math.ceilDiv(block[axis], 2);
        }
        Arrays.setAll(offset, axis -> offset[axis] % block[axis]);
        return new BlockGrid(block, offset);
    }

    private static boolean fits(long[] block, long elements) {
        return Shapes.cappedSize(block) <= elements;
    }

    /// The first difference in one of this source's blocks, or null.
    @Nullable
    Difference firstIn(Block block) {
        Region region = block.region();
        if (block.isAbsent()) {
            View fill = Objects.requireNonNull(rightGaps).fill();
            return Fill.isAll(fill, (View) block.fillValue())
                    ? null
                    : new Difference(
                            Json.listOf(region.start()), block.fillValue().get(), fill.get());
        }
        NdArray one = block.values();
        try (Scratch scratch = Scratch.take(((View) one).byteSize())) {
            View other = View.over(dataType(), scratch.segment(), region.shape());
            rights.readInto(region, other);
            long position = mismatch(one.reshape(one.size()), other.reshape(one.size()));
            if (position < 0) {
                return null;
            }
            long[] index = Shapes.unravel(position, region.shape());
            return new Difference(Json.listOf(Shapes.plus(index, region.start())), one.get(index), other.get(index));
        }
    }

    private static long mismatch(NdArray one, NdArray other) {
        if (!one.dataType().isVariableLength()) {
            return Math.floorDiv(
                    one.segment().mismatch(other.segment()), one.dataType().itemSize());
        }
        for (long i = 0; i < one.size(); i++) {
            if (!Arrays.equals(one.getBytes(i), other.getBytes(i))) {
                return i;
            }
        }
        return -1;
    }

    @Override
    public DataType dataType() {
        return left.dataType();
    }

    @Override
    public long[] shape() {
        return left.shape();
    }

    @Override
    public void readInto(Region region, NdArray out) {
        lefts.readInto(region, (View) out);
    }

    @Override
    public long[] blockShape() {
        return blocks.shape();
    }

    @Override
    public long[] blockOffset() {
        return blocks.offset();
    }

    /// Only stored arrays and their views are known to bear several threads.
    @Override
    public boolean isSequential() {
        return !isStored(left) || !isStored(right);
    }

    private static boolean isStored(ArraySource source) {
        return source instanceof ZarrArray
                || (!source.inputSources().isEmpty()
                        && source.inputSources().stream().allMatch(Comparison::isStored));
    }

    @Override
    public @Nullable NdArray fillValue() {
        return leftGaps == null || rightGaps == null ? null : leftGaps.fill();
    }

    /// Whole blocks, so that each is pulled in one piece.
    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        if (leftGaps == null || rightGaps == null) {
            return Stream.of(region);
        }
        Grid grid = blocks.grid();
        return Stream.concat(leftGaps.data().within(region).stream(), rightGaps.data().within(region).stream())
                .map(grid::cover)
                .map(cells -> Regions.hull(grid.region(cells.first()), grid.region(cells.last()))
                        .intersect(region));
    }

    @Override
    public List<ArraySource> inputSources() {
        return List.of(left, right);
    }
}
