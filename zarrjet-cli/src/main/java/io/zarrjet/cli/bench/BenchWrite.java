package io.zarrjet.cli.bench;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.syntax.CopyFlags;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.QuantityText;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.nd.NdArray;

/// `zarrjet bench write`.
public final class BenchWrite implements Command {
    @Override
    public Syntax syntax() {
        return new Syntax("Time writing an array from memory, in one call.")
                .operand("SOURCE", "An array in any format, which is loaded before the clock starts.")
                .operand("DESTINATION", "Where to create an array, in the same layout if the source is a Zarr.")
                .options(CopyFlags.OVERWRITE)
                .reads()
                .writes()
                .example("zarrjet bench write scan.zarr /tmp/out.zarr --no-sync");
    }

    @Override
    public int run(Invocation call) {
        long elapsed;
        try (OpenedSource source = Sources.open(call.operand(0), call.options());
                NdArray values = NdArray.read(source.array());
                ZarrArray destination = Zarr.newArrayLike(source.format().startsWith("Zarr") ? source.array() : values)
                        .options(call.writeOptions())
                        .overwrite(call.has(CopyFlags.OVERWRITE))
                        .create(call.operand(1))) {
            long start = System.nanoTime();
            destination.write(values);
            elapsed = System.nanoTime() - start;
        }
        call.println("Encoded in " + QuantityText.millis(elapsed));
        return ExitStatus.OK;
    }
}
