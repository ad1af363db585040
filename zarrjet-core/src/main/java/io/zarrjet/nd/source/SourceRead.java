package io.zarrjet.nd.source;

import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.Fill;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Pulls regions of a lazy source into contiguous memory, and gives its gaps a fill value without pulling them.
public final class SourceRead {
    private final ArraySource source;
    private final @Nullable Gaps gaps;
    private final MutableCounters counters;
    private final LongFunction<? extends Room> rooms;

    /// @param data what is no gap
    /// @param strict whether the source must not be pulled in a gap, also where that would save calls
    public record Gaps(RegionLookup data, View fill, boolean strict) {
        /// What a source tells about itself, or null if all of it is to be pulled. This may list a store.
        public static @Nullable Gaps of(ArraySource source) {
            View fill = SourceChecks.fillOf(source);
            return fill == null ? null : of(source, Region.ofShape(source.shape()), fill);
        }

        /// The same for pulls inside some bounds.
        ///
        /// @param otherwise stands in the gaps of a source that lists its regions but has no fill value
        public static @Nullable Gaps of(ArraySource source, Region bounds, View otherwise) {
            Region whole = Region.ofShape(source.shape());
            View fill = SourceChecks.fillOf(source);
            List<Region> given = source.dataRegions();
            if (given != null) {
                return new Gaps(new RegionLookup(given, whole), fill != null ? fill : otherwise, true);
            } else if (fill == null) {
                return null;
            }
            try (Stream<Region> found = source.dataRegionsIn(bounds)) {
                return new Gaps(new RegionLookup(found.toList(), whole), fill, false);
            }
        }
    }

    /// A source of the library's own, which is sure to write all of its output and read none of it.
    public interface Trusted {}

    /// Scratch for elements.
    public interface Room extends AutoCloseable {
        /// Contiguous elements from a byte on.
        View view(long offset, long[] shape);

        @Override
        void close();
    }

    private record PlainRoom(DataType type, Scratch scratch) implements Room {
        @Override
        public View view(long offset, long[] shape) {
            return View.over(type, scratch.segment().asSlice(offset), shape);
        }

        @Override
        public void close() {
            scratch.close();
        }
    }

    /// The content of variable-length elements passes through the heap.
    public SourceRead(ArraySource source, @Nullable Gaps gaps, MutableCounters counters) {
        this(source, gaps, counters, bytes -> new PlainRoom(source.dataType(), Scratch.take(bytes, counters)));
    }

    /// @param rooms gives scratch of a size in bytes
    public SourceRead(
            ArraySource source, @Nullable Gaps gaps, MutableCounters counters, LongFunction<? extends Room> rooms) {
        this.source = source;
        this.gaps = gaps;
        this.counters = counters;
        this.rooms = rooms;
    }

    /// Returns `out`, or if the region holds no data, the fill value, broadcast.
    public View pull(Region region, View out) {
        return pull(region, out, false);
    }

    /// As [#pull], but no element is pulled twice, though regions that were found on demand may overlap.
    public View pullOnce(Region region, View out) {
        return pull(region, out, true);
    }

    private View pull(Region region, View out, boolean once) {
        if (gaps == null) {
            return pullAll(region, out);
        }
        List<Region> data = gaps.data().within(region);
        List<Region> parts = gaps.strict() ? data : joined(data, once);
        if (parts.isEmpty()) {
            return gaps.fill().broadcastTo(out.extents());
        }
        if (parts.getFirst().equals(region)) {
            return pullAll(region, out);
        }
        Fill.with(gaps.fill(), out);
        for (Region part : parts) {
            pullPart(part, out.box(part.relativeTo(region)));
        }
        return out;
    }

    /// One pull runs in parallel and merges its requests, which makes up for some gaps between the parts.
    private List<Region> joined(List<Region> parts, boolean always) {
        Region hull = parts.stream().reduce(Regions::hull).orElse(null);
        long size = parts.stream().mapToLong(Region::size).sum();
        return hull != null && (always || hull.size() / Math.max(2, source.concurrency()) < size)
                ? List.of(hull)
                : parts;
    }

    /// As [#pull], but the values are always in `out`.
    public void readInto(Region region, View out) {
        read(new Box(region.start(), out), new long[region.rank()]);
    }

    /// Pulls the bounds of a piece, and passes its elements on.
    ///
    /// @param origin the index in the source from which the piece counts
    public void read(Piece piece, long[] origin) {
        Region bounds = piece.bounds();
        Region region = bounds.shifted(origin);
        if (gaps != null && gaps.data().within(region).isEmpty()) {
            piece.fill(gaps.fill());
        } else if (piece instanceof Box box && box.view().isContiguous()) {
            pull(region, box.view());
        } else {
            try (Room room = roomFor(region)) {
                View values = room.view(0, region.shape());
                piece.receive(pull(region, values), bounds.start());
                counters.countCopy(piece.size() * source.dataType().itemSize());
            }
        }
    }

    private void pullPart(Region part, View place) {
        if (place.isContiguous()) {
            pullAll(part, place);
            return;
        }
        try (Room room = roomFor(part)) {
            View values = room.view(0, part.shape()).as(place.dataType());
            Copy.between(pullAll(part, values), place);
            counters.countCopy(values.byteSize());
        }
    }

    private View pullAll(Region region, View out) {
        if (!(source instanceof Trusted)) {
            // Scratch holds other arrays' data, which a source must not see, nor leave in place.
            out.memory().asSlice(out.offset(), out.byteSize()).fill((byte) 0);
        }
        source.readInto(region, out.as(source.dataType()));
        return out;
    }

    private Room roomFor(Region region) {
        return rooms.apply(Shapes.byteSize(region.shape(), source.dataType().itemSize()));
    }
}
