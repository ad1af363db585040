package io.zarrjet.dataset;

import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.tree.NodeTable;
import io.zarrjet.format.json.Json;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.store.key.Keys;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds chosen variables and all that they need. It opens no other, so those may be unreadable.
final class VariableChoice {
    private static final String COORDINATES = "coordinates";

    /// Attributes that name variables which say where values lie.
    static final List<String> PLACING = List.of(COORDINATES, "bounds", "climatology", "grid_mapping");

    private static final List<String> SUPPORTING = List.of("cell_measures", "formula_terms", "ancillary_variables");

    private final OpenedSource source;
    private final Map<String, SourceNode> kept = new HashMap<>();
    private final Deque<String> pending = new ArrayDeque<>();

    private VariableChoice(OpenedSource source) {
        this.source = source;
    }

    static SourceNode of(OpenedSource source, List<String> paths) {
        if (!(source.root() instanceof SourceNode.Group root)) {
            throw new IllegalArgumentException(source.location() + " is one array, and has no variables to choose");
        }
        VariableChoice choice = new VariableChoice(source);
        for (String given : paths) {
            String path = given.replaceAll("^/|/$", "");
            if (!choice.keep(path)) {
                throw new IllegalArgumentException(
                        source.location() + ": there is no variable " + Json.show(given) + "; the members are "
                                + Json.show(new ArrayList<>(
                                        new TreeSet<>(root.children().keySet()))));
            }
        }
        while (!choice.pending.isEmpty()) {
            choice.follow(choice.pending.remove());
        }
        return choice.pruned("", root);
    }

    private boolean keep(String path) {
        if (!kept.containsKey(path)) {
            if (path.isEmpty() || !Keys.isValid(path)) {
                return false;
            }
            try {
                kept.put(path, source.get(path));
            } catch (NodeNotFoundException _) {
                return false;
            }
            pending.add(path);
        }
        return true;
    }

    private void follow(String path) {
        SourceNode node = Objects.requireNonNull(kept.get(path));
        if (node instanceof SourceNode.Group group) {
            group.children().keySet().forEach(name -> keep(path + "/" + name));
            return;
        }
        List<String> needed = new ArrayList<>(namedIn(node, PLACING));
        needed.addAll(namedIn(node, SUPPORTING));
        ((SourceNode.Array) node)
                .dimensionNames().stream().filter(Objects::nonNull).forEach(needed::add);
        for (String name : needed) {
            // As in netCDF-4, a name is looked for in the variable's group, and then in those above.
            String group = name.startsWith("/") ? "" : NodeTable.parentOf(path);
            while (!keep(Keys.prefixOf(group).concat(name.replaceFirst("^/", ""))) && !group.isEmpty()) {
                group = NodeTable.parentOf(group);
            }
        }
    }

    /// The variables that some attributes of a node name. In `area: cell_area` the first word is none, but in a
    /// `grid_mapping` it is.
    static List<String> namedIn(SourceNode node, List<String> attributes) {
        List<String> names = new ArrayList<>();
        for (String attribute : attributes) {
            if (node.attributes().get(attribute) instanceof String text && !text.isBlank()) {
                Stream.of(text.replace(":", ": ").trim().split("\\s+"))
                        .filter(word -> !word.endsWith(":") || attribute.equals("grid_mapping"))
                        .forEach(word -> names.add(word.replace(":", "")));
            }
        }
        return names;
    }

    private SourceNode pruned(String prefix, SourceNode group) {
        Map<String, SourceNode> children = new HashMap<>();
        for (String path : kept.keySet()) {
            if (path.startsWith(prefix)) {
                String name = path.substring(prefix.length()).split("/", 2)[0];
                children.computeIfAbsent(name, _ -> {
                    SourceNode whole = kept.get(prefix + name);
                    return whole != null ? whole : pruned(prefix + name + "/", source.get(prefix + name));
                });
            }
        }
        // xarray lists here the coordinates that belong to no variable.
        List<String> listed = namedIn(group, List.of(COORDINATES));
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>(group.attributes());
        if (listed.retainAll(children.keySet())) {
            attributes.compute(COORDINATES, (_, _) -> listed.isEmpty() ? null : String.join(" ", listed));
        }
        return new SourceNode.Group(attributes, children);
    }
}
