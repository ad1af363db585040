package io.zarrjet.cli.openpmd;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.draw.FigureOutput;
import io.zarrjet.cli.image.ColourFlags;
import io.zarrjet.cli.image.ColourRange;
import io.zarrjet.cli.output.CsvWriter;
import io.zarrjet.cli.output.OutputFile;
import io.zarrjet.cli.output.OutputFormat;
import io.zarrjet.cli.syntax.NumberParsers;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.npy.Npy;
import io.zarrjet.openpmd.Binning;
import io.zarrjet.openpmd.Iteration;
import io.zarrjet.openpmd.ParticleHistogram;
import io.zarrjet.openpmd.Range;
import io.zarrjet.openpmd.Species;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// `zarrjet openpmd histogram`.
public final class OpenPmdHistogram implements Command {
    private static final int USUAL_BINS = 150;

    private static final Option<List<Integer>> BINS = Option.of(
            "--bins",
            "N[,N]",
            "How many bins each quantity has. The default is " + USUAL_BINS + ".",
            text -> Stream.of(text.split(",", -1)).map(NumberParsers::count).toList());
    private static final Option<String> LIMITS = Option.text(
            "--limits",
            "Q=LOW:HIGH",
            "The outer edges of a quantity's bins, instead of its least and greatest value. May be repeated.");

    @Override
    public Syntax syntax() {
        return new Syntax("Sum the weights of particles in bins of one or two quantities.")
                .paragraph("It gives a spectrum or a phase space: as .csv, the default, with a row for each bin; as"
                        + " .npy; or as a figure in .png or .svg. The particles are read block by block: once if all"
                        + " limits are given, and else twice.")
                .operand("SERIES", SeriesArguments.SERIES)
                .operand("SPECIES", "Such as electrons.")
                .operand("QUANTITIES", "Such as uz, or z,uz. In a figure the first points to the right.")
                .options(SeriesArguments.ITERATION, SeriesArguments.TIME, SeriesArguments.SELECT, BINS, LIMITS)
                .options(
                        OutputFile.OPTION,
                        FigureOutput.FIGURE,
                        FigureOutput.TITLE,
                        HistogramFigure.LOG,
                        ColourFlags.MAP,
                        ColourRange.OPTION)
                .options(SharedOptions.NO_SYNC)
                .opensStores()
                .example("zarrjet openpmd histogram diags electrons uz --iteration 400 --select uz=1: -o spectrum.csv")
                .example("zarrjet openpmd histogram diags electrons z,uz --iteration 400 --log -o phase.png");
    }

    @Override
    public int run(Invocation call) throws IOException {
        String format = OutputFormat.byExtension(call, "csv", "npy", "png", "svg");
        boolean drawn = call.has(FigureOutput.FIGURE) || format.equals("png") || format.equals("svg");
        List<String> names =
                Stream.of(call.operand(2).split(",", -1)).map(String::strip).toList();
        boolean coloured = call.has(ColourFlags.MAP) || call.has(ColourRange.OPTION);
        if (drawn) {
            FigureOutput.check(call);
        } else if (coloured || call.has(HistogramFigure.LOG) || call.has(FigureOutput.TITLE)) {
            throw new IllegalArgumentException("--title, --log, --colormap and --range need a figure");
        }
        if (coloured && names.size() == 1) {
            throw new IllegalArgumentException("--colormap and --range need two quantities; --limits bounds the bins");
        }
        if (call.has(HistogramFigure.LOG)
                && call.has(ColourRange.OPTION)
                && call.require(ColourRange.OPTION).low() <= 0) {
            throw new IllegalArgumentException("with --log, --range needs positive numbers");
        }
        List<Binning> axes = axes(call, names);
        Range[] ranges = SeriesArguments.ranges(call);
        return SeriesArguments.withSeries(call, series -> {
            Iteration iteration = SeriesArguments.chosen(call, series);
            Species species = iteration.species(call.operand(1));
            ParticleHistogram histogram = species.histogram(axes, ranges);
            if (drawn) {
                FigureOutput.write(call, HistogramFigure.of(call, names, histogram, iteration));
            } else if (format.equals("npy")) {
                OutputFile.write(call, true, out -> Npy.write(histogram.weights(), out));
            } else {
                OutputFile.write(call, false, out -> writeCsv(names, histogram, out));
            }
            if (!OutputFile.isStandardOutput(call)) {
                describe(call, names, histogram, species.size());
            }
        });
    }

    private static List<Binning> axes(Invocation call, List<String> names) {
        List<Integer> bins = call.get(BINS, List.of(USUAL_BINS));
        if (bins.size() != 1 && bins.size() != names.size()) {
            throw new IllegalArgumentException("--bins needs one number, or one for each of " + names);
        }
        List<Binning> axes = new ArrayList<>();
        names.forEach(name -> axes.add(Binning.of(name, bins.get(axes.size() % bins.size()))));
        for (String limits : call.all(LIMITS)) {
            for (String term : limits.split(",", -1)) {
                String[] parts = term.split("=", 2);
                String[] ends = parts[parts.length - 1].split(":", -1);
                int axis = names.indexOf(parts[0].strip());
                if (axis < 0 || ends.length != 2 || ends[0].isBlank() || ends[1].isBlank()) {
                    throw new IllegalArgumentException("--limits needs one of " + names + " and both ends, as in "
                            + names.getFirst() + "=0:1, not \"" + term + "\"");
                }
                axes.set(axis, axes.get(axis).between(NumberParsers.real(ends[0]), NumberParsers.real(ends[1])));
            }
        }
        return axes;
    }

    private static void describe(Invocation call, List<String> names, ParticleHistogram histogram, long all) {
        for (int axis = 0; axis < names.size(); axis++) {
            double[] edges = histogram.binEdges(axis);
            call.println((names.get(axis) + ": " + (edges.length - 1) + " bins from " + edges[0] + " to "
                            + edges[edges.length - 1] + " " + histogram.unit(axis))
                    .strip());
        }
        long outside = histogram.selected() - histogram.binned();
        call.println(histogram.binned() + " of " + all + " particles"
                + (outside == 0 ? "" : "; " + outside + " more are selected, but lie outside the bins"));
    }

    private static void writeCsv(List<String> names, ParticleHistogram histogram, OutputStream out) throws IOException {
        double[] first = histogram.binEdges(0);
        double[] last = histogram.binEdges(names.size() - 1);
        double[] weights = histogram.weights().toDoubleArray();
        int stride = last.length - 1;
        try (CsvWriter csv = new CsvWriter(out)) {
            names.forEach(name -> csv.text(name + "_from").text(name + "_to"));
            csv.text("weight").endRow();
            for (int bin = 0; bin < weights.length; bin++) {
                if (names.size() == 2) {
                    csv.value(first[bin / stride]).value(first[bin / stride + 1]);
                }
                csv.value(last[bin % stride])
                        .value(last[bin % stride + 1])
                        .value(weights[bin])
                        .endRow();
            }
        }
    }
}
