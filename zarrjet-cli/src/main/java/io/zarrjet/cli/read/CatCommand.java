package io.zarrjet.cli.read;

import io.zarrjet.ProgressListener;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.SelectionFlags;
import io.zarrjet.cli.output.ArrayPrinter;
import io.zarrjet.cli.output.CoordinateColumns;
import io.zarrjet.cli.output.OutputFile;
import io.zarrjet.cli.output.OutputFormat;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.cli.terminal.ProgressStream;
import io.zarrjet.dataset.Variable;
import io.zarrjet.inspect.Scan;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.npy.Npy;
import java.io.IOException;
import java.io.OutputStream;

/// `zarrjet cat`.
public final class CatCommand implements Command {
    private static final Option<String> FORMAT = OutputFormat.option("text", "json", "csv", "npy", "raw");

    @Override
    public Syntax syntax() {
        return SelectionFlags.addTo(
                        new Syntax("Print an array's values, or save them as JSON, CSV, .npy or raw bytes."))
                .paragraph(
                        "Text and CSV have a line for each run along the last axis. Raw is little-endian, in C order.")
                .paragraph(
                        "With --sel, CSV has a row for each element, with its coordinates. With --decode, times are dates, but stay counts in .npy and raw.")
                .operand("PATH", "An array, in any format.")
                .options(FORMAT, OutputFile.OPTION, SharedOptions.NO_SYNC)
                .reads()
                .example("zarrjet cat scan.zarr --slice '100, :4, :8'")
                .example("zarrjet cat scan.zarr --slice 100 -o plane.npy")
                .example("zarrjet cat era.zarr/t2m --sel lat=48.1,lon=11.6,time=2020-03 --decode -o munich.csv");
    }

    @Override
    public int run(Invocation call) throws IOException {
        String format = OutputFormat.chosen(call, FORMAT);
        try (Variable variable = SelectionFlags.open(call)) {
            ArraySource values = variable.values();
            try (ProgressDisplay progress = new ProgressDisplay(
                    call.terminal(), "Reading", values.dataType().itemSize())) {
                ProgressListener shown = OutputFile.isScreen(call) ? (_, _) -> {} : progress;
                OutputFile.write(call, format.equals("npy") || format.equals("raw"), out -> {
                    switch (format) {
                        case "npy" -> Npy.write(values, new ProgressStream(out, values, shown));
                        case "raw" -> Scan.writeRaw(values, new ProgressStream(out, values, shown));
                        case "csv" -> csv(call, variable, new ArrayPrinter(variable, shown), out);
                        case "json" -> new ArrayPrinter(variable, shown).json(out);
                        default -> new ArrayPrinter(variable, shown).text(out);
                    }
                });
            }
            call.warn(variable.warnings());
        }
        return ExitStatus.OK;
    }

    private static void csv(Invocation call, Variable variable, ArrayPrinter printer, OutputStream out)
            throws IOException {
        if (call.has(SharedOptions.SEL)) {
            printer.csv(new CoordinateColumns(variable), variable.name(), out);
        } else {
            printer.csv(out);
        }
    }
}
