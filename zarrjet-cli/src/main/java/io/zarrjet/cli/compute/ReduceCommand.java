package io.zarrjet.cli.compute;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.PackedWarning;
import io.zarrjet.cli.command.SelectionFlags;
import io.zarrjet.cli.output.ArrayPrinter;
import io.zarrjet.cli.output.CoordinateColumns;
import io.zarrjet.cli.output.OutputFile;
import io.zarrjet.cli.output.OutputFormat;
import io.zarrjet.cli.syntax.CopyFlags;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.compute.Aggregation;
import io.zarrjet.compute.DatePart;
import io.zarrjet.compute.Reduce;
import io.zarrjet.compute.Reduced;
import io.zarrjet.dataset.Variable;
import io.zarrjet.npy.Npy;
import io.zarrjet.store.StoreOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;

/// `zarrjet reduce`.
public final class ReduceCommand implements Command {
    private static final Option<String> OP =
            Option.choice("--op", "What to compute. It is required.", "min", "max", "sum", "mean", "std", "count");
    private static final Option<String> OVER = SharedOptions.OVER.describedAs(
            "AXES", "Names or numbers, such as t or y,x or 0. The default is all, or time with --by and --every.");
    private static final Option<String> BY = Option.choice(
            "--by",
            "Reduce together the steps that share this part of their date.",
            "year",
            "month",
            "day",
            "season",
            "dayofyear");
    private static final Option<String> EVERY =
            Option.choice("--every", "Reduce the steps of each period.", "year", "month", "day");
    private static final Option<String> WEIGHTS =
            Option.choice("--weights", "Weight by the cosine of the latitude, for area means.", "coslat");
    private static final Option<String> OUTPUT = OutputFile.OPTION.describedAs(
            "RESULT", "A .npy, .csv, .json or .txt file, or else a Zarr. The default is to print.");
    private static final Option<String> FORMAT = OutputFormat.option("text", "json", "csv", "npy", "zarr");

    @Override
    public Syntax syntax() {
        return CopyFlags.addResultTo(SelectionFlags.addTo(
                        new Syntax("Compute a minimum, maximum, sum, mean, deviation or count along axes.")
                                .options(OP, OVER, BY, EVERY, WEIGHTS, FORMAT, OUTPUT)))
                .paragraph("NaN is missing. Text, CSV and Zarr keep the coordinates of the remaining axes.")
                .operand("PATH", "An array, in any format.")
                .options(SharedOptions.NO_SYNC, SharedOptions.SINGLE_WRITER)
                .reads()
                .example("zarrjet reduce scan.zarr --op max --over 0 -o projection.npy")
                .example("zarrjet reduce era.zarr/t2m --decode --op mean --by month -o climatology.zarr")
                .example(
                        "zarrjet reduce era.zarr/t2m --decode --op mean --over lat,lon --weights coslat -o global.csv");
    }

    @Override
    public int run(Invocation call) throws IOException {
        Aggregation aggregation = Aggregation.valueOf(call.require(OP).toUpperCase(Locale.ROOT));
        String format = formatOf(call);
        if (call.has(BY) && call.has(EVERY)) {
            throw new IllegalArgumentException("give --by or --every, not both");
        }
        if (!format.equals("zarr") && CopyFlags.describeResult(call.arguments())) {
            throw new IllegalArgumentException(
                    "chunks, shards, a compressor and a format need a Zarr, as in -o result.zarr");
        }
        List<String> warnings = List.of();
        try (Variable variable = SelectionFlags.open(call);
                ProgressDisplay progress = new ProgressDisplay(
                        call.terminal(),
                        "Reducing",
                        variable.source().values().dataType().itemSize())) {
            PackedWarning.print(call, variable);
            Reduce reduce = OutputFile.isScreen(call)
                    ? Reduce.of(variable)
                    : Reduce.of(variable).withProgress(progress);
            Reduced result = configure(reduce, call).to(aggregation);
            if (format.equals("zarr")) {
                warnings = result.save(
                        OutputFile.name(call),
                        CopyFlags.resultOptions(call.arguments(), StoreOptions.defaults())
                                .withCounters(call.counters()));
            } else if (format.equals("npy")) {
                OutputFile.write(call, true, out -> Npy.write(result.values(), out));
            } else {
                Variable shown = variable.isDecoded() ? result.variable().decoded() : result.variable();
                OutputFile.write(call, false, out -> print(shown, format, out));
            }
            progress.close();
            call.warn(variable.warnings());
        }
        call.warn(warnings);
        return ExitStatus.OK;
    }

    /// A name that tells no other format is that of a Zarr, in a folder, a zip file or at a URL.
    private static String formatOf(Invocation call) {
        String extension = OutputFile.extension(call);
        String format = extension.equals("zip") && !call.has(FORMAT) ? "zarr" : OutputFormat.chosen(call, FORMAT);
        if (format.equals("zarr") && OutputFile.isStream(call)) {
            throw new IllegalArgumentException("a Zarr needs a name, as in -o result.zarr");
        }
        boolean isText = call.has(FORMAT) || extension.equals("txt") || OutputFile.isStream(call);
        return format.equals("text") && !isText ? "zarr" : format;
    }

    private static Reduce configure(Reduce all, Invocation call) {
        Reduce reduce =
                call.has(SharedOptions.MAX_MEMORY) ? all.withMemoryBudget(call.require(SharedOptions.MAX_MEMORY)) : all;
        if (call.has(OVER)) {
            reduce = reduce.over(call.arguments().items(OVER).toArray(String[]::new));
        }
        for (DatePart part : DatePart.values()) {
            reduce = part.toString().equals(call.get(BY)) ? reduce.by(part) : reduce;
            reduce = part.toString().equals(call.get(EVERY)) ? reduce.every(part) : reduce;
        }
        return call.has(WEIGHTS) ? reduce.weightedByLatitude() : reduce;
    }

    private static void print(Variable result, String format, OutputStream out) throws IOException {
        ArrayPrinter printer = new ArrayPrinter(result, (_, _) -> {});
        boolean labelled = false;
        for (int axis = 0; axis < result.shape().length; axis++) {
            labelled |= result.coordinate(axis) != null;
        }
        if (format.equals("json")) {
            printer.json(out);
        } else if (labelled) {
            printer.csv(new CoordinateColumns(result), result.name(), out);
        } else if (format.equals("csv")) {
            printer.csv(out);
        } else {
            printer.text(out);
        }
    }
}
