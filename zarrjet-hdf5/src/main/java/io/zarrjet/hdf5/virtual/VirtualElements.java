package io.zarrjet.hdf5.virtual;

import io.zarrjet.hdf5.structure.AddressSpace;
import io.zarrjet.hdf5.structure.FieldReader;
import io.zarrjet.hdf5.structure.GlobalHeap;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The elements of a virtual dataset. What no mapping covers is the fill value, and where they overlap, the later
/// wins.
///
/// A source is opened when a read first meets it. One that is missing is an error, where HDF5 would give fill
/// values.
public final class VirtualElements {
    /// How version 1 of the list avoids repeating names.
    private static final int SHARES_FILE = 1;

    private static final int SHARES_DATASET = 2;
    private static final int OWN_FILE = 4;

    /// Overlaps multiply from level to level, so that a small file could take for ever.
    private static final int MAX_REPEATS = 256;

    /// How many times over the virtual datasets above the one that is being read take their elements.
    private static final ScopedValue<Double> REPEATS = ScopedValue.newInstance();

    private final NdArray fill;
    private final BiFunction<String, String, ArraySource> opener;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<List<String>, ArraySource> sources = new HashMap<>();

    private record Entry(String file, String dataset, Hyperslab from, List<AxisIntervals> to) {
        /// How many of a region's elements this maps.
        long sizeIn(Region region) {
            return IntStream.range(0, to.size())
                    .mapToLong(axis ->
                            to.get(axis).before(region.end(axis)) - to.get(axis).before(region.start(axis)))
                    .reduce(1, (a, b) -> a * b);
        }
    }

    /// @param opener opens a dataset by the name of its file, which is `.` for this one, and its path there
    public VirtualElements(
            AddressSpace space,
            FieldReader heapId,
            long[] shape,
            NdArray fill,
            BiFunction<String, String, ArraySource> opener) {
        this.fill = fill;
        this.opener = opener;
        if (heapId.copy().address() == FieldReader.UNDEFINED) {
            return;
        }
        FieldReader in = new GlobalHeap(space).get(heapId);
        int version = in.u8();
        if (version > 1) {
            throw AddressSpace.unsupported("a virtual dataset of version " + version);
        }
        List<String> files = new ArrayList<>();
        List<String> datasets = new ArrayList<>();
        for (long left = in.length(); left > 0; left--) {
            int flags = version == 0 ? 0 : in.u8();
            files.add((flags & OWN_FILE) != 0 ? "." : name(in, (flags & SHARES_FILE) != 0, files));
            datasets.add(name(in, (flags & SHARES_DATASET) != 0, datasets));
            Hyperslab from = Hyperslab.parse(in);
            Hyperslab to = Hyperslab.parse(in);
            if (from != null && to != null) {
                // A name is a pattern, in which a percent sign is doubled.
                entries.add(new Entry(
                        files.getLast().replace("%%", "%"), datasets.getLast().replace("%%", "%"), from, to.in(shape)));
            }
        }
    }

    private static String name(FieldReader in, boolean shared, List<String> earlier) {
        if (!shared) {
            return in.name(1);
        }
        long mapping = in.length();
        if (mapping < 0 || mapping >= earlier.size()) {
            throw new CorruptDataException(
                    "a virtual dataset takes a name from its mapping " + mapping + ", which is no earlier one");
        }
        return earlier.get((int) mapping);
    }

    private synchronized SourceMapping bind(Entry entry) {
        ArraySource source = sources.computeIfAbsent(
                List.of(entry.file, entry.dataset), _ -> opener.apply(entry.file, entry.dataset));
        if (!source.dataType().equals(fill.dataType())) {
            throw AddressSpace.unsupported("a virtual dataset of " + fill.dataType() + " with the source \""
                    + entry.dataset + "\" of " + source.dataType());
        }
        return new SourceMapping(source, entry.from.in(source.shape()), entry.to);
    }

    /// Opens every source, and throws if one cannot be used.
    public void checkSources() {
        entries.forEach(this::bind);
    }

    /// That of the first source.
    public long @Nullable [] blockShape() {
        return entries.isEmpty() ? null : bind(entries.getFirst()).blockShape();
    }

    /// The box around each mapping, as far as it lies in a region.
    public Stream<Region> dataRegionsIn(Region region) {
        return entries.stream().filter(entry -> entry.sizeIn(region) > 0).map(entry -> {
            long[] start = entry.to.stream().mapToLong(axis -> axis.position(0)).toArray();
            long[] extents = entry.to.stream()
                    .mapToLong(axis -> axis.position(axis.count() - 1) + 1 - axis.position(0))
                    .toArray();
            return Region.of(start, extents).intersect(region);
        });
    }

    public void read(Region region, NdArray out) {
        double above = REPEATS.orElse(1.0);
        if (above > MAX_REPEATS) {
            throw AddressSpace.unsupported(
                    "nesting virtual datasets whose mappings overlap more than " + MAX_REPEATS + " times over");
        }
        Deque<Entry> shown = new ArrayDeque<>();
        double mapped = 0;
        boolean covered = false;
        // A mapping that covers the region hides all before it.
        for (int i = entries.size() - 1; i >= 0 && !covered; i--) {
            long size = entries.get(i).sizeIn(region);
            if (size > 0) {
                shown.addFirst(entries.get(i));
                mapped += (double) size;
                covered = size == region.size();
            }
        }
        if (!covered) {
            out.copyFrom(fill);
        }
        ScopedValue.where(REPEATS, above * Math.max(1, mapped / Math.max(1, region.size())))
                .run(() -> shown.forEach(entry -> bind(entry).read(region, out)));
    }
}
