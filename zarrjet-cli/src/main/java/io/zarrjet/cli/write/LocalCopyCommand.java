package io.zarrjet.cli.write;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.syntax.CopyFlags;
import io.zarrjet.cli.syntax.JoinFlags;
import io.zarrjet.cli.syntax.SourceFlags;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.cli.terminal.QuantityText;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.CopyPlan;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.store.StoreOptions;
import java.util.List;

/// `zarrjet copy`.
public final class LocalCopyCommand implements Command {
    @Override
    public Syntax syntax() {
        return CopyFlags.addTo(new Syntax("Convert anything to Zarr, rechunk it or join files, under a memory limit."))
                .options(JoinFlags.APPEND_DIM)
                .operand(
                        "SOURCE...",
                        "An array or a group, in any format; or several to join. The options for requests apply here alone.")
                .operand("DESTINATION", "A folder, a zip file or a URL. What no option names is kept as in the source.")
                .example("zarrjet copy old.zarr new.zarr --shards auto")
                .example("zarrjet copy daily.zarr s3://bucket/series.zarr --chunks time=1000,lat=16,lon=16")
                .example("zarrjet copy 'winter/*.nc' winter.zarr --concat time");
    }

    @Override
    public int run(Invocation call) {
        return run(call, CopyFlags.options(call.arguments(), StoreOptions.defaults()), "Copying");
    }

    /// @param activity what the progress display says
    static int run(Invocation call, CopyOptions options, String activity) {
        List<String> operands = call.operands();
        if (call.has(JoinFlags.APPEND_DIM)) {
            CopyFlags.checkForAppend(call.arguments());
        }
        SourceRecipe source =
                SourceFlags.recipe(call.arguments(), operands.subList(0, operands.size() - 1), options.sourceStore());
        if (call.has(JoinFlags.APPEND_DIM)) {
            return AppendRun.run(call, source, operands.getLast(), options);
        }
        try (ZarrCopy copy = ZarrCopy.open(source, operands.getLast(), options.withCounters(call.counters()))) {
            call.warn(copy.warnings());
            if (call.has(CopyFlags.DRY_RUN)) {
                print(copy.plan(), call);
                return ExitStatus.OK;
            }
            try (ProgressDisplay progress = new ProgressDisplay(call.terminal(), activity, 1)) {
                copy.run(progress);
            }
            call.warn(copy.warnings());
        }
        return ExitStatus.OK;
    }

    private static void print(CopyPlan plan, Invocation call) {
        for (CopyPlan.Array array : plan.arrays()) {
            String method = switch (array.method()) {
                case MOVE -> "move stored bytes";
                case REENCODE -> "re-encode each chunk";
                case RECHUNK -> "rechunk in memory";
                case SPILL -> "rechunk through a spill";
                case DOWNSAMPLE -> "downsample the level before";
            };
            call.println("/" + array.path() + "  " + array.dataType() + " " + array.shape() + ", chunks "
                    + array.chunks() + (array.shards().isEmpty() ? "" : ", shards " + array.shards()) + ": " + method);
        }
        plan.leftOut().forEach(member -> call.println("left out: " + member));
        int number = 0;
        for (CopyPlan.Pass pass : plan.passes()) {
            call.println(
                    "pass " + ++number + " of " + plan.passes().size() + ": " + QuantityText.size((double) pass.bytes())
                            + ", tasks " + pass.tasks() + ", reads " + pass.reads() + ", writes " + pass.writes()
                            + ", memory " + QuantityText.size((double) pass.taskMemory()) + " a task");
        }
        call.println("temporary space: "
                + (plan.spillBytes() == 0 ? "none" : "up to " + QuantityText.size((double) plan.spillBytes())));
    }
}
