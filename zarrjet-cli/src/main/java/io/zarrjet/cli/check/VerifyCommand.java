package io.zarrjet.cli.check;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.cli.terminal.QuantityText;
import io.zarrjet.inspect.Finding;
import io.zarrjet.inspect.Verification;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/// `zarrjet verify`.
public final class VerifyCommand implements Command {
    private static final Option<Boolean> REPAIR = Option.flag(
            "--repair", "Rewrite shards with unfinished appends, and remove the temporary files of killed writers.");

    @Override
    public Syntax syntax() {
        return new Syntax("Decode everything, and list what is damaged, unfinished or stray.")
                .paragraph("The status is 1 if anything but desktop litter still stands. A repair never changes"
                        + " a value, and never removes a damaged chunk, a stray file or a file of a running writer.")
                .operand("PATH", "An array, or a group for everything under it.")
                .options(REPAIR)
                .reads()
                .writes()
                .example("zarrjet verify scan.zarr --repair");
    }

    @Override
    public int run(Invocation call) {
        Verification.Summary summary;
        AtomicLong repairable = new AtomicLong();
        try (ProgressDisplay progress = new ProgressDisplay(call.terminal(), "Verifying", 0)) {
            Consumer<Finding> print = finding -> {
                String kind = finding.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ');
                repairable.addAndGet(finding.kind().isRepairable() && !call.has(REPAIR) ? 1 : 0);
                progress.println(finding.location() + ": " + kind + ": " + finding.problem()
                        + (finding.repaired() ? " (repaired)" : ""));
            };
            summary = call.has(REPAIR)
                    ? Verification.repair(call.operand(0), call.options(), print, progress)
                    : Verification.check(call.operand(0), call.options(), print, progress);
        }
        call.warn(summary.warnings());
        call.println("Decoded " + QuantityText.counted(summary.chunks(), "chunk") + " of "
                + QuantityText.counted(summary.arrays(), "array") + ": "
                + QuantityText.counted(summary.problems(), "problem")
                + (summary.repaired() > 0 ? ", " + summary.repaired() + " repaired" : "")
                + (repairable.get() > 0 ? ", of which --repair can fix " + repairable.get() : ""));
        return summary.problems() == 0 ? ExitStatus.OK : ExitStatus.FAILED;
    }
}
