package io.zarrjet.cli.syntax;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.dataset.SourceSteps;
import io.zarrjet.nd.DataType;
import io.zarrjet.store.StoreOptions;
import java.util.List;

/// The options that change what a source is, on one machine and on Spark. Each adds a step to the recipe, in a fixed
/// order: variables, join, coordinates, physical values, type.
public final class SourceFlags {
    private static final List<DataType> NUMBERS = List.of(
            DataType.BOOL,
            DataType.INT8,
            DataType.INT16,
            DataType.INT32,
            DataType.INT64,
            DataType.UINT8,
            DataType.UINT16,
            DataType.UINT32,
            DataType.UINT64,
            DataType.FLOAT16,
            DataType.BFLOAT16,
            DataType.FLOAT32,
            DataType.FLOAT64,
            DataType.COMPLEX64,
            DataType.COMPLEX128);

    private static final Option<DataType> DTYPE = Option.of(
            "--dtype",
            "TYPE",
            "Cast the data, such as to float32. A value that does not fit is an error.",
            SourceFlags::type);
    private static final Option<Boolean> CLIP =
            Option.flag("--clip", "With --dtype: a value that does not fit becomes the nearest that does.");

    private SourceFlags() {}

    static Syntax addTo(Syntax syntax) {
        return syntax.options(JoinFlags.CONCAT, SharedOptions.VARS, DTYPE, CLIP);
    }

    private static DataType type(String name) {
        for (DataType type : NUMBERS) {
            if (type.toString().equalsIgnoreCase(name)) {
                return type;
            }
        }
        throw new IllegalArgumentException("the types are " + NUMBERS.toString().replaceAll("[\\[\\]]", ""));
    }

    /// The source that a copy's arguments describe. Sources to be joined are opened and checked now.
    public static SourceRecipe recipe(Arguments arguments, List<String> sources, StoreOptions store) {
        if (arguments.has(CLIP) && !arguments.has(DTYPE)) {
            throw new IllegalArgumentException("--clip needs --dtype, as in --dtype uint8 --clip");
        }
        SourceRecipe recipe = selected(
                arguments,
                JoinFlags.joined(
                        arguments,
                        sources,
                        source -> variablesOf(arguments, source),
                        ZarrOptions.readOnly().withStore(store)));
        if (arguments.has(SharedOptions.DECODE)) {
            recipe = recipe.then(SourceSteps.decoding());
        }
        if (arguments.has(DTYPE)) {
            DataType type = arguments.require(DTYPE);
            return recipe.then(arguments.has(CLIP) ? SourceSteps.castingClipped(type) : SourceSteps.casting(type));
        }
        return recipe;
    }

    /// What `--vars` and `--sel` take of one location.
    public static SourceRecipe partOf(Arguments arguments, String location) {
        return selected(arguments, variablesOf(arguments, location));
    }

    private static SourceRecipe variablesOf(Arguments arguments, String location) {
        SourceRecipe whole = SourceRecipe.of(location);
        return arguments.has(SharedOptions.VARS)
                ? whole.then(SourceSteps.keeping(arguments.items(SharedOptions.VARS)))
                : whole;
    }

    private static SourceRecipe selected(Arguments arguments, SourceRecipe recipe) {
        return arguments.has(SharedOptions.SEL)
                ? recipe.then(SourceSteps.selecting(String.join(",", arguments.all(SharedOptions.SEL))))
                : recipe;
    }
}
