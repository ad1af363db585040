package io.zarrjet.cli.write;

import io.zarrjet.ProgressListener;
import io.zarrjet.ZarrArray;
import io.zarrjet.cf.Packing;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.WritableZarr;
import io.zarrjet.cli.syntax.NumberParsers;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.Selection;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/// `zarrjet put`.
public final class PutCommand implements Command {
    private static final Option<long[]> AT = Option.of(
            "--at",
            "I,J,K",
            "Where the first element goes, on each axis. The default is the origin.",
            NumberParsers::integers);

    @Override
    public Syntax syntax() {
        return new Syntax("Write an array, such as a NumPy file, into an existing Zarr array.")
                .operand(
                        "SOURCE",
                        "Values of the array's type, in any format. With fewer axes, they fill its last ones.")
                .operand("PATH", "The Zarr array.")
                .options(AT, SharedOptions.APPEND)
                .writes()
                .example("zarrjet put tile.npy scan.zarr --at 100,0,256");
    }

    @Override
    public int run(Invocation call) {
        try (Variable source = Variable.open(call.operand(0), call.options());
                ZarrArray array = WritableZarr.openArray(call.operand(1), call.writeOptions());
                ProgressDisplay progress = new ProgressDisplay(
                        call.terminal(), "Writing", array.dataType().itemSize())) {

            checkMeaning(source, array);
            long[] start = call.get(AT, new long[array.rank()]);
            write(array, place(source.shape(), start, array.shape()), source.values(), progress);
            progress.close();
            call.warn(source.warnings());
        }
        return ExitStatus.OK;
    }

    /// Only the write itself can count the gaps of a sparse source, which it never pulls.
    static void write(ZarrArray array, Selection place, ArraySource values, ProgressListener progress) {
        Future<?> write = array.async().withProgress(progress).write(place, values);
        try {
            write.get();
        } catch (InterruptedException e) {
            write.cancel(true);
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
        }
    }

    /// Numbers that are not packed, as in a `.npy` file, are taken to be meant as the array stores them.
    private static void checkMeaning(Variable source, ZarrArray array) {
        DataType type = source.values().dataType();
        if (!type.equals(array.dataType())) {
            throw new IllegalArgumentException(
                    source.location() + " holds " + type + ", but " + array.location() + " holds " + array.dataType());
        }
        Packing given = source.packing();
        if (!given.isIdentity()) {
            Packing wanted = Variable.of((SourceNode.Array) SourceNode.of(array), array.location())
                    .packing();
            if (!given.equals(wanted)) {
                throw new IllegalArgumentException(source.location() + " is stored as " + given + ", but "
                        + array.location() + " as " + wanted + ", so its numbers would change their meaning");
            }
        }
    }

    private static Selection place(long[] shape, long[] start, long[] bounds) {
        if (start.length != bounds.length) {
            throw new IllegalArgumentException("--at needs " + bounds.length + " numbers, one for each axis");
        }
        int lacking = bounds.length - shape.length;
        boolean fits = lacking >= 0;
        Index[] indices = new Index[bounds.length];
        for (int axis = 0; fits && axis < bounds.length; axis++) {
            long extent = axis < lacking ? 1 : shape[axis - lacking];
            fits = start[axis] >= 0 && extent <= bounds[axis] - start[axis];
            indices[axis] = axis < lacking ? Index.at(start[axis]) : Index.range(start[axis], start[axis] + extent);
        }
        if (!fits) {
            throw new IllegalArgumentException("values of shape " + Arrays.toString(shape) + " at "
                    + Arrays.toString(start) + " do not fit in the array's shape " + Arrays.toString(bounds));
        }
        return Selection.of(indices);
    }
}
