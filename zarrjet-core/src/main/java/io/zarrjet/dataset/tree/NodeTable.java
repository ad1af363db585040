package io.zarrjet.dataset.tree;

import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/// The nodes of a tree by path, each group before its children. The root has the empty path.
public final class NodeTable {
    private NodeTable() {}

    /// Opens all nodes of a source, and fails if one cannot be opened.
    public static Map<String, SourceNode> of(OpenedSource source) {
        Map<String, SourceNode> nodes = new LinkedHashMap<>(Map.of("", source.root()));
        nodes.putAll(source.walk((_, failure) -> {
            throw failure;
        }));
        return nodes;
    }

    /// The root of the same tree, with each array replaced by what a function gives for its path and for it.
    public static SourceNode map(
            Map<String, SourceNode> nodes, BiFunction<String, SourceNode.Array, SourceNode> change) {
        Map<String, Map<String, SourceNode>> children = new HashMap<>();
        Map<String, SourceNode> top = new HashMap<>();
        nodes.forEach((path, node) -> {
            SourceNode next = node instanceof SourceNode.Array array
                    ? change.apply(path, array)
                    : new SourceNode.Group(node.attributes(), children.computeIfAbsent(path, _ -> new HashMap<>()));
            (path.isEmpty() ? top : children.computeIfAbsent(parentOf(path), _ -> new HashMap<>()))
                    .put(nameOf(path), next);
        });
        return Objects.requireNonNull(top.get(""));
    }

    public static String parentOf(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    public static String nameOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
