package io.zarrjet.dataset;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.Derivation;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.tree.NodeTable;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.AxisSelection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Selects by coordinate from all arrays of a tree. A group takes the positions from its own coordinate of a name,
/// or else from the nearest one above.
final class TreeSelection {
    private final List<LabelTerm> terms;
    private final Map<String, SourceNode> nodes;
    /// By the path of each group.
    private final Map<String, Level> levels = new HashMap<>();

    private final Set<String> axes = new LinkedHashSet<>();
    private final Set<LabelTerm> used = new HashSet<>();
    private final List<String> warnings = new ArrayList<>();

    private record Choice(Coordinate coordinate, Index index) {}

    /// @param choices by the name of their axis
    private record Level(Scope scope, Map<String, Choice> choices) {}

    private TreeSelection(String labels, Map<String, SourceNode> nodes) {
        terms = LabelTerm.parse(labels);
        this.nodes = nodes;
    }

    static Derivation apply(OpenedSource source, ZarrOptions options, String labels) {
        String description = "--sel " + labels;
        try (Scope scope = Scope.of(source, options)) {
            if (!(source.root() instanceof SourceNode.Group root)) {
                Variable part = Variable.of(source, scope, null).select(labels);
                return Derivation.of(part.node(), description).withWarnings(part.selectionWarnings());
            }
            TreeSelection selection = new TreeSelection(labels, source.walk(TreeSelection::passOver));
            selection.resolve(scope);
            return Derivation.of(selection.selected("", root), description)
                    .withWarnings(List.copyOf(new LinkedHashSet<>(selection.warnings)));
        }
    }

    /// A member that cannot be opened fails again for whoever wants it. A store's failure may not.
    private static void passOver(String path, ZarrException failure) {
        if (failure instanceof StoreException) {
            throw failure;
        }
    }

    private void resolve(Scope top) {
        levels.put("", level(top));
        nodes.forEach((path, node) -> {
            Level above = levels.get(NodeTable.parentOf(path));
            if (node instanceof SourceNode.Array array) {
                array.dimensionNames().stream().filter(Objects::nonNull).forEach(axes::add);
            } else if (above != null) {
                levels.put(path, level(above.scope.inner(NodeTable.nameOf(path), (SourceNode.Group) node)));
            }
        });
        for (LabelTerm term : terms) {
            if (!used.contains(term)) {
                throw term.unknown(top.location(), axes, top);
            }
        }
    }

    private Level level(Scope scope) {
        Map<String, Choice> choices = new HashMap<>();
        for (LabelTerm term : terms) {
            Coordinate coordinate = scope.coordinate(term.name());
            if (coordinate != null) {
                used.add(term);
                if (choices.put(coordinate.dimension(), new Choice(coordinate, term.locate(coordinate, warnings)))
                        != null) {
                    throw new IllegalArgumentException("the axis " + coordinate.dimension() + " is selected twice");
                }
            }
        }
        return new Level(scope, choices);
    }

    private SourceNode.Group selected(String path, SourceNode.Group group) {
        return SourceNode.Group.lazy(
                group.attributes(), () -> List.copyOf(group.children().keySet()), name -> {
                    String inner = path.isEmpty() ? name : path + "/" + name;
                    SourceNode child = nodes.containsKey(inner)
                            ? nodes.get(inner)
                            : group.children().get(name);
                    if (child instanceof SourceNode.Array array) {
                        return selected(Objects.requireNonNull(levels.get(path), path), name, array);
                    }
                    return child instanceof SourceNode.Group below ? selected(inner, below) : null;
                });
    }

    private static SourceNode selected(Level level, String name, SourceNode.Array array) {
        Variable variable = new Variable(array, name, level.scope.locate(name), level.scope, null);
        List<@Nullable String> names = variable.dimensionNames();
        Index[] indices = new Index[names.size()];
        Set<String> points = new LinkedHashSet<>();
        boolean changes = false;
        for (int axis = 0; axis < indices.length; axis++) {
            Choice choice = level.choices.get(names.get(axis));
            indices[axis] = choice == null ? Index.all() : choice.index;
            if (choice != null) {
                changes = true;
                choice.coordinate.checkLength(variable.shape()[axis], variable.location());
                Coordinate own = choice.index instanceof AxisSelection.At
                        ? level.scope.coordinate(choice.coordinate.dimension())
                        : null;
                if (own != null && !own.name().equals(name)) {
                    points.add(own.name());
                }
            }
        }
        return changes ? listing(points, variable.select(Selection.of(indices)).node()) : array;
    }

    /// Without its axis, an array is a coordinate only if another lists it as one.
    private static SourceNode listing(Set<String> points, SourceNode.Array array) {
        if (points.isEmpty()) {
            return array;
        }
        Set<String> listed = new LinkedHashSet<>();
        if (array.attributes().get("coordinates") instanceof String given && !given.isBlank()) {
            listed.addAll(List.of(given.strip().split("\\s+", -1)));
        }
        listed.addAll(points);
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>(array.attributes());
        attributes.put("coordinates", String.join(" ", listed));
        return array.derive(array.values(), attributes, array.dimensionNames());
    }
}
