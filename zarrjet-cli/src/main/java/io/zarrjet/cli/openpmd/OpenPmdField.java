package io.zarrjet.cli.openpmd;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.draw.FigureOutput;
import io.zarrjet.cli.image.ColourFlags;
import io.zarrjet.cli.image.ColourRange;
import io.zarrjet.cli.image.PlaneImage;
import io.zarrjet.cli.output.CsvWriter;
import io.zarrjet.cli.output.OutputFile;
import io.zarrjet.cli.output.OutputFormat;
import io.zarrjet.cli.syntax.NumberParsers;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.image.ColorMap;
import io.zarrjet.inspect.Scan;
import io.zarrjet.nd.Complex;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.npy.Npy;
import io.zarrjet.openpmd.Axis;
import io.zarrjet.openpmd.Field;
import io.zarrjet.openpmd.Iteration;
import io.zarrjet.openpmd.Mesh;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;

/// `zarrjet openpmd field`.
public final class OpenPmdField implements Command {
    private static final Option<String> SLICE_ACROSS = Option.text(
            "--slice-across",
            "AXIS[=AT]",
            "Slice across an axis, at -1 (lower edge) to 1; the default is 0. May be repeated.");
    private static final Option<String> MODE =
            Option.text("--mode", "M|all", "In thetaMode, one azimuthal mode. The default is the sum of all.");
    private static final Option<Double> THETA = Option.of(
            "--theta", "RADIANS", "In thetaMode, the angle of the plane to x. The default is 0.", NumberParsers::real);
    private static final Option<Boolean> VOLUME =
            Option.flag("--volume", "In thetaMode, a Cartesian volume instead of a plane.");

    @Override
    public Syntax syntax() {
        return new Syntax("Write a field of an openPMD series, in SI units, as numbers or a picture.")
                .paragraph(
                        "What the simulation did not write is NaN. CSV, the default, has a row for each point, with"
                                + " its coordinates. In a picture the first axis points up and the second to the right, and"
                                + " values of both signs get the diverging colours. A figure may also have one axis, and an .svg or --title implies it.")
                .operand("SERIES", SeriesArguments.SERIES)
                .operand("FIELD", "A scalar field such as rho, or a component such as E/y.")
                .options(
                        SeriesArguments.ITERATION,
                        SeriesArguments.TIME,
                        SLICE_ACROSS,
                        MODE,
                        THETA,
                        VOLUME,
                        OutputFile.OPTION,
                        FigureOutput.FIGURE,
                        FigureOutput.TITLE,
                        ColourFlags.MAP,
                        ColourRange.OPTION,
                        SharedOptions.NO_SYNC)
                .opensStores()
                .example("zarrjet openpmd field diags E/y --iteration 400 --slice-across y -o ey.png")
                .example("zarrjet openpmd field diags rho --time 1e-13 --slice-across x=0.5,y -o line.npy");
    }

    @Override
    public int run(Invocation call) throws IOException {
        String format = OutputFormat.byExtension(call, "csv", "npy", "png", "svg");
        boolean drawn = call.has(FigureOutput.FIGURE) || call.has(FigureOutput.TITLE) || format.equals("svg");
        if (drawn) {
            FigureOutput.check(call);
        }
        if (call.has(THETA) && call.has(VOLUME)) {
            throw new IllegalArgumentException("give --theta or --volume, not both");
        }
        if (!drawn && !format.equals("png") && (call.has(ColourFlags.MAP) || call.has(ColourRange.OPTION))) {
            throw new IllegalArgumentException("--colormap and --range need -o FILE.png or --figure");
        }
        return SeriesArguments.withSeries(call, series -> {
            Iteration iteration = SeriesArguments.chosen(call, series);
            Field field = narrowed(call, iteration.field(call.operand(1)));
            if (drawn) {
                Mesh mesh = iteration.mesh(call.operand(1).split("/", -1)[0]);
                FigureOutput.write(call, FieldFigure.of(call, mesh, field, subtitle(call, iteration, mesh)));
                return;
            }
            OutputFile.write(call, false, out -> {
                switch (format) {
                    case "npy" -> Npy.write(field, out);
                    case "png" -> writePng(call, field, out);
                    default -> writeCsv(call.operand(1), field, out);
                }
            });
            if (!format.equals("csv")) {
                field.axes().forEach(axis -> call.println(SeriesArguments.describe(axis)));
            }
        });
    }

