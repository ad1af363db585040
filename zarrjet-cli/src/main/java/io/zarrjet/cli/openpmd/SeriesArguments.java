package io.zarrjet.cli.openpmd;

import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.figure.Caption;
import io.zarrjet.cli.syntax.NumberParsers;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.openpmd.Axis;
import io.zarrjet.openpmd.Iteration;
import io.zarrjet.openpmd.Range;
import io.zarrjet.openpmd.Series;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.stream.Stream;

/// Opens the series that an `openpmd` command names, picks its iteration, and describes its axes.
final class SeriesArguments {
    static final String SERIES = "A file, a folder of files, or a name such as data_%T.h5: HDF5, JSON, ADIOS2 or Zarr.";

    static final Option<Long> ITERATION = Option.of(
            "--iteration", "N", "The iteration. It may be left out if there is only one.", NumberParsers::integer);
    static final Option<Double> TIME =
            Option.of("--time", "SECONDS", "Instead, the iteration that is nearest to this time.", NumberParsers::real);

    static final Option<String> SELECT = Option.text(
            "--select",
            "Q=LOW:HIGH",
            "Keep the particles strictly between two bounds, either of which may be left out. May be repeated.");

    private SeriesArguments() {}

    interface Work {
        void on(Series series) throws IOException;
    }

    static int withSeries(Invocation call, Work work) throws IOException {
        if (call.has(ITERATION) && call.has(TIME)) {
            throw new IllegalArgumentException("give --iteration or --time, not both");
        }
        try (Series series = Series.open(call.operand(0), call.options())) {
            try {
                work.on(series);
            } finally {
                call.countForeignReads(series.counts().blocks(), series.counts().bytes());
            }
        }
        return ExitStatus.OK;
    }

    static Iteration chosen(Invocation call, Series series) {
        if (call.has(TIME)) {
            return series.nearest(call.require(TIME));
        }
        long[] all = series.iterations();
        if (!call.has(ITERATION) && all.length != 1) {
            throw new IllegalArgumentException(
                    "--iteration N or --time SECONDS is missing; the series has " + span(all));
        }
        return series.iteration(call.has(ITERATION) ? call.require(ITERATION) : all[0]);
    }

    static Stream<String> selections(Invocation call) {
        return call.has(SELECT) ? call.arguments().items(SELECT).stream() : Stream.empty();
    }

    static Range[] ranges(Invocation call) {
        return selections(call).map(Range::parse).toArray(Range[]::new);
    }

    /// Such as `iteration 400, t = 131 fs`.
    static String moment(Iteration iteration, double seconds) {
        return "iteration " + iteration.number() + ", t = " + new Caption("t", "s").amount(seconds);
    }

    static String span(long[] iterations) {
        return switch (iterations.length) {
            case 0 -> "no iterations";
            case 1 -> "1 iteration";
            default ->
                iterations.length + " iterations, from " + iterations[0] + " to " + iterations[iterations.length - 1];
        };
    }

    /// Such as `x: 47 points from -1.15 to 1.15 m`.
    static String describe(Axis axis) {
        return axis.size() == 0
                ? axis.name() + ": no points"
                : axis.name() + ": " + axis.size() + " points from " + brief(axis.coordinate(0)) + " to "
                        + brief(axis.coordinate(axis.size() - 1)) + " m";
    }

    /// Drops the last digits, which are the noise of multiplying by a unit.
    static String brief(double value) {
        return Double.isFinite(value)
                ? Double.toString(
                                new BigDecimal(value).round(new MathContext(12)).doubleValue())
                        .replace('E', 'e')
                : Double.toString(value);
    }
}
