package io.zarrjet.cli.write;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.WritableZarr;
import io.zarrjet.cli.syntax.CopyFlags;
import io.zarrjet.cli.syntax.JoinFlags;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.join.DatasetAppend;
import io.zarrjet.search.ChunkIndex;

/// `zarrjet copy --append-dim`.
final class AppendRun {
    private AppendRun() {}

    static int run(Invocation call, SourceRecipe recipe, String destination, CopyOptions options) {
        String dimension = call.require(JoinFlags.APPEND_DIM);
        boolean dry = call.has(CopyFlags.DRY_RUN);
        // The source's engine and the destination's each have a budget.
        ZarrOptions both = ZarrOptions.readOnly()
                .withCounters(call.counters())
                .withMemoryBudget(Math.ceilDiv(options.maxMemory(), 2));
        ZarrOptions writing =
                both.withStore(options.store()).withConsolidated(false).withWritable(!dry);
        try (OpenedSource source = recipe.open(both.withStore(options.sourceStore()));
                ZarrGroup group = Zarr.openGroup(destination, writing)) {
            DatasetAppend append =
                    dry ? DatasetAppend.dryRun(source, group, dimension) : DatasetAppend.run(source, group, dimension);
            call.warn(append.warnings());
            if (dry) {
                call.println(dimension + " grows from " + append.start() + " to " + (append.start() + append.count())
                        + " steps");
            } else if (call.has(CopyFlags.CONSOLIDATE)) {
                group.consolidate();
            }
            if (!dry && call.has(CopyFlags.INDEX)) {
                for (ZarrArray array : WritableZarr.arraysIn(group)) {
                    if (ChunkIndex.supports(array.dataType())) {
                        ChunkIndex.update(array);
                    }
                }
            }
        }
        return ExitStatus.OK;
    }
}
