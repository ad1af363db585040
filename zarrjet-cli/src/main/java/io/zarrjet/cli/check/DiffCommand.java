package io.zarrjet.cli.check;

import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.SelectionFlags;
import io.zarrjet.cli.output.ElementText;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ProgressDisplay;
import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Variable;
import io.zarrjet.inspect.Difference;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// `zarrjet diff`.
public final class DiffCommand implements Command {
    @Override
    public Syntax syntax() {
        return SelectionFlags.addWithVariablesTo(
                        new Syntax("Compare values, whatever the formats, and print the first difference."))
                .paragraph("Elements are compared bit for bit. Equal values print nothing, and a difference gives"
                        + " status 1. Two groups are compared array by array. Attributes are not compared."
                        + " What selects or decodes applies to both.")
                .operand("A", "An array or a group, in any format.")
                .operand("B", "Another.")
                .reads()
                .example("zarrjet diff scan.zarr s3://bucket/scan.zarr");
    }

    @Override
    public int run(Invocation call) {
        try (OpenedSource left = open(call.operand(0), call);
                OpenedSource right = open(call.operand(1), call)) {
            boolean leftIsGroup = left.root() instanceof SourceNode.Group;
            if (leftIsGroup != right.root() instanceof SourceNode.Group) {
                call.println("only " + (leftIsGroup ? left : right).location() + " is a group");
                return ExitStatus.FAILED;
            }
            Set<String> unread = new HashSet<>();
            BiConsumer<String, ZarrException> failed = (path, failure) -> {
                unread.add(path);
                call.terminal().printError("zarrjet diff: " + failure.at(path).getMessage());
            };
            Map<String, Variable> ones = SelectionFlags.arrays(call, left, failed);
            Map<String, Variable> others = SelectionFlags.arrays(call, right, failed);
            Set<String> paths = new TreeSet<>(ones.keySet());
            paths.addAll(others.keySet());
            boolean equal = true;
            for (String path : paths) {
                Variable one = ones.get(path);
                Variable other = others.get(path);
                String difference = null;
                if (one != null && other != null) {
                    try {
                        difference = compare(one.values(), other.values(), call.terminal());
                    } catch (ZarrException e) {
                        if (!leftIsGroup) {
                            throw e;
                        }
                        failed.accept(path, e);
                    }
                } else if (!isWithin(path, unread)) {
                    difference = "only in " + (one == null ? right : left).location();
                }
                if (difference != null) {
                    call.println(path.isEmpty() ? difference : path + ": " + difference);
                    equal = false;
                }
            }
            call.warn(left.warnings());
            call.warn(right.warnings());
            return equal && unread.isEmpty() ? ExitStatus.OK : ExitStatus.FAILED;
        }
    }

    /// Stale consolidated metadata would hide differences, and on a disk it saves little.
    private static OpenedSource open(String location, Invocation call) {
        return SelectionFlags.open(call, location, call.options().withConsolidated(location.contains("://")));
    }

    private static boolean isWithin(String path, Set<String> nodes) {
        return nodes.contains(path)
                || (path.contains("/") && isWithin(path.substring(0, path.lastIndexOf('/')), nodes));
    }

    private static @Nullable String compare(ArraySource left, ArraySource right, Terminal terminal) {
        DataType type = left.dataType();
        if (!Arrays.equals(left.shape(), right.shape())) {
            return "the shapes differ: " + Arrays.toString(left.shape()) + " and " + Arrays.toString(right.shape());
        } else if (!type.equals(right.dataType())) {
            return "the types differ: " + type + " and " + right.dataType();
        }
        try (ProgressDisplay progress = new ProgressDisplay(terminal, "Comparing", type.itemSize())) {
            Difference first = Difference.first(left, right, progress);
            if (first == null) {
                return null;
            }
            String one = ElementText.json(ElementText.dated(type, first.left()));
            String other = ElementText.json(ElementText.dated(type, first.right()));
            return "first difference at " + first.index() + ": " + one + " and " + other
                    + (one.equals(other) ? ", with different bits" : "");
        }
    }
}
