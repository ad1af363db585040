package io.zarrjet.nd.source;

import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.Numbers;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;

/// What views share when they are pulled: they check the request, and pull their inputs in pieces of bounded size.
public final class ViewPulls {
    /// Enough for a stored array to read a piece on several threads.
    private static final long PIECE_BYTES = 4L << 20;

    private static final MutableCounters UNSEEN = new MutableCounters();

    private ViewPulls() {}

    /// The caller's memory in the view's own type.
    public static View checked(ArraySource view, Region region, NdArray out) {
        long[] shape = view.shape();
        if (region.rank() != shape.length || !Region.ofShape(shape).contains(region)) {
            throw new IndexOutOfBoundsException("[" + region + "] is outside the shape " + Arrays.toString(shape));
        }
        if (!Arrays.equals(region.shape(), out.shape()) || !Numbers.standsFor(out.dataType(), view.dataType())) {
            throw new IllegalArgumentException("cannot read [" + region + "] of " + view.dataType() + " into " + out);
        }
        return (View) out.as(view.dataType());
    }

    /// Cuts a region along whole blocks of a source, in C order, unless it is small.
    ///
    /// @param itemSize the scratch that an element needs
    public static Iterable<Region> pieces(ArraySource source, Region region, long itemSize) {
        long most = Math.max(1, PIECE_BYTES / itemSize);
        if (region.size() <= most) {
            return region.isEmpty() ? List.of() : List.of(region);
        }
        BlockGrid own = SourceChecks.blocksOf(source);
        BlockGrid blocks = own != null ? own : BlockGrid.fromOrigin(Shapes.slab(source.shape(), 1));
        long[] block = blocks.shape();
        long[] counts = new long[block.length];
        long[] inside = new long[block.length];
        long[] before = new long[block.length];
        for (int axis = 0; axis < block.length; axis++) {
            before[axis] = (region.start(axis) + blocks.offset()[axis]) % block[axis];
            counts[axis] = Math.ceilDiv(before[axis] + region.extent(axis), block[axis]);
            inside[axis] = Math.min(block[axis], region.extent(axis));
        }
        long[] piece = Shapes.slab(counts, Math.max(1, most / Shapes.size(inside)));
        Arrays.setAll(piece, axis -> piece[axis] * block[axis]);
        Iterable<Region> cells = new BlockGrid(piece, before)
                .grid()
                .cover(Region.ofShape(region.shape()))
                .clipped();
        return () -> StreamSupport.stream(cells.spliterator(), false)
                .map(cell -> cell.shifted(region.start()))
                .iterator();
    }

    /// Pulls a region into memory of any layout. The source itself sees only contiguous memory.
    public static void pull(ArraySource source, Region region, View out) {
        SourceRead read = new SourceRead(source, null, UNSEEN);
        if (out.isContiguous()) {
            read.readInto(region, out);
            return;
        }
        for (Region piece : pieces(source, region, source.dataType().itemSize())) {
            read.readInto(piece, out.box(piece.relativeTo(region)));
        }
    }

    /// Pulls all of a source into a new array, which is the caller's to close.
    public static View all(ArraySource source) {
        long[] shape = source.shape();
        View all = source instanceof SourceRead.Trusted
                ? View.allocateToOverwrite(source.dataType(), shape)
                : View.allocate(source.dataType(), shape);
        try {
            Region whole = Region.ofShape(shape);
            if (whole.isEmpty()) {
                return all;
            } else if (source.dataRegions() == null) {
                source.readInto(whole, all);
            } else {
                View zero = View.allocate(source.dataType(), new long[0]);
                new SourceRead(source, SourceRead.Gaps.of(source, whole, zero), UNSEEN).readInto(whole, all);
            }
            return all;
        } catch (RuntimeException | Error e) {
            all.close();
            throw e;
        }
    }

    /// Pulls a region into scratch, which lasts as long as `user` runs.
    public static void pulled(ArraySource source, Region region, Consumer<View> user) {
        long[] shape = region.shape();
        try (Scratch scratch =
                Scratch.take(Shapes.byteSize(shape, source.dataType().itemSize()))) {
            View values = View.over(source.dataType(), scratch.segment(), shape);
            pull(source, region, values);
            user.accept(values);
        }
    }

    /// Lets one who can only write contiguous memory fill `out`.
    public static void contiguously(View out, Consumer<View> writer) {
        if (out.isContiguous()) {
            writer.accept(out);
            return;
        }
        try (Scratch scratch = Scratch.take(out.byteSize())) {
            View values = View.over(out.dataType(), scratch.segment(), out.extents());
            writer.accept(values);
            Copy.between(values, out);
        }
    }
}
