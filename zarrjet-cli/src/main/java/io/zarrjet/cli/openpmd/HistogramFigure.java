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
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.image.ColorMap;
import io.zarrjet.openpmd.Iteration;
import io.zarrjet.openpmd.ParticleHistogram;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The figure of a histogram of particles: bars for one quantity, and colours for two.
final class HistogramFigure {
    static final Option<Boolean> LOG = Option.flag("--log", "Draw the weights on a logarithmic scale.");

    private HistogramFigure() {}

    /// Bins without weight are white.
    static Figure of(Invocation call, List<String> names, ParticleHistogram histogram, Iteration iteration) {
        List<String> parts = new ArrayList<>(List.of(SeriesArguments.moment(iteration, iteration.time())));
        SeriesArguments.selections(call).map(HistogramFigure::inequality).forEach(parts::add);
        String subtitle = String.join(", ", parts);
        String title = FigureOutput.title(call, call.operand(1));
        Caption caption = new Caption("particles per bin", "");
        PlotAxis x = PlotAxis.ofEdges(
                new Caption(names.getFirst(), histogram.unit(0)), histogram.binEdges(0), NumberTicks.REAL);
        boolean log = call.has(LOG);
        if (names.size() == 1) {
            return Figure.ofBars(
                    title, subtitle, x, caption, histogram.weights().toDoubleArray(), log);
        }
        PlotAxis y = PlotAxis.ofEdges(
                new Caption(names.getLast(), histogram.unit(1)), histogram.binEdges(1), NumberTicks.REAL);
        double[] weights = histogram.weights().transpose(1, 0).toDoubleArray();
        double[] values = log
                ? ValueSpan.logarithms(weights)
                : Arrays.stream(weights)
                        .map(weight -> weight == 0 ? Double.NaN : weight)
                        .toArray();
        ValueSpan span = ValueSpan.of(values);
        ColourRange range = call.get(ColourRange.OPTION);
        if (range == null) {
            range = new ColourRange(log ? span.low() : Math.min(0, span.low()), span.high());
        } else if (log) {
            range = new ColourRange(Math.log10(range.low()), Math.log10(range.high()));
        }
        ColourBar bar = ColourBar.of(
                caption,
                ColourFlags.chosen(call, ColorMap.VIRIDIS),
                range,
                values,
                log ? NumberTicks.POWERS : span.ticks());
        return new Figure.Frame(title, subtitle, x, y, Double.NaN)
                .around(bar.paint(values, 0xffffff), true, bar, List.of());
    }

    /// `1 < uz` for `uz=1:`.
    private static String inequality(String range) {
        int equals = range.lastIndexOf('=');
        String[] ends = range.substring(equals + 1).split(":", -1);
        return (ends[0].isBlank() ? "" : ends[0].strip() + " < ")
                + range.substring(0, equals).strip()
                + (ends[1].isBlank() ? "" : " < " + ends[1].strip());
    }
}
