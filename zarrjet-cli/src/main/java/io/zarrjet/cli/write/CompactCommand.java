package io.zarrjet.cli.write;

import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrNode;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.WritableZarr;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.cli.terminal.QuantityText;
import java.util.List;

/// `zarrjet compact`.
public final class CompactCommand implements Command {
    @Override
    public Syntax syntax() {
        return new Syntax("Rewrite the shards that appends have left with dead bytes, without decoding.")
                .operand("PATH", "A Zarr array, or a group for all arrays under it.")
                .writes()
                .example("zarrjet compact scan.zarr");
    }

    @Override
    public int run(Invocation call) {
        long freed = 0;
        try (ZarrNode root = WritableZarr.open(call.operand(0), call.writeOptions());
                ProgressDisplay progress = new ProgressDisplay(call.terminal(), "Compacting", 0)) {
            List<ZarrArray> arrays = WritableZarr.arraysIn(root);
            long done = 0;
            for (ZarrArray array : arrays) {
                freed += array.compact();
                progress.progressed(++done, arrays.size());
            }
        }
        call.println("Freed " + QuantityText.size((double) freed));
        return ExitStatus.OK;
    }
}
