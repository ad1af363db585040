package io.zarrjet.cli.compute;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.PackedWarning;
import io.zarrjet.cli.command.SelectionFlags;
import io.zarrjet.cli.output.ElementText;
import io.zarrjet.cli.syntax.NumberParsers;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.compute.Distribution;
import io.zarrjet.compute.Reduce;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.dataset.Variable;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/// `zarrjet stats`.
public final class StatsCommand implements Command {

    private static final Option<Integer> BINS = Option.of(
            "--bins",
            "N",
            "Add a histogram, from the least value to the greatest. A terminal also draws it.",
            NumberParsers::count);
    private static final Option<List<Double>> QUANTILES = Option.of(
            "--quantiles",
            "Q,Q",
            "Add quantiles, such as 0.01,0.5, each with a bound on its error.",
            StatsCommand::shares);
    private static final Set<DataType.Kind> NUMERIC =
            Set.of(DataType.Kind.BOOL, DataType.Kind.INT, DataType.Kind.UINT, DataType.Kind.FLOAT);

    @Override
    public Syntax syntax() {
        return SelectionFlags.addWithVariablesTo(
                        new Syntax("Print the count, range, sum, mean and standard deviation of values."))
                .paragraph("NaN is missing, and the deviation is that of the population.")
                .operand("PATH", "An array, or a group, which gets a row for each numeric array.")
                .options(BINS, QUANTILES, SharedOptions.JSON, SharedOptions.TRUST_INDEX)
                .reads()
                .example("zarrjet stats scan.zarr --quantiles 0.01,0.99")
                .example("zarrjet stats era.zarr/t2m --sel time=2020-07 --decode");
    }

    private static List<Double> shares(String text) {
        List<Double> shares = new ArrayList<>();
        for (String each : text.split(",", -1)) {
            shares.add(NumberParsers.real(each));
            if (!(shares.getLast() >= 0 && shares.getLast() <= 1)) {
                throw new IllegalArgumentException(each + " is not from 0 to 1, as in 0.01,0.5");
            }
        }
        return shares;
    }

    @Override
    public int run(Invocation call) {
        if (call.has(SharedOptions.VARS)) {
            return runOnGroup(call);
        }
        Variable opened;
        try {
            opened = SelectionFlags.open(call);
        } catch (NodeNotFoundException notAnArray) {
            // If it is no group either, this fails too.
            return runOnGroup(call);
        }
        try (Variable variable = opened) {
            StatsReport report = measure(call, variable);
            call.warn(variable.warnings());
            if (call.has(SharedOptions.JSON)) {
                call.println(ElementText.json(report.json()));
            } else {
                report.print(call.terminal());
            }
        }
        return ExitStatus.OK;
    }

    private static StatsReport measure(Invocation call, Variable variable) {
        PackedWarning.print(call, variable);
        int itemSize = variable.source().values().dataType().itemSize();
        try (ProgressDisplay progress = new ProgressDisplay(call.terminal(), "Reading", itemSize)) {
            Reduce reduce = Reduce.of(variable)
                    .withProgress(progress)
                    .withTrustIndex(call.has(SharedOptions.TRUST_INDEX))
                    .withWarnings(call::warn);
            if (call.has(SharedOptions.MAX_MEMORY)) {
                reduce = reduce.withMemoryBudget(call.require(SharedOptions.MAX_MEMORY));
            }
            if (!call.has(BINS) && !call.has(QUANTILES)) {
                return new StatsReport(variable, reduce.statistics(), null, List.of());
            }
            Distribution all = reduce.distribution(call.get(BINS, 0));
            return new StatsReport(variable, all.statistics(), all, call.get(QUANTILES, List.of()));
        }
    }

    /// If one array fails, the rest go on.
    private static int runOnGroup(Invocation call) {
        Map<String, StatsReport> reports = new LinkedHashMap<>();
        Map<String, ZarrException> failures = new TreeMap<>();
        try (OpenedSource source = SelectionFlags.open(call, call.operand(0), call.options())) {
            SelectionFlags.arrays(call, source, failures::put).forEach((path, variable) -> {
                try {
                    if (NUMERIC.contains(variable.source().values().dataType().kind())) {
                        reports.put(path, measure(call, variable));
                    }
                } catch (ZarrException e) {
                    failures.put(path, e.at(variable.location()));
                }
            });
            call.warn(source.warnings());
        }
        if (call.has(SharedOptions.JSON)) {
            Map<String, Object> json = new TreeMap<>();
            reports.forEach((path, report) -> json.put(path, report.json()));
            failures.forEach((path, failure) -> json.put(path, Map.of("error", failure.problem())));
            call.println(ElementText.json(json));
        } else {
            printRows(call, reports);
        }
        failures.values().forEach(failure -> call.terminal().printError("zarrjet stats: " + failure.getMessage()));
        return failures.isEmpty() ? ExitStatus.OK : ExitStatus.FAILED;
    }

    private static void printRows(Invocation call, Map<String, StatsReport> reports) {
        List<List<String>> rows = new ArrayList<>(List.of(row("array", StatsReport.NAMES)));
        reports.forEach((path, report) -> rows.add(row(path, report.cells())));
        StatsReport.printTable(rows, call.terminal());
        reports.forEach((path, report) -> report.printDistribution(" of " + path, call.terminal()));
    }

    private static List<String> row(String first, List<String> rest) {
        List<String> row = new ArrayList<>(rest);
        row.addFirst(first);
        return row;
    }
}
