package io.zarrjet.cli.openpmd;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.output.CsvWriter;
import io.zarrjet.cli.output.OutputFile;
import io.zarrjet.cli.output.OutputFormat;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.npy.Npy;
import io.zarrjet.openpmd.Particles;
import io.zarrjet.openpmd.Range;
import io.zarrjet.openpmd.Species;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/// `zarrjet openpmd particles`.
public final class OpenPmdParticles implements Command {
    @Override
    public Syntax syntax() {
        return new Syntax("Write quantities of a species of particles as .csv or .npy.")
                .paragraph("Positions are in metres with their offsets, ux, uy and uz are momenta over mass times the"
                        + " speed of light, and w is the weighting. CSV is the default. A .npy file has a record for"
                        + " each particle, with a member for each quantity.")
                .operand("SERIES", SeriesArguments.SERIES)
                .operand("SPECIES", "Such as electrons.")
                .operand("QUANTITIES", "Such as x,ux,w. The info command lists them.")
                .options(
                        SeriesArguments.ITERATION,
                        SeriesArguments.TIME,
                        SeriesArguments.SELECT,
                        OutputFile.OPTION,
                        SharedOptions.NO_SYNC)
                .opensStores()
                .example("zarrjet openpmd particles diags electrons x,ux,w --iteration 400 --select ux=1: -o fast.csv");
    }

    @Override
    public int run(Invocation call) throws IOException {
        boolean npy = OutputFormat.byExtension(call, "csv", "npy").equals("npy");
        List<String> names =
                Stream.of(call.operand(2).split(",", -1)).map(String::strip).toList();
        Range[] ranges = SeriesArguments.ranges(call);
        return SeriesArguments.withSeries(call, series -> {
            Species species = SeriesArguments.chosen(call, series).species(call.operand(1));
            try (Particles particles = species.read(names, ranges)) {
                OutputFile.write(
                        call,
                        false,
                        npy ? out -> Npy.write(new Records(particles), out) : out -> writeCsv(particles, out));
                if (!OutputFile.isStandardOutput(call)) {
                    call.println(particles.size() + " of " + species.size() + " particles");
                }
            }
        });
    }

    private static void writeCsv(Particles particles, OutputStream out) throws IOException {
        List<NdArray> columns =
                particles.quantities().stream().map(particles::column).toList();
        try (CsvWriter csv = new CsvWriter(out)) {
            particles.quantities().forEach(csv::text);
            csv.endRow();
            for (long row = 0; row < particles.size(); row++) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new CancellationException("interrupted");
                }
                for (NdArray column : columns) {
                    csv.value(column.get(row));
                }
                csv.endRow();
            }
        }
    }

    /// The columns as one array of records.
    private record Records(Particles particles) implements ArraySource {
        @Override
        public DataType dataType() {
            return DataType.struct(particles.quantities().stream()
                    .map(name -> new DataType.Field(name, particles.column(name).dataType()))
                    .toList());
        }

        @Override
        public long[] shape() {
            return new long[] {particles.size()};
        }

        @Override
        public void readInto(Region region, NdArray out) {
            particles.quantities().forEach(name -> particles.column(name).readInto(region, out.field(name)));
        }
    }
}
