package io.zarrjet.cli.search;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.PackedWarning;
import io.zarrjet.cli.command.SelectionFlags;
import io.zarrjet.cli.output.OutputFile;
import io.zarrjet.cli.output.OutputFormat;
import io.zarrjet.cli.syntax.NumberParsers;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.dataset.Variable;
import io.zarrjet.search.Criterion;
import io.zarrjet.search.Search;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/// `zarrjet find`.
public final class FindCommand implements Command {
    private static final Option<Criterion> WHERE = Option.of(
            "--where",
            "CONDITION",
            "Such as '>5', '<=-0.5', '==7', '!=0', the range '2:5', or 'nan'.",
            Criterion::parse);
    private static final Option<Boolean> COUNT = Option.flag("--count", "Give only the number of hits.");
    private static final Option<Long> LIMIT = Option.of("--limit", "N", "Stop after N hits.", NumberParsers::integer);
    private static final Option<String> FORMAT = OutputFormat.option("text", "csv", "npy");

    @Override
    public Syntax syntax() {
        Syntax own = new Syntax("List the elements that meet a condition.")
                .paragraph("Text and CSV have each hit's index and value, in C order. A .npy file has the indices, as"
                        + " numpy.argwhere gives them. Indices count from the start of the selection. With"
                        + " --sel, coordinates are shown too. With --decode, the condition is on physical values. After \"zarrjet"
                        + " index\", only the chunks that can hold a hit are read.")
                .operand("PATH", "An array, in any format.")
                .options(WHERE, COUNT, LIMIT);
        return SelectionFlags.addTo(own)
                .options(SharedOptions.TRUST_INDEX, FORMAT, OutputFile.OPTION, SharedOptions.NO_SYNC)
                .reads()
                .example("zarrjet find scan.zarr --where '>5' --limit 10")
                .example("zarrjet find scan.zarr --where nan --decode --count")
                .example("zarrjet find scan.zarr --where 5:10 -o hits.npy");
    }

    @Override
    public int run(Invocation call) throws IOException {
        if (!call.has(WHERE)) {
            throw new IllegalArgumentException("a condition is missing, such as --where '>5'");
        }
        Criterion criterion = call.require(WHERE);
        String format = OutputFormat.chosen(call, FORMAT);
        if (call.has(COUNT) && format.equals("npy")) {
            throw new IllegalArgumentException("--count gives a line of text, and no .npy file");
        }
        try (Variable variable = SelectionFlags.open(call);
                ProgressDisplay progress = new ProgressDisplay(call.terminal(), "Searching", 0)) {
            Search whole = Search.of(variable, criterion);
            PackedWarning.print(call, variable);
            Search quiet = whole.withLimit(call.get(LIMIT, Long.MAX_VALUE))
                    .withTrustIndex(call.has(SharedOptions.TRUST_INDEX))
                    .withWarnings(call::warn);
            Search search = OutputFile.isScreen(call) && !call.has(COUNT) ? quiet : quiet.withProgress(progress);
            OutputFile.write(call, format.equals("npy"), out -> {
                if (call.has(COUNT)) {
                    long count = search.count();
                    progress.close();
                    out.write(Long.toString(count).concat("\n").getBytes(StandardCharsets.US_ASCII));
                } else if (format.equals("npy")) {
                    search.writeNpy(out);
                } else if (format.equals("csv")) {
                    new HitPrinter(variable, call.has(SharedOptions.SEL)).csv(search, out);
                } else {
                    new HitPrinter(variable, call.has(SharedOptions.SEL)).text(search, out);
                }
            });
            progress.close();
            call.warn(variable.warnings());
        }
        return ExitStatus.OK;
    }
}
