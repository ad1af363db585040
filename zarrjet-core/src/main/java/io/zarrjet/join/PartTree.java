package io.zarrjet.join;

import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.tree.NodeTable;
import io.zarrjet.format.json.Json;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.store.key.Keys;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// All groups and arrays of one dataset, opened, by path. The root has the empty path.
final class PartTree {
    final String location;
    final Map<String, SourceNode> nodes = new LinkedHashMap<>();
    final Map<String, PartArray> arrays = new LinkedHashMap<>();
    /// By the path of bounds, that of their coordinate.
    private final Map<String, String> bounded = new HashMap<>();

    /// @param all as in a [NodeTable]
    PartTree(String location, Map<String, SourceNode> all, UnaryOperator<String> locate) {
        this.location = location;
        nodes.putAll(all);
        nodes.forEach((path, node) -> {
            for (String attribute : List.of("bounds", "climatology")) {
                if (node.attributes().get(attribute) instanceof String name) {
                    bounded.put(Keys.prefixOf(NodeTable.parentOf(path)).concat(name.trim()), path);
                }
            }
        });
        nodes.forEach((path, node) -> {
            if (node instanceof SourceNode.Array array) {
                SourceNode owner = nodes.get(bounded.get(path));
                arrays.put(
                        path, PartArray.of(array, locate.apply(path), owner == null ? Map.of() : owner.attributes()));
            }
        });
    }

    /// Fails if any member cannot be opened.
    static PartTree of(OpenedSource source) {
        return new PartTree(source.location(), NodeTable.of(source), source::locate);
    }

    /// Opens one array of another dataset that has agreed with this one, and none of the others, which may be
    /// hundreds.
    PartArray arrayIn(OpenedSource other, String path) {
        if (!(other.get(path) instanceof SourceNode.Array array)) {
            throw new NodeNotFoundException("there is no variable " + show(path)).at(other.location());
        }
        String owner = bounded.get(path);
        return PartArray.of(
                array,
                other.locate(path),
                owner == null ? Map.of() : other.get(owner).attributes());
    }

    /// A path in a sentence.
    static String show(String path) {
        return path.isEmpty() ? "the array" : Json.show(path);
    }

    PartArray array(String path) {
        PartArray member = arrays.get(path);
        if (member == null) {
            throw new NodeNotFoundException("there is no variable " + show(path)).at(location);
        }
        return member;
    }

    /// Refuses a dimension that no array has.
    void checkHas(String dimension) {
        Set<String> known = new TreeSet<>();
        for (PartArray member : arrays.values()) {
            member.dimensions().stream().filter(Objects::nonNull).forEach(known::add);
        }
        PartArray single = arrays.get(dimension);
        if (!known.contains(dimension) && single != null && single.values().shape().length == 0) {
            throw new IllegalArgumentException(location + ": " + Json.show(dimension)
                    + " is a single value and no dimension, and sources cannot be stacked along a new one");
        }
        if (!known.contains(dimension)) {
            throw new IllegalArgumentException(location + ": no dimension is named " + Json.show(dimension)
                    + (known.isEmpty() ? "; it names none" : "; there are " + String.join(", ", known)));
        }
    }

    /// The path of the topmost array that has a dimension's name and lies along it, or null.
    @Nullable
    String coordinateOf(String dimension) {
        String best = null;
        for (Map.Entry<String, PartArray> entry : arrays.entrySet()) {
            String path = entry.getKey();
            if (NodeTable.nameOf(path).equals(dimension)
                    && entry.getValue().dimensions().equals(List.of(dimension))
                    && (best == null || path.length() < best.length())) {
                best = path;
            }
        }
        return best;
    }

    /// The same tree, with each array replaced by what a function gives for it and its path.
    SourceNode map(BiFunction<String, PartArray, SourceNode> change) {
        return NodeTable.map(nodes, (path, _) -> change.apply(path, array(path)));
    }
}
