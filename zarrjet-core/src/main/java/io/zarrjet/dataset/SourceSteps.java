package io.zarrjet.dataset;

import io.zarrjet.copy.Derivation;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.format.metadata.TypesV3;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.strided.NumberCast;
import java.util.List;
import java.util.Objects;

/// Steps for a [SourceRecipe] that do what the options `--vars`, `--sel`, `--decode` and `--dtype` of a copy do.
///
/// ```java
/// SourceRecipe wind = SourceRecipe.of("era.nc")
///         .then(SourceSteps.keeping(List.of("u10", "v10")))
///         .then(SourceSteps.casting(DataType.FLOAT32));
/// ```
public final class SourceSteps {
    private SourceSteps() {}

    /// Keeps only some members of a group, with their coordinates, and all that they name in `coordinates`,
    /// `bounds`, `climatology`, `grid_mapping`, `cell_measures`, `formula_terms` and `ancillary_variables`.
    ///
    /// @param paths of arrays, or of groups to keep whole
    /// @throws IllegalArgumentException if there are none, or one is empty
    public static SourceRecipe.Step keeping(List<String> paths) {
        List<String> chosen = List.copyOf(paths);
        if (chosen.isEmpty() || chosen.contains("")) {
            throw new IllegalArgumentException("name each variable to keep, as in t2m,u10");
        }
        return (source, _) -> Derivation.of(VariableChoice.of(source, chosen), "--vars " + String.join(",", chosen));
    }

    /// Selects by coordinate, as [Variable#select(String)] does, from an array or from all arrays of a tree.
    /// The coordinate of an axis that is dropped keeps its one label.
    ///
    /// @throws IllegalArgumentException if the text is no list of `NAME=VALUE`
    public static SourceRecipe.Step selecting(String labels) {
        var _ = LabelTerm.parse(labels);
        return (source, options) -> TreeSelection.apply(source, options, labels);
    }

    /// Gives all arrays their physical values, as [Variable#decoded] does. Times stay as they are, since
    /// no real number holds them better.
    public static SourceRecipe.Step decoding() {
        return (source, _) -> Derivation.of(TreeDecoding.apply(source.root(), source.location()), "--decode");
    }

    /// Casts stored numbers as [io.zarrjet.nd.SourceViews#cast] does, and the marks of missing values with them. It
    /// applies to an array, or to all numeric arrays of a group but booleans, times, coordinates and their bounds.
    ///
    /// @throws IllegalArgumentException if the type is no number
    public static SourceRecipe.Step casting(DataType type) {
        return casting(type, false);
    }

    /// As [#casting(DataType)], but a value that does not fit becomes the nearest that does.
    public static SourceRecipe.Step castingClipped(DataType type) {
        return casting(type, true);
    }

    private static SourceRecipe.Step casting(DataType type, boolean clip) {
        if (!NumberCast.isNumber(type)) {
            throw new IllegalArgumentException("cannot cast to " + type + "; choose a number, such as float32");
        }
        String name = type.toString();
        return (source, _) -> new TreeCast(Objects.requireNonNull(TypesV3.simple(name)), clip).apply(source);
    }
}
