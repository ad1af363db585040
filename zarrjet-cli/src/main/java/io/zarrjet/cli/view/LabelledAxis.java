package io.zarrjet.cli.view;

import io.zarrjet.cf.CfDate;
import io.zarrjet.cli.figure.Caption;
import io.zarrjet.cli.figure.DateTicks;
import io.zarrjet.cli.figure.NumberTicks;
import io.zarrjet.cli.figure.PlotAxis;
import io.zarrjet.cli.figure.TickRule;
import io.zarrjet.cli.figure.ValueSpan;
import io.zarrjet.dataset.Coordinate;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An axis of a variable as a side of a plot. Points lie at their coordinates if those rise or fall, and else in
/// their order. Without a coordinate they lie at their positions in the whole array.
final class LabelledAxis {
    private static final Map<String, Double> METRES =
            Map.of("Å", 1e-10, "nm", 1e-9, "µm", 1e-6, "um", 1e-6, "mm", 1e-3, "cm", 1e-2, "m", 1.0, "km", 1e3);

    final PlotAxis plot;
    final double[] points;

    private final Variable variable;
    private final int axis;
    private final AxisMeaning meaning;
    private final boolean hasCoordinate;
    /// The unit of the points, or null if they are no numbers.
    private final @Nullable String unit;

    LabelledAxis(Variable variable, int axis) {
        this.variable = variable;
        this.axis = axis;
        meaning = AxisMeaning.of(variable, axis);
        Coordinate coordinate = variable.coordinate(axis);
        hasCoordinate = coordinate != null;
        int size = (int) variable.shape()[axis];
        @Nullable Object[] labels = new @Nullable Object[size];
        Caption caption;
        if (coordinate == null) {
            SourcePositions positions = new SourcePositions(variable);
            double[] along = positions.along(positions.sourceAxis(axis));
            Arrays.setAll(labels, i -> along[i]);
            caption = new Caption(name(variable, positions.sourceAxis(axis)), "");
        } else {
            Arrays.setAll(labels, coordinate::label);
            caption = caption(coordinate, AxisMeaning.nameOf(coordinate.variable(), coordinate.name()));
        }
        DateTicks dates = labels[0] instanceof CfDate first ? new DateTicks(first) : null;
        double[] places = new double[size];
        Arrays.setAll(places, i -> switch (labels[i]) {
            case Number number -> number.doubleValue();
            case CfDate date when dates != null -> dates.position(date);
            case null, default -> Double.NaN;
        });
        if (meaning == AxisMeaning.LONGITUDE && hasCoordinate && !isOrdered(places)) {
            unwrap(places);
        }
        if (isOrdered(places)) {
            points = places;
            plot = PlotAxis.around(
                    caption,
                    points,
                    dates != null ? dates : ValueSpan.of(points).ticks());
            unit = dates == null ? caption.unit() : null;
        } else {
            points = IntStream.range(0, size).asDoubleStream().toArray();
            plot = PlotAxis.around(caption, points, TickRule.ofNames(i -> text(labels[i])));
            unit = null;
        }
    }

    /// That of an axis of the whole array.
    static String name(Variable variable, int sourceAxis) {
        List<? extends @Nullable String> names = variable.source().dimensionNames();
        String name = names.isEmpty() ? null : names.get(sourceAxis);
        return name == null ? "axis " + sourceAxis : name;
    }

    static Caption caption(Coordinate coordinate, String name) {
        return Caption.of(
                name, coordinate.calendar() == null ? AxisMeaning.text(coordinate.variable(), "units") : null);
    }

    static String text(@Nullable Object label) {
        return switch (label) {
            case null -> "missing";
            case CfDate date -> DateTicks.brief(date);
            case Float number -> NumberTicks.brief(number, 6);
            case Double number ->
                NumberTicks.brief(number, number == Math.rint(number) && Math.abs(number) < 1e15 ? 15 : 7);
            default -> label.toString();
        };
    }

    private static boolean isOrdered(double[] places) {
        double sign = Math.signum(places[places.length - 1] - places[0]);
        return Arrays.stream(places).allMatch(Double::isFinite)
                && IntStream.range(1, places.length).allMatch(i -> (places[i] / 2 - places[i - 1] / 2) * sign > 0);
    }

    /// Longitudes such as 350, 355, 0, 5 become -10, -5, 0, 5.
    private static void unwrap(double[] degrees) {
        for (int i = degrees.length - 2; i >= 0; i--) {
            degrees[i] -= 360 * Math.rint((degrees[i] - degrees[i + 1]) / 360);
        }
    }

    /// As the upright side. North and height point up. Depth, and the rows of an image or a bare array, point down.
    PlotAxis upright(boolean isImage) {
        boolean down = isImage || meaning == AxisMeaning.DEPTH || !hasCoordinate;
        double rise = isImage || hasCoordinate ? 0 : northwardRise();
        if (rise != 0) {
            down = (rise > 0) != (points[points.length - 1] > points[0]);
        }
        return down ? plot.reversed() : plot;
    }

    /// On a curvilinear grid, how much further north the last row lies than the first, or else 0.
    private double northwardRise() {
        String dimension = variable.dimensionNames().get(axis);
        if (dimension == null) {
            return 0;
        }
        for (String name : AxisMeaning.text(variable, "coordinates").split("\\s+", -1)) {
            Variable latitude = name.isEmpty() ? null : variable.related(name);
            int along = latitude == null ? -1 : latitude.dimensionNames().indexOf(dimension);
            if (latitude != null && along >= 0 && AxisMeaning.of(latitude, name) == AxisMeaning.LATITUDE) {
                long[] shape = latitude.shape();
                Index[] ends = new Index[shape.length];
                Arrays.setAll(
                        ends, other -> other == along ? Index.list(0, shape[other] - 1) : Index.at(shape[other] / 2));
                var values = latitude.select(Selection.of(ends)).decoded().values();
                try (NdArray both = NdArray.read(values)) {
                    double rise = both.getDouble(1) - both.getDouble(0);
                    return Double.isNaN(rise) ? 0 : rise;
                }
            }
        }
        return 0;
    }

    /// The width over the height at which a plot with this as its upright side is true to scale, or NaN if the
    /// sides have no common measure.
    double ratio(LabelledAxis across, boolean isImage) {
        double ratio = across.plot.length() / plot.length();
        if (unit == null || across.unit == null) {
            return Double.NaN;
        }
        boolean map = meaning.pointsNorth() && across.meaning.pointsEast();
        if (METRES.containsKey(unit) && METRES.containsKey(across.unit) && (isImage || map)) {
            return ratio * METRES.get(across.unit) / METRES.get(unit);
        }
        boolean alike = unit.equals(across.unit) || (unit.startsWith("°") && across.unit.startsWith("°"));
        return alike && (isImage || map || (!hasCoordinate && !across.hasCoordinate)) ? ratio : Double.NaN;
    }
}
