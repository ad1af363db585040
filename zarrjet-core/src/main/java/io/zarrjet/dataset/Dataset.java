package io.zarrjet.dataset;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.copy.Sources;
import io.zarrjet.format.json.Json;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.NodeNotFoundException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// A group of variables that share named axes, as in xarray and netCDF. Immutable, and safe for several threads.
///
/// ```java
/// try (Dataset era = Dataset.open("era.zarr")) {
///     Variable summer = era.variable("t2m").select("time=2020-06:2020-08").decoded();
/// }
/// ```
///
/// The variables are the arrays directly in the group. They can be read until the dataset is closed.
public final class Dataset implements AutoCloseable {
    private final SourceNode.Group group;
    private final Scope scope;
    private final @Nullable OpenedSource owned;

    private Dataset(SourceNode.Group group, Scope scope, @Nullable OpenedSource owned) {
        this.group = group;
        this.scope = scope;
        this.owned = owned;
    }

    private static SourceNode.Group groupOf(OpenedSource source) {
        if (source.root() instanceof SourceNode.Group root) {
            return root;
        }
        throw new NodeNotFoundException("this is an array, not a group").at(source.location());
    }

    /// As [#open(String, ZarrOptions)], with the default options.
    public static Dataset open(String location) {
        return open(location, ZarrOptions.readOnly());
    }

    /// Opens any group that [Sources#open] does, and none of its variables yet.
    ///
    /// @throws NodeNotFoundException if there is no group
    public static Dataset open(String location, ZarrOptions options) {
        OpenedSource source = Sources.open(location, options);
        try {
            return new Dataset(groupOf(source), Scope.of(source, options), source);
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
    }

    /// As [#open(SourceRecipe, ZarrOptions)], with the default options.
    public static Dataset open(SourceRecipe recipe) {
        return open(recipe, ZarrOptions.readOnly());
    }

    /// Opens the group that a recipe gives, such as files that are joined. No coordinate is looked for above it.
    ///
    /// @throws NodeNotFoundException if it gives an array
    public static Dataset open(SourceRecipe recipe, ZarrOptions options) {
        OpenedSource source = recipe.open(options);
        try {
            return of(source, true);
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
    }

    /// The root of a source, which stays the caller's to close. No coordinate is looked for above it.
    ///
    /// @throws NodeNotFoundException if it is an array
    public static Dataset of(OpenedSource source) {
        return of(source, false);
    }

    private static Dataset of(OpenedSource source, boolean owned) {
        return new Dataset(groupOf(source), Scope.of(source, null), owned ? source : null);
    }

    /// Any group that is open already. No coordinate is looked for above it.
    ///
    /// @param location for messages
    public static Dataset of(SourceNode.Group group, String location) {
        return new Dataset(group, Scope.of(group, location), null);
    }

    /// The group's attributes.
    public Map<String, ? extends @Nullable Object> attributes() {
        return group.attributes();
    }

    /// Opens one variable. A path such as `forecast/t2m` leads to one in a group beneath, which finds its coordinates
    /// there and in the groups above.
    ///
    /// @throws NodeNotFoundException if the group has no array of that name
    public Variable variable(String name) {
        String[] steps = name.split("/", 2);
        if (steps.length == 2 && group.children().get(steps[0]) instanceof SourceNode.Group inner) {
            return new Dataset(inner, scope.inner(steps[0], inner), null).variable(steps[1]);
        }
        if (group.children().get(name) instanceof SourceNode.Array array) {
            return new Variable(array, name, scope.locate(name), scope, null);
        }
        throw new NodeNotFoundException("there is no variable " + Json.show(name) + "; the members are "
                        + Json.show(
                                new ArrayList<>(new TreeSet<>(group.children().keySet()))))
                .at(scope.location());
    }

    /// Opens all variables, also the coordinates, sorted by name.
    public Map<String, Variable> variables() {
        Map<String, Variable> variables = new LinkedHashMap<>();
        for (String name : new TreeSet<>(group.children().keySet())) {
            if (group.children().get(name) instanceof SourceNode.Array array) {
                variables.put(name, new Variable(array, name, scope.locate(name), scope, null));
            }
        }
        return Collections.unmodifiableMap(variables);
    }

    /// The length of each named axis of the [#variables].
    ///
    /// @throws InvalidMetadataException if two variables disagree about one
    public Map<String, Long> dimensions() {
        Map<String, Long> lengths = new LinkedHashMap<>();
        for (Variable variable : variables().values()) {
            List<@Nullable String> names = variable.dimensionNames();
            long[] shape = variable.shape();
            for (int axis = 0; axis < shape.length; axis++) {
                String name = names.get(axis);
                Long known = name == null ? null : lengths.putIfAbsent(name, shape[axis]);
                if (known != null && known != shape[axis]) {
                    throw new InvalidMetadataException(
                                    "the axis " + name + " has " + shape[axis] + " points, but " + known + " elsewhere")
                            .at(variable.location());
                }
            }
        }
        return Collections.unmodifiableMap(lengths);
    }

    /// The labels that the variable of a name holds, or null if there is none that lies along one axis.
    public @Nullable Coordinate coordinate(String name) {
        return scope.coordinate(name);
    }

    /// The [OpenedSource#warnings] of its source: sentences for people about a gap between joined files, say.
    public List<String> warnings() {
        return scope.warnings().stream().distinct().toList();
    }

    /// Closes what `open` opened.
    @Override
    public void close() {
        if (owned != null) {
            try {
                scope.close();
            } finally {
                owned.close();
            }
        }
    }
}
