package io.zarrjet.cli.draw;

import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.figure.Figure;
import io.zarrjet.cli.output.OutputFile;
import io.zarrjet.cli.output.OutputFormat;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.terminal.Terminal;
import java.io.IOException;

/// Sends a figure where the options say: to the PNG or SVG that `-o` names, or else as text to standard output.
public final class FigureOutput {
    public static final Option<Boolean> FIGURE = Option.flag(
            "--figure",
            "Draw a figure with a title, axes and units: to a .png or .svg, or without -o on the terminal.");
    public static final Option<String> TITLE = Option.text("--title", "TEXT", "The figure's title.");

    private static final int PAGE_SIDE = 2048;

    private FigureOutput() {}

    /// Fails if the output cannot take a figure. Call it before any work.
    public static void check(Invocation call) {
        OutputFormat.byExtension(call, "png", "svg");
    }

    /// The most cells along a side that are worth reading. Half as many still give a sharp picture.
    public static int side(Invocation call) {
        return call.has(OutputFile.OPTION)
                ? PAGE_SIDE
                : Math.clamp(4L * call.terminal().screen().columns(), 512, PAGE_SIDE);
    }

    /// The title that was asked for, or else this one.
    public static String title(Invocation call, String otherwise) {
        return call.get(TITLE, otherwise);
    }

    public static void print(Figure figure, Terminal terminal) {
        terminal.print(TextLayout.of(figure, terminal.screen()));
    }

    public static void write(Invocation call, Figure figure) throws IOException {
        if (!call.has(OutputFile.OPTION)) {
            print(figure, call.terminal());
            return;
        }
        Typeface typeface = new Typeface();
        PageLayout layout = new PageLayout(figure, typeface);
        Canvas canvas = OutputFormat.byExtension(call, "png", "svg").equals("svg")
                ? new SvgCanvas(layout.width(), layout.height(), Terminal.printable(figure.title()))
                : new PngCanvas(layout.width(), layout.height(), typeface);
        layout.draw(canvas);
        OutputFile.write(call, canvas instanceof PngCanvas, canvas::writeTo);
        if (canvas instanceof PngCanvas png && !png.lacking().isEmpty()) {
            call.warn("the font lacks \"" + png.lacking() + "\", which became boxes; an .svg keeps all text");
        }
    }
}
