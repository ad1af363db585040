package io.zarrjet.cli.search;

import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrNode;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.WritableZarr;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.cli.terminal.QuantityText;
import io.zarrjet.search.ChunkIndex;

/// `zarrjet index`.
public final class IndexCommand implements Command {
    private static final Option<Boolean> DELETE = Option.flag("--delete", "Delete the index instead.");

    @Override
    public Syntax syntax() {
        return new Syntax("Record each chunk's range of values, so that find and stats read less.")
                .paragraph("Any program may go on writing to the array: find notices, and reads what has changed."
                        + " A second run reads only that.")
                .operand("PATH", "A Zarr array, or a group for all arrays of numbers under it.")
                .options(DELETE)
                .writes()
                .example("zarrjet index scan.zarr");
    }

    @Override
    public int run(Invocation call) {
        try (ZarrNode root = WritableZarr.open(call.operand(0), call.writeOptions())) {
            for (ZarrArray array : WritableZarr.arraysIn(root)) {
                if (call.has(DELETE)) {
                    ChunkIndex.delete(array);
                } else if (root instanceof ZarrGroup && !ChunkIndex.supports(array.dataType())) {
                    call.println(array.location() + ": not indexed, as it holds " + array.dataType());
                } else {
                    index(array, call);
                }
            }
        }
        return ExitStatus.OK;
    }

    private static void index(ZarrArray array, Invocation call) {
        ChunkIndex.Update done;
        try (ProgressDisplay progress = new ProgressDisplay(call.terminal(), "Indexing", 0)) {
            done = ChunkIndex.update(array, progress);
        }
        String unit = array.isSharded() ? "shard" : "chunk";
        call.println(array.location() + ": read " + done.read() + " of " + QuantityText.counted(done.stored(), unit));
        if (done.unsettled() > 0) {
            call.warn(array.location() + ": every search will read the "
                    + QuantityText.counted(done.unsettled(), unit)
                    + " that changed meanwhile, or had no version");
        }
    }
}
