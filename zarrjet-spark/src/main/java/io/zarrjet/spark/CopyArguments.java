package io.zarrjet.spark;

import io.zarrjet.cli.syntax.Arguments;
import io.zarrjet.cli.syntax.CopyFlags;
import io.zarrjet.cli.syntax.NumberParsers;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.PyramidFlags;
import io.zarrjet.cli.syntax.SourceFlags;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.store.StoreOptions;
import java.util.List;

/// The command line of [CopyCommand]: the options of `zarrjet copy` or `zarrjet pyramid`, and two more.
///
/// @param slots how many tasks a dry run takes the cluster to run at once
record CopyArguments(
        SourceRecipe source, String destination, CopyOptions options, boolean dryRun, int slots, Arguments given) {
    private static final Option<Integer> SLOTS =
            Option.of("--slots", "N", "For --dry-run: the tasks that the cluster runs at once.", NumberParsers::count);

    private static final String PYRAMID_NAME = "--pyramid";
    private static final Option<Boolean> PYRAMID =
            Option.flag(PYRAMID_NAME, "Write an OME-Zarr image, with the options of zarrjet pyramid.");

    private static Syntax syntax(List<String> words) {
        Syntax syntax = words.contains(PYRAMID_NAME)
                ? PyramidFlags.addTo(new Syntax("Writes an OME-Zarr image with all its resolutions on a cluster."))
                : CopyFlags.addTo(
                        new Syntax("Copies an array or a hierarchy on a cluster. What is not named is kept."));
        return syntax.paragraph(
                        "The limit of --max-memory holds for each task, off the heap. --spill names a folder or URL"
                                + " that all executors share. --dry-run starts no executor.")
                .paragraph("Settings for S3, GCS and Azure come from the environment, or from --conf"
                        + " spark.datasource.zarr.s3.endpoint=URL and the like.")
                .operand(
                        "SOURCE...",
                        "An array or a group, or several to join. The options for requests apply here alone.")
                .operand("DESTINATION", "A shared folder or a URL.")
                .options(SLOTS, PYRAMID)
                .example("spark-submit zarrjet-spark-all.jar s3://b/hourly.zarr s3://b/series.zarr"
                        + " --chunks time=8760,lat=8,lon=8");
    }

    static String help(List<String> words) {
        return syntax(words).help("spark-submit [SPARK OPTIONS] zarrjet-spark-all.jar");
    }

    /// Throws [IllegalArgumentException] for misuse.
    static CopyArguments parse(List<String> words, StoreOptions configured) {
        Arguments arguments = Arguments.parse(syntax(words), words.toArray(String[]::new));
        List<String> operands = arguments.operands();
        if (operands.size() < 2) {
            throw new IllegalArgumentException("needs a SOURCE and a DESTINATION, but got " + operands.size());
        }
        CopyOptions options = arguments.has(PYRAMID)
                ? PyramidFlags.options(arguments, configured)
                : CopyFlags.options(arguments, configured);
        return new CopyArguments(
                SourceFlags.recipe(arguments, operands.subList(0, operands.size() - 1), options.sourceStore()),
                operands.getLast(),
                options,
                arguments.has(CopyFlags.DRY_RUN),
                arguments.has(SLOTS) ? arguments.require(SLOTS) : 1,
                arguments);
    }
}
