package io.zarrjet.cli.read;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.SelectionFlags;
import io.zarrjet.cli.draw.FigureOutput;
import io.zarrjet.cli.image.ColourFlags;
import io.zarrjet.cli.image.ColourRange;
import io.zarrjet.cli.image.PlaneImage;
import io.zarrjet.cli.output.OutputFile;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.cli.view.FigureFlags;
import io.zarrjet.cli.view.Subjects;
import io.zarrjet.dataset.Variable;
import io.zarrjet.image.ColorMap;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import java.io.IOException;

/// `zarrjet view`.
public final class ViewCommand implements Command {

    @Override
    public Syntax syntax() {
        return SelectionFlags.addTo(
                        new Syntax("Draw an array or image: a plain picture, a figure, or on the terminal."))
                .paragraph("The plane lies along the selection's last two axes that are longer than 1, in the middle of"
                        + " the others. A side of over " + MiddlePlane.SIDE
                        + " elements is sampled. In a plain picture, NaN is magenta.")
                .paragraph(
                        "A figure has a title, axes and units, and always shows physical values. One axis gives a line plot. An OME-Zarr image is drawn from the level that fits, with its channels blended. An .svg, and any option of figures, imply --figure.")
                .operand("PATH", "An array of numbers, or an OME-Zarr image. Complex numbers are shown by magnitude.")
                .options(OutputFile.OPTION, ColourFlags.MAP, ColourRange.OPTION, SharedOptions.NO_SYNC)
                .options(FigureFlags.ALL.toArray(Option<?>[]::new))
                .reads()
                .example("zarrjet view scan.zarr -o plane.png")
                .example("zarrjet view scan.zarr --slice ':, 100, :' --colormap gray -o side.png")
                .example("zarrjet view era.zarr/t2m --sel time=2020-07-01T12:00 --figure -o map.png")
                .example("zarrjet view stack.ome.tif --project max --over z -o cells.svg");
    }

    @Override
    public int run(Invocation call) throws IOException {
        FigureOutput.check(call);
        if (FigureFlags.askForFigure(call)) {
            return drawFigure(call);
        }
        String file = call.require(OutputFile.OPTION);
        Variable opened;
        try {
            opened = SelectionFlags.open(call);
        } catch (NodeNotFoundException _) {
            // An image has no plain picture. For anything else, this fails too.
            return drawFigure(call);
        }
        try (Variable variable = opened) {
            ArraySource array = variable.values();
            PlaneImage.requireNumbers(array.dataType());
            MiddlePlane plane = new MiddlePlane(array);
            PlaneImage image;
            try (ProgressDisplay progress = new ProgressDisplay(
                            call.terminal(), "Reading", array.dataType().itemSize());
                    NdArray values = plane.sample(progress)) {
                image = new PlaneImage(
                        values, ColourFlags.chosen(call, ColorMap.VIRIDIS), call.get(ColourRange.OPTION));
            }
            call.warn(variable.warnings());
            OutputFile.write(call, true, image::writePng);
            if (!OutputFile.isStandardOutput(call)) {
                call.println(file + ": [" + plane.region + "]"
                        + (call.has(SharedOptions.SLICE) || call.has(SharedOptions.SEL) ? " of the selection" : "")
                        + (plane.step > 1 ? " in steps of " + plane.step : "") + ", colours from "
                        + (float) image.contrast.low() + " to " + (float) image.contrast.high());
            }
        }
        return ExitStatus.OK;
    }

    private static int drawFigure(Invocation call) throws IOException {
        FigureOutput.write(call, Subjects.figure(call));
        return ExitStatus.OK;
    }
}