    private static String subtitle(Invocation call, Iteration iteration, Mesh mesh) {
        StringBuilder text = new StringBuilder(SeriesArguments.moment(iteration, mesh.time()));
        if (!call.get(MODE, "all").equals("all")) {
            text.append(", mode ").append(call.require(MODE));
        }
        if (call.has(THETA)) {
            text.append(", θ = ").append(call.require(THETA));
        }
        if (call.has(SLICE_ACROSS)) {
            text.append(", slice across ").append(String.join(",", call.all(SLICE_ACROSS)));
        }
        return text.toString();
    }

    private static Field narrowed(Invocation call, Field whole) {
        Field field = call.get(MODE, "all").equals("all")
                ? whole
                : whole.mode(Math.clamp(NumberParsers.integer(call.require(MODE)), -1, Integer.MAX_VALUE));
        field = call.has(THETA) ? field.theta(call.require(THETA)) : call.has(VOLUME) ? field.volume() : field;
        for (String slices : call.all(SLICE_ACROSS)) {
            for (String slice : slices.split(",", -1)) {
                String[] parts = slice.split("=", 2);
                field = field.slice(parts[0].strip(), parts.length == 1 ? 0 : NumberParsers.real(parts[1]));
            }
        }
        return field;
    }

    private static void writePng(Invocation call, Field field, OutputStream out) throws IOException {
        long[] shape = field.shape();
        if (shape.length != 2) {
            throw new IllegalArgumentException("a picture needs two axes, and this field has " + field.axes()
                    + (shape.length > 2
                            ? "; add --slice-across " + field.axes().get(1).name()
                            : "; write .csv or .npy"));
        }
        long rowStep = Math.max(1, Math.ceilDiv(shape[0], PlaneImage.MAX_SIDE));
        long columnStep = Math.max(1, Math.ceilDiv(shape[1], PlaneImage.MAX_SIDE));
        try (NdArray values = field.read()) {
            NdArray plane =
                    values.view(Selection.of(Index.slice(null, null, -rowStep), Index.slice(null, null, columnStep)));
            boolean signed = plane.dataType().kind() != DataType.Kind.COMPLEX && hasBothSigns(plane.toDoubleArray());
            ColorMap colours = ColourFlags.chosen(call, signed ? ColorMap.DIVERGING : ColorMap.VIRIDIS);
            new PlaneImage(plane, colours, call.get(ColourRange.OPTION)).writePng(out);
        }
    }

    private static boolean hasBothSigns(double[] values) {
        return Arrays.stream(values).anyMatch(value -> value < 0)
                && Arrays.stream(values).anyMatch(value -> value > 0);
    }

    private static void writeCsv(String name, Field field, OutputStream out) throws IOException {
        List<Axis> axes = field.axes();
        try (CsvWriter csv = new CsvWriter(out)) {
            axes.forEach(axis -> csv.text(axis.name()));
            if (field.dataType().kind() == DataType.Kind.COMPLEX) {
                csv.text(name + ".real").text(name + ".imag").endRow();
            } else {
                csv.text(name).endRow();
            }
            Scan.inOrder(field, (slab, values) -> {
                NdArray flat = values.reshape(values.size());
                long[] index = slab.start();
                for (long i = 0; i < values.size(); i++) {
                    for (int axis = 0; axis < index.length; axis++) {
                        csv.value(axes.get(axis).coordinate(index[axis]));
                    }
                    Object value = flat.get(i);
                    (value instanceof Complex(double real, double imaginary)
                                    ? csv.value(real).value(imaginary)
                                    : csv.value(value))
                            .endRow();
                    for (int axis = index.length - 1; axis >= 0 && ++index[axis] == slab.end(axis); axis--) {
                        index[axis] = slab.start(axis);
                    }
                }
            });
        }
    }
}
