package io.zarrjet.cli.syntax;

import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.PyramidOptions;
import io.zarrjet.nd.Downsampling;
import io.zarrjet.store.StoreOptions;
import java.util.Locale;
import java.util.stream.Stream;

/// The options of a pyramid, on one machine and on Spark.
public final class PyramidFlags {
    private static final Option<Integer> LEVELS = Option.of(
            "--levels",
            "N",
            "How many, with the full one. By default, until one is about a chunk.",
            NumberParsers::count);
    private static final Option<long[]> FACTORS = Option.of(
            "--factors",
            "Z,Y,X",
            "From each level to the next, in the source's order. By default 2, once an axis's pixels are the smallest.",
            NumberParsers::integers);
    private static final Option<double[]> SCALE = Option.of(
            "--scale",
            "Z,Y,X",
            "The size of a pixel, in the source's order.",
            text -> Stream.of(text.split(",", -1))
                    .mapToDouble(NumberParsers::real)
                    .toArray());
    private static final Option<String> UNIT =
            Option.text("--unit", "UNIT", "The scale's unit, such as micrometer or nm.");
    private static final Option<String> AXES =
            Option.text("--axes", "LETTERS", "The source's axes, such as zcyx. The samples of a pixel are s.");
    private static final Option<String> METHOD = Option.choice(
            "--method",
            "How pixels are joined. The default is mean, and for labels mode.",
            "mean",
            "mode",
            "max",
            "nearest");
    private static final Option<String> LABELS =
            Option.text("--labels", "NAME", "Add SOURCE as a label image to the image at DESTINATION.");

    private PyramidFlags() {}

    public static Syntax addTo(Syntax syntax) {
        return CopyFlags.addSharedTo(syntax.options(LEVELS, FACTORS, SCALE, UNIT, AXES, METHOD, LABELS))
                .writes();
    }

    /// As [CopyFlags#options].
    public static CopyOptions options(Arguments arguments, StoreOptions configured) {
        PyramidOptions pyramid = PyramidOptions.defaults();
        pyramid = arguments.has(LEVELS) ? pyramid.withLevels(arguments.require(LEVELS)) : pyramid;
        pyramid = arguments.has(FACTORS) ? pyramid.withFactors(arguments.require(FACTORS)) : pyramid;
        pyramid = arguments.has(SCALE) ? pyramid.withScale(arguments.require(SCALE)) : pyramid;
        pyramid = arguments.has(UNIT) ? pyramid.withUnit(arguments.require(UNIT)) : pyramid;
        pyramid = arguments.has(AXES) ? pyramid.withAxes(arguments.require(AXES)) : pyramid;
        pyramid = arguments.has(LABELS) ? pyramid.withLabels(arguments.require(LABELS)) : pyramid;
        if (arguments.has(METHOD)) {
            pyramid = pyramid.withMethod(
                    Downsampling.valueOf(arguments.require(METHOD).toUpperCase(Locale.ROOT)));
        }
        return CopyFlags.options(arguments, configured).withPyramid(pyramid);
    }
}
