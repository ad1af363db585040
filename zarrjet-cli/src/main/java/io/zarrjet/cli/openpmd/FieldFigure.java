package io.zarrjet.cli.openpmd;

import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.draw.FigureOutput;
import io.zarrjet.cli.figure.Caption;
import io.zarrjet.cli.figure.ColourBar;
import io.zarrjet.cli.figure.Figure;
import io.zarrjet.cli.figure.NumberTicks;
import io.zarrjet.cli.figure.PlotAxis;
import io.zarrjet.cli.figure.ValueSpan;
import io.zarrjet.cli.image.ColourFlags;
import io.zarrjet.cli.image.ColourRange;
import io.zarrjet.cli.image.PlaneImage;
import io.zarrjet.cli.view.Samples;
import io.zarrjet.image.ColorMap;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.openpmd.Axis;
import io.zarrjet.openpmd.Field;
import io.zarrjet.openpmd.Mesh;
import java.util.Arrays;
import java.util.List;

/// The figure of a field with one axis or two. As in openPMD-viewer, the first of two points up, and the colours
/// span all values: a pulse fills too little of its box for outliers to be left out.
final class FieldFigure {
    private FieldFigure() {}

    static Figure of(Invocation call, Mesh mesh, Field field, String subtitle) {
        List<Axis> axes = field.axes();
        if (axes.isEmpty() || axes.size() > 2 || axes.stream().anyMatch(axis -> axis.size() == 0)) {
            throw new IllegalArgumentException("a figure needs one axis or two, and this field has " + axes
                    + (axes.size() > 2 ? "; add --slice-across " + axes.get(1).name() : ""));
        }
        String name = call.operand(1);
        String title = FigureOutput.title(call, name);
        Caption caption =
                new Caption(field.dataType().kind() == DataType.Kind.COMPLEX ? "|" + name + "|" : name, mesh.unit());
        long acrossStep = Math.ceilDiv(axes.getLast().size(), FigureOutput.side(call));
        double[] places = points(axes.getLast(), acrossStep);
        PlotAxis across = PlotAxis.around(new Caption(axes.getLast().name(), "m"), places, NumberTicks.REAL);
        ColourRange range = call.get(ColourRange.OPTION);
        if (axes.size() == 1) {
            Figure.Curve curve = Samples.curve(field, places, acrossStep, Figure.INK, (_, _) -> {});
            return Figure.ofCurves(title, subtitle, across, caption, List.of(curve), range, List.of());
        }
        long upStep = Math.ceilDiv(axes.getFirst().size(), FigureOutput.side(call));
        PlotAxis up = PlotAxis.around(
                new Caption(axes.getFirst().name(), "m"), points(axes.getFirst(), upStep), NumberTicks.REAL);
        double[] values;
        Selection sampled = Selection.of(Index.slice(null, null, upStep), Index.slice(null, null, acrossStep));
        try (NdArray plane =
                upStep * acrossStep == 1 ? field.read() : Samples.read(field.select(sampled), (_, _) -> {})) {
            values = PlaneImage.magnitudes(plane);
        }
        ValueSpan span = ValueSpan.of(values);
        ColorMap colours =
                ColourFlags.chosen(call, span.low() < 0 && span.high() > 0 ? ColorMap.DIVERGING : ColorMap.VIRIDIS);
        double reach = Math.max(-span.low(), span.high());
        if (range == null) {
            range = colours == ColorMap.DIVERGING
                    ? new ColourRange(-reach, reach)
                    : new ColourRange(span.low(), span.high());
        }
        String steps = upStep * acrossStep == 1 ? "" : ", sampled in steps of " + acrossStep + " by " + upStep;
        return ColourBar.of(caption, colours, range, values, NumberTicks.REAL)
                .figure(new Figure.Frame(title, subtitle + steps, across, up, Double.NaN), values);
    }

    private static double[] points(Axis axis, long step) {
        double[] points = new double[(int) Math.ceilDiv(axis.size(), step)];
        Arrays.setAll(points, i -> axis.coordinate(i * step));
        return points;
    }
}
