package io.zarrjet.cli.command;

import io.zarrjet.ZarrOptions;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.SliceArgument;
import io.zarrjet.cli.syntax.SourceFlags;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Variable;
import io.zarrjet.io.ZarrException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// How every command that reads values takes `--vars`, `--sel`, `--slice` and `--decode`. They apply in this order,
/// as in a copy.
public final class SelectionFlags {
    private SelectionFlags() {}

    /// For a command that reads one array.
    public static Syntax addTo(Syntax syntax) {
        return syntax.options(SharedOptions.SEL, SharedOptions.SLICE, SharedOptions.DECODE);
    }

    /// For one that also reads all arrays of a group.
    public static Syntax addWithVariablesTo(Syntax syntax) {
        return addTo(syntax.options(SharedOptions.VARS));
    }

    /// Opens the chosen part of the array that the first operand names. Close the result.
    public static Variable open(Invocation call) {
        Variable whole = Variable.open(call.operand(0), call.options());
        try {
            return select(call, whole);
        } catch (RuntimeException e) {
            whole.close();
            throw e;
        }
    }

    /// The same for an array that is open already.
    public static Variable select(Invocation call, Variable whole) {
        Variable variable =
                call.has(SharedOptions.SEL) ? whole.select(String.join(",", call.all(SharedOptions.SEL))) : whole;
        if (call.has(SharedOptions.SLICE)) {
            call.require(SharedOptions.SLICE).checkNames(variable.dimensionNames());
        }
        Variable chosen = slicedAndDecoded(call, variable);
        call.warn(chosen.warnings());
        return chosen;
    }

    /// Opens an array or a group, with `--vars` and `--sel` applied. [#arrays] applies the rest.
    public static OpenedSource open(Invocation call, String location, ZarrOptions options) {
        return SourceFlags.partOf(call.arguments(), location).open(options);
    }

    /// The chosen part of each array, by its path. That is empty if the source itself is an array.
    ///
    /// @param failed gets each member of a group that cannot be opened or decoded
    public static Map<String, Variable> arrays(
            Invocation call, OpenedSource source, BiConsumer<String, ZarrException> failed) {
        boolean isGroup = source.root() instanceof SourceNode.Group;
        SliceArgument slice = call.get(SharedOptions.SLICE);
        if (isGroup && slice != null && !slice.namesAxes()) {
            throw new IllegalArgumentException("the source is a group, so a slice must name its axes, like time=0:100");
        }
        Map<String, SourceNode> nodes = isGroup ? source.walk(failed) : Map.of("", source.root());
        call.warn(source.warnings());
        Map<String, Variable> arrays = new LinkedHashMap<>();
        List<@Nullable String> axes = new ArrayList<>();
        for (Map.Entry<String, SourceNode> node : nodes.entrySet()) {
            if (node.getValue() instanceof SourceNode.Array array) {
                String location = source.locate(node.getKey());
                axes.addAll(array.dimensionNames());
                try {
                    arrays.put(node.getKey(), slicedAndDecoded(call, Variable.of(array, location)));
                } catch (ZarrException e) {
                    if (!isGroup) {
                        throw e;
                    }
                    failed.accept(node.getKey(), e.at(location));
                }
            }
        }
        if (slice != null) {
            slice.checkNames(axes);
        }
        return arrays;
    }

    private static Variable slicedAndDecoded(Invocation call, Variable variable) {
        Variable part = call.has(SharedOptions.SLICE)
                ? variable.select(call.require(SharedOptions.SLICE).of(variable.dimensionNames()))
                : variable;
        return call.has(SharedOptions.DECODE) ? part.decoded() : part;
    }
}
