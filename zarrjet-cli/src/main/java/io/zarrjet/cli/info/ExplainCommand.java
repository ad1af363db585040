package io.zarrjet.cli.info;

import io.zarrjet.ReadPlan;
import io.zarrjet.ZarrArray;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.SelectionFlags;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.QuantityText;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Selection;
import java.util.Arrays;

/// `zarrjet explain`.
public final class ExplainCommand implements Command {
    @Override
    public Syntax syntax() {
        return SelectionFlags.addTo(new Syntax("Say what reading a selection takes, without reading its chunks."))
                .paragraph(
                        "The figures hold if every chunk is stored and no shard index is cached. They count stored bytes, also with --decode, and leave out the coordinates, which --sel reads.")
                .operand("PATH", "An array, in any format.")
                .opensStores()
                .example("zarrjet explain https://example.org/scan.zarr --slice '100, :, :'");
    }

    @Override
    public int run(Invocation call) {
        try (Variable variable = SelectionFlags.open(call)) {
            ArraySource array = variable.source().values();
            Selection selection = variable.selection();
            ReadPlan plan = ReadPlan.of(array, selection);
            call.println("Shape     " + Arrays.toString(selection.shapeIn(array.shape())));
            if (array instanceof ZarrArray zarr && zarr.isSharded()) {
                call.println("Shards    " + plan.shards());
            }
            call.println("Chunks    " + plan.chunks());
            call.println("Requests  " + plan.requests());
            call.println("Wanted    " + QuantityText.size((double) plan.wantedBytes()));
            String ratio = plan.wantedBytes() == 0
                    ? ""
                    : ", " + QuantityText.decimal((double) plan.decodedBytes() / plan.wantedBytes())
                            + " bytes for each one wanted";
            call.println("Decoded   " + QuantityText.size((double) plan.decodedBytes()) + ratio);
        }
        return ExitStatus.OK;
    }
}
