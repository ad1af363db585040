package io.zarrjet.join;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.dataset.Dataset;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.SourceViews;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Small datasets of daily steps, in which `t2m` is 270 plus the day of 2020 at the first latitude, and missing at
/// the second.
final class Months {
    static final ZarrOptions WRITE = ZarrOptions.readWrite().withSync(false);
    static final CopyOptions COPY = CopyOptions.defaults().withStore(WRITE.store());

    private Months() {}

    /// @param own whether it has an epoch and a packing of its own
    static ZarrGroup write(Path path, int from, int days, boolean own, int format) {
        ZarrGroup group = Zarr.createGroup(path, WRITE.withZarrFormat(format));
        int epoch = own ? from : 0;
        int offset = own ? from : 0;
        int[] times = IntStream.range(from, from + days).map(day -> day - epoch).toArray();
        int[] bounds =
                IntStream.of(times).flatMap(day -> IntStream.of(day, day + 1)).toArray();
        int[] packed = IntStream.range(from, from + days)
                .flatMap(day -> IntStream.of(4 * (day - offset), -9999))
                .toArray();
        String units = "days since " + LocalDate.of(2020, 1, 1).plusDays(epoch);
        add(group, "time", NdArray.of(times, days), Map.of("units", units, "bounds", "edges"), "time");
        add(group, "edges", NdArray.of(bounds, days, 2), Map.of(), "time", "side");
        add(group, "lat", NdArray.of(new double[] {10, 20}, 2), Map.of(), "lat");
        Zarr.newArray(DataType.INT16, days, 2)
                .chunks(3, 2)
                .fillValue(-9999)
                .dimensionNames("time", "lat")
                .attributes(
                        Map.of("units", "K", "scale_factor", 0.25, "add_offset", 270.0 + offset, "_FillValue", -9999))
                .create(group, "t2m")
                .write(SourceViews.cast(NdArray.of(packed, days, 2), DataType.INT16));
        return group;
    }

    static void add(ZarrGroup group, String name, NdArray values, Map<String, ?> attributes, String... dimensions) {
        var builder = Zarr.newArrayLike(values).attributes(attributes).dimensionNames(dimensions);
        (group.zarrFormat() == 2 ? builder.fillValue(null) : builder)
                .create(group, name)
                .write(values);
    }

    static Concatenation join(Path... parts) {
        return Concatenation.of(
                Stream.of(parts).map(path -> SourceRecipe.of(path.toString())).toList(),
                "time",
                ZarrOptions.readOnly());
    }

    static List<String> copy(SourceRecipe recipe, Path to) {
        try (ZarrCopy copy = ZarrCopy.open(recipe, to.toString(), COPY)) {
            copy.run();
            return copy.warnings();
        }
    }

    /// A line for each step: its date, its upper bound, and its temperatures.
    static List<String> read(Path path, ZarrOptions options, int days) {
        try (Dataset dataset = Dataset.open(path.toString(), options)) {
            Variable time = dataset.variable("time");
            Variable edges = dataset.variable("edges");
            NdArray times = first(time, days);
            NdArray bounds = first(edges, days);
            NdArray t2m = first(dataset.variable("t2m").decoded(), days);
            return IntStream.range(0, days)
                    .mapToObj(day -> time.date(times, day) + " " + edges.date(bounds, day, 1) + " "
                            + t2m.getDouble(day, 0) + " " + t2m.getDouble(day, 1))
                    .toList();
        }
    }

    private static NdArray first(Variable variable, int days) {
        return NdArray.read(variable.values(), ":" + days);
    }

    static List<String> expected(int days) {
        LocalDate start = LocalDate.of(2020, 1, 1);
        return IntStream.range(0, days)
                .mapToObj(day -> start.plusDays(day) + "T00:00:00 " + start.plusDays(day + 1L) + "T00:00:00 "
                        + (270.0 + day) + " NaN")
                .toList();
    }

    /// Gives a dataset of one step the variable `town`, which is as wide as its text.
    static void addText(Path path, String text) {
        try (ZarrGroup group = Zarr.openGroup(path, WRITE)) {
            NdArray town = NdArray.allocate(DataType.fixedString(text.length()), 1);
            town.set(text, 0);
            add(group, "town", town, Map.of(), "time");
        }
    }
}
