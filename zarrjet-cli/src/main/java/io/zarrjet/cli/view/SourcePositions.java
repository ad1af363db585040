package io.zarrjet.cli.view;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Dataset;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/// Where the selected elements of a variable lie in the whole array. It selects likewise from a twin whose axes are
/// named by their numbers, and whose coordinates are the positions.
final class SourcePositions {
    private final Variable twin;

    SourcePositions(Variable variable) {
        ArraySource whole = variable.source().values();
        long[] shape = whole.shape();
        List<String> names =
                IntStream.range(0, shape.length).mapToObj(Integer::toString).toList();
        Map<String, SourceNode> members = new HashMap<>();
        members.put("", new SourceNode.Array(whole, Map.of(), names));
        for (int axis = 0; axis < shape.length; axis++) {
            members.put(
                    names.get(axis),
                    new SourceNode.Array(new EvenSteps(shape[axis], 0, 1), Map.of(), List.of(names.get(axis))));
        }
        twin = Dataset.of(new SourceNode.Group(Map.of(), members), variable.location())
                .variable("")
                .select(variable.selection());
    }

    /// The axis of the whole array that an axis of the selection is.
    int sourceAxis(int axis) {
        return Integer.parseInt(twin.dimensionNames().get(axis));
    }

    boolean isDropped(int sourceAxis) {
        return !twin.dimensionNames().contains(Integer.toString(sourceAxis));
    }

    /// The selected positions on an axis of the whole array: one if it is dropped.
    double[] along(int sourceAxis) {
        ArraySource positions = Objects.requireNonNull(twin.related(Integer.toString(sourceAxis)))
                .values();
        try (NdArray all = NdArray.read(positions)) {
            return all.toDoubleArray();
        }
    }
}
