package io.zarrjet.cli.syntax;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.copy.Sources;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.join.Concatenation;
import io.zarrjet.store.StoreOptions;
import java.io.File;
import java.util.List;
import java.util.function.Function;

/// The options that join several sources.
public final class JoinFlags {
    public static final Option<String> CONCAT = Option.text(
            "--concat",
            "DIMENSION",
            "Join the sources in the order of this coordinate. Each may be a quoted pattern or @list.txt.");

    /// Only one machine appends, so [CopyFlags#addTo] leaves this out.
    public static final Option<String> APPEND_DIM = Option.text(
            "--append-dim", "DIMENSION", "Add the sources' steps to the end of the dataset at the destination.");

    private JoinFlags() {}

    /// The sources as one.
    ///
    /// @param part what to take of each
    static SourceRecipe joined(
            Arguments arguments, List<String> sources, Function<String, SourceRecipe> part, ZarrOptions options) {
        if (!arguments.has(CONCAT) && !arguments.has(APPEND_DIM)) {
            if (sources.size() > 1) {
                throw new IllegalArgumentException(
                        "several sources need a dimension to be joined along, as in --concat time");
            }
            return part.apply(sources.getFirst());
        }
        List<SourceRecipe> parts = Concatenation.expand(sources, options.store()).stream()
                .map(part)
                .toList();
        return parts.size() == 1 && !arguments.has(CONCAT)
                ? parts.getFirst()
                : Concatenation.of(parts, arguments.require(arguments.has(CONCAT) ? CONCAT : APPEND_DIM), options)
                        .recipe();
    }

    /// What to report when a source was not found. A local pattern or list that no format takes for one source, as
    /// TIFF takes a stack of planes, was meant to be joined.
    public static RuntimeException explain(NodeNotFoundException failure, Arguments arguments) {
        if (arguments.has(CONCAT) || arguments.has(APPEND_DIM)) {
            return failure;
        }
        for (String source : arguments.operands()) {
            boolean failed = String.valueOf(failure.location()).endsWith(new File(source).getName());
            if (failed && !source.contains(":/") && standsForOthers(source)) {
                return new IllegalArgumentException(
                        source + ": the files of a pattern or a list need a dimension to be joined along, as in"
                                + " \"zarrjet copy FILES joined.zarr --concat time\"",
                        failure);
            }
        }
        return failure;
    }

    private static boolean standsForOthers(String source) {
        try {
            if (Concatenation.expand(List.of(source), StoreOptions.defaults()).equals(List.of(source))) {
                return false;
            }
        } catch (ZarrException | IllegalArgumentException matchesNothing) {
            return false;
        }
        try {
            Sources.open(source).close();
            return false;
        } catch (ZarrException e) {
            return e instanceof NodeNotFoundException;
        }
    }
}
