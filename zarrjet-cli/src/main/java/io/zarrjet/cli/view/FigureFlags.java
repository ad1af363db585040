package io.zarrjet.cli.view;

import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.draw.FigureOutput;
import io.zarrjet.cli.output.OutputFile;
import io.zarrjet.cli.syntax.NumberParsers;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import java.util.List;

/// The options of `view` that only a figure has.
public final class FigureFlags {
    static final Option<String> PROJECT =
            Option.choice("--project", "Reduce along the axes of --over first.", "max", "mean", "min");
    static final Option<String> OVER =
            SharedOptions.OVER.describedAs("AXES", "The axes to project along, by name or number. The default is z.");
    static final Option<Long> LEVEL = Option.of(
            "--level",
            "N",
            "An image's level, from 0 for the finest, instead of the one that fits.",
            NumberParsers::integer);
    static final Option<Boolean> LABELS =
            Option.flag("--as-labels", "The values are the numbers of objects: give each a colour of its own.");

    public static final List<Option<?>> ALL =
            List.of(FigureOutput.FIGURE, FigureOutput.TITLE, PROJECT, OVER, LEVEL, LABELS);

    private FigureFlags() {}

    public static boolean askForFigure(Invocation call) {
        for (Option<?> option : ALL) {
            if (call.has(option)) {
                return true;
            }
        }
        return call.has(OutputFile.OPTION)
                ? OutputFile.extension(call).equals("svg")
                : call.terminal().outputIsTerminal();
    }
}
