package io.zarrjet.join;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.join.lists.SourceLists;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.Keys;
import java.io.File;
import java.util.List;

/// Datasets that follow each other along a dimension, such as monthly files, as one. Immutable.
///
/// ```java
/// SourceRecipe year = Concatenation.of("2020-*.nc", "time").recipe();
/// try (ZarrCopy copy = ZarrCopy.open(year, "2020.zarr", CopyOptions.defaults())) {
///     copy.run();
/// }
/// ```
///
/// Stored numbers are joined only where they mean the same. A variable whose packing or type differs between the
/// parts is unpacked, and times move to the epoch of the earliest part. That part also gives the attributes, and
/// the variables that lack the dimension.
public final class Concatenation {
    private final JoinPlan plan;

    private Concatenation(JoinPlan plan) {
        this.plan = plan;
    }

    /// As [#of(List, String, ZarrOptions)] with the default options, for what a pattern or a list stands for: see
    /// [#expand].
    public static Concatenation of(String files, String dimension) {
        ZarrOptions options = ZarrOptions.readOnly();
        return of(
                SourceLists.expand(files, options.store()).stream()
                        .map(SourceRecipe::of)
                        .toList(),
                dimension,
                options);
    }

    /// Opens each part once, a few at a time, checks it, and orders the parts by the dimension's coordinate. It
    /// reads that, and the variables without the dimension. Without a coordinate, or with one of text, the order
    /// stays as given.
    ///
    /// @throws IllegalArgumentException if there are no parts, or the first has no such dimension
    /// @throws io.zarrjet.io.ZarrException naming two parts, if they overlap; differ in their variables, grids,
    ///     units or calendars; or differ in the values of a variable without the dimension
    public static Concatenation of(List<SourceRecipe> parts, String dimension, ZarrOptions options) {
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("there is nothing to concatenate");
        }
        return new Concatenation(
                PartSurvey.run(parts.stream().map(Concatenation::absolute).toList(), dimension, options));
    }

    /// Other processes have other working folders.
    private static SourceRecipe absolute(SourceRecipe part) {
        int version = part.location().indexOf(Keys.ICECHUNK);
        String location = version < 0 ? part.location() : part.location().substring(0, version);
        // Not a Path, which on Windows cannot hold every name inside a file.
        return location.isEmpty() || location.contains(":/")
                ? part
                : part.withLocation(
                        new File(location).getAbsolutePath() + part.location().substring(location.length()));
    }

    /// Replaces patterns and lists by the locations that they stand for.
    ///
    /// - A pattern has `*`, `?`, `[a-z]` or `{a,b}` in its names, or `**` for any folders. It is a path, or the URL
    ///   of a store that can list. Matches are sorted, and hidden files are none.
    /// - `@list.txt` stands for the locations in a local file, one in each line. Blank lines and those that start
    ///   with `#` are skipped. Relative paths start at the working folder.
    /// - Anything else, and any path that exists, stands for itself.
    ///
    /// @throws io.zarrjet.io.ZarrException if a pattern matches nothing, or a list is empty or cannot be read
    public static List<String> expand(List<String> locations, StoreOptions options) {
        return locations.stream()
                .flatMap(location -> SourceLists.expand(location, options).stream())
                .toList();
    }

    /// The joined dataset, to open or to copy. It keeps at most 16 idle parts open, and opens each only to read it.
    public SourceRecipe recipe() {
        return plan.pieces().getFirst().recipe().then(plan);
    }

    /// The parts in their order, with absolute paths, and on the snapshots that were checked. Those without a step
    /// are left out, unless all are such.
    public List<SourceRecipe> parts() {
        return plan.pieces().stream().map(JoinPlan.Piece::recipe).toList();
    }

    /// The number of steps in each of the [#parts].
    public List<Long> lengths() {
        return plan.pieces().stream().map(JoinPlan.Piece::length).toList();
    }

    /// The paths of the variables whose stored numbers cannot be joined as they are.
    public List<String> converted() {
        return List.copyOf(plan.conversions().keySet());
    }

    /// Sentences for people about gaps, conversions, attributes that differ, and side files that are left out. A
    /// copy of the [#recipe] has them too.
    public List<String> warnings() {
        return List.copyOf(plan.warnings());
    }
}
