package io.zarrjet.cli;

import io.zarrjet.ReadPlan;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.Selection;
import java.util.Arrays;

/// `zarrjet explain`.
final class ExplainCommand implements Command {
    @Override
    public Syntax syntax() {
        return new Syntax("Say what reading a selection takes, without reading any chunk.")
                .paragraph("The figures hold if every chunk is stored and no shard index is cached.")
                .operand("PATH", "The array.")
                .options(Common.SLICE)
                .opensStores()
                .example("zarrjet explain https://example.org/scan.zarr --slice '100, :, :'");
    }

    @Override
    public int run(Invocation call) {
        Selection selection = call.get(Common.SLICE, Selection.all());
        try (ZarrArray array = Zarr.openArray(call.operand(0), call.options())) {
            ReadPlan plan = array.explain(selection);
            call.println("Shape     " + Arrays.toString(selection.shapeIn(array.shape())));
            if (array.isSharded()) {
                call.println("Shards    " + plan.shards());
            }
            call.println("Chunks    " + plan.chunks());
            call.println("Requests  " + plan.requests());
            call.println("Wanted    " + Values.size((double) plan.wantedBytes()));
            String ratio = plan.wantedBytes() == 0
                    ? ""
                    : ", " + Values.decimal((double) plan.decodedBytes() / plan.wantedBytes())
                            + " bytes for each one wanted";
            call.println("Decoded   " + Values.size((double) plan.decodedBytes()) + ratio);
        }
        return Main.OK;
    }
}
