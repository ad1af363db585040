package io.zarrjet.cli.bench;

import io.zarrjet.Chunks;
import io.zarrjet.ZarrArray;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.WritableZarr;
import io.zarrjet.cli.syntax.NumberParsers;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.QuantityText;
import io.zarrjet.nd.Complex;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;

/// `zarrjet bench update`.
public final class BenchUpdate implements Command {
    private static final Option<Integer> COUNT =
            Option.of("--count", "N", "How many inner chunks to overwrite. Required.", NumberParsers::count);

    @Override
    public Syntax syntax() {
        return new Syntax("Time overwriting inner chunks, one call each. This destroys their values.")
                .paragraph(
                        "Call i writes inner chunk 37 i, counted in C order and wrapping around, with the values 0 to"
                                + " 250 over and over.")
                .operand("PATH", "An array of numbers.")
                .options(COUNT, SharedOptions.APPEND)
                .writes()
                .example("zarrjet bench update scratch.zarr --count 10 --append");
    }

    @Override
    public int run(Invocation call) {
        int count = call.require(COUNT);
        long elapsed;
        try (ZarrArray array = WritableZarr.openArray(call.operand(0), call.writeOptions());
                NdArray values = pattern(array.dataType(), array.chunkShape())) {
            Chunks cells = array.chunks();
            long total = cells.count();
            if (total == 0) {
                throw new IllegalArgumentException(array.location() + " has no chunks");
            }
            long start = System.nanoTime();
            for (long step = 0; step < count; step++) {
                Region region = cells.region(cells.index(step * 37 % total));
                array.write(region, values.view(Region.ofShape(region.shape())));
            }
            elapsed = System.nanoTime() - start;
        }
        call.println("Updated in " + QuantityText.millis(elapsed));
        return ExitStatus.OK;
    }

    private static NdArray pattern(DataType type, long[] shape) {
        NdArray values = NdArray.allocate(type, shape);
        NdArray flat = values.reshape(values.size());
        for (long i = 0; i < flat.size(); i++) {
            long value = i % 251;
            Object element = switch (type.kind()) {
                case BOOL -> value != 0;
                case INT -> type.itemSize() == 1 ? (long) (byte) value : value;
                case UINT, FLOAT, DATETIME, TIMEDELTA -> value;
                case COMPLEX -> new Complex((double) value, 0);
                default -> throw new IllegalArgumentException("this benchmark writes numbers, not " + type);
            };
            flat.set(element, i);
        }
        return values;
    }
}
