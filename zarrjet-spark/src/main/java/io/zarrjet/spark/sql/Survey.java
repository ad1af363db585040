package io.zarrjet.spark.sql;

import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.spark.sql.TableLayout.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Works out a table's dimensions and columns from metadata alone.
final class Survey {
    private static final Logger LOG = LoggerFactory.getLogger(ZarrDataSource.class);
    private static final int TYPICAL_STRING_BYTES = 64;
    private static final Comparator<Variable> LARGEST_FIRST = Comparator.comparingInt(
                    (Variable variable) -> variable.dimensions.size())
            .thenComparingDouble(variable ->
                    Arrays.stream(variable.array.shape()).asDoubleStream().reduce(1, (a, b) -> a * b))
            .reversed();

    private final ReadOptions options;
    private final OpenedSource root;
    private final List<Variable> variables = new ArrayList<>();
    private final Map<String, Long> extents = new LinkedHashMap<>();

    private record Variable(String name, String path, ColumnArray array, List<String> dimensions) {
        /// An axis without a name, or with one that is taken, is called `dim_0`, `dim_1` and so on.
        static Variable of(String name, String path, ColumnArray array) {
            List<@Nullable String> given = array.dimensionNames();
            List<String> names = new ArrayList<>();
            for (int axis = 0; axis < array.shape().length; axis++) {
                String label = given.isEmpty() ? null : given.get(axis);
                boolean usable = label != null && !label.isEmpty() && !names.contains(label);
                names.add(label != null && usable ? label : "dim_" + axis);
            }
            return new Variable(name, path, array, names);
        }

        boolean isCoordinate() {
            return !path.isEmpty() && dimensions.equals(List.of(name));
        }
    }

    private Survey(ReadOptions options, OpenedSource root) {
        this.options = options;
        this.root = root;
    }

    static TableLayout of(ReadOptions options) {
        try (OpenedSource root = options.open(ZarrOptions.readOnly())) {
            Survey survey = new Survey(options, root);
            survey.findVariables();
            survey.findDimensions();
            TableLayout layout = survey.layout();
            root.warnings().forEach(warning -> LOG.warn("{}", warning));
            return layout;
        }
    }

    private void findVariables() {
        if (!(root.root() instanceof SourceNode.Group group)) {
            if (!options.variables().isEmpty()) {
                throw refusal("is an array, and the option \"variables\" is for groups");
            }
            ColumnArray array = ColumnArray.at(root, "");
            variables.add(Variable.of(array.dimensionNames().contains("value") ? "_value" : "value", "", array));
        } else if (options.variables().isEmpty()) {
            Map<String, SourceNode> children = childrenOf(group);
            children.forEach((name, child) -> {
                if (child instanceof SourceNode.Array array) {
                    variables.add(Variable.of(name, name, new ColumnArray(array, root.locate(name))));
                }
            });
            if (variables.isEmpty()) {
                throw refusal("holds no arrays; load one of its groups: " + children.keySet());
            }
        } else {
            options.variables().forEach(name -> variables.add(Variable.of(name, name, ColumnArray.at(root, name))));
        }
    }

    private Map<String, SourceNode> childrenOf(SourceNode.Group group) {
        Map<String, SourceNode> children = new TreeMap<>();
        ZarrGroup zarr = group.zarr();
        if (zarr != null) {
            // This takes one request for each child, and naming them first would take two.
            zarr.children().forEach((name, child) -> children.put(name, SourceNode.of(child)));
        } else {
            group.children().keySet().forEach(name -> children.put(name, root.get(name)));
        }
        return children;
    }

    private void findDimensions() {
        // The bounds of a coordinate's cells have a dimension of their own, but are not what a dataset is about.
        Set<@Nullable Object> bounds = new HashSet<>();
        variables.forEach(variable -> bounds.add(variable.array.attributes().get("bounds")));
        List<Variable> ranked = new ArrayList<>(variables);
        ranked.sort(Comparator.comparing((Variable variable) -> bounds.contains(variable.name))
                .thenComparing(LARGEST_FIRST));
        List<String> names = options.dimensions();
        if (names.isEmpty()) {
            names = ranked.stream()
                    .limit(options.variables().isEmpty() ? 1 : ranked.size())
                    .flatMap(variable -> variable.dimensions.stream())
                    .toList();
        }
        for (String name : names) {
            Variable first = ranked.stream()
                    .filter(variable -> variable.dimensions.contains(name))
                    .findFirst()
                    .orElseThrow(() -> refusal("no variable has a dimension \"" + name + "\""));
            extents.put(name, first.array.shape()[first.dimensions.indexOf(name)]);
        }
    }

    private TableLayout layout() {
        List<String> names = List.copyOf(extents.keySet());
        List<Field> fields = new ArrayList<>();
        for (String name : names) {
            Variable coordinate = coordinate(name);
            fields.add(
                    coordinate != null && fits(coordinate)
                            ? field(coordinate, names)
                            : new Field(
                                    name,
                                    DataTypes.LongType,
                                    false,
                                    null,
                                    new int[] {fields.size()},
                                    new long[] {1},
                                    Long.BYTES));
        }
        for (Variable variable : variables) {
            boolean dimension = names.contains(variable.name);
            if (!dimension && fits(variable)) {
                fields.add(field(variable, names));
            } else if (!(dimension && variable.isCoordinate())
                    && (variable.path.isEmpty() || !options.variables().isEmpty())) {
                throw refusal("\"" + variable.name + "\" on " + variable.dimensions + " with shape "
                        + Arrays.toString(variable.array.shape()) + " cannot be a column of a table on " + extents);
            }
        }
        long[] shape = extents.values().stream().mapToLong(Long::longValue).toArray();
        if (Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b) >= 0x1p62) {
            throw refusal("a table on " + extents + " would have over 2^62 rows");
        }
        return new TableLayout(options.pinnedTo(root), root.location(), shape, fields);
    }

    private @Nullable Variable coordinate(String name) {
        Variable found = variables.stream()
                .filter(variable -> variable.name.equals(name))
                .findAny()
                .orElse(null);
        boolean plainName = !name.contains("/") && !name.equals(".") && !name.equals("..");
        if (found == null && plainName && !options.variables().isEmpty() && root.root() instanceof SourceNode.Group) {
            try {
                found = Variable.of(name, name, ColumnArray.at(root, name));
            } catch (NodeNotFoundException e) {
                return null;
            }
        }
        return found != null && found.isCoordinate() ? found : null;
    }

    /// Whether a variable lies on the table's dimensions. Unnamed axes of other extents merely are other
    /// dimensions, but a name with two extents is a fault, such as an append that broke off.
    private boolean fits(Variable variable) {
        if (!extents.keySet().containsAll(variable.dimensions)) {
            return false;
        }
        long[] shape = variable.array.shape();
        for (int axis = 0; axis < shape.length; axis++) {
            String name = variable.dimensions.get(axis);
            long extent = Objects.requireNonNull(extents.get(name));
            if (shape[axis] != extent) {
                if (!variable.array.dimensionNames().contains(name)) {
                    return false;
                }
                throw new InvalidMetadataException("dimension \"" + name + "\" has the extent " + shape[axis]
                                + " here, but " + extent + " in another array")
                        .at(variable.array.location());
            }
        }
        return true;
    }

    private Field field(Variable variable, List<String> names) {
        Decoder decoder = Decoder.of(variable.array, options);
        int[] axes = variable.dimensions.stream().mapToInt(names::indexOf).toArray();
        io.zarrjet.nd.DataType stored = variable.array.dataType();
        int itemSize = stored.isVariableLength()
                ? TYPICAL_STRING_BYTES
                : Math.max(stored.itemSize(), decoder.type().defaultSize());
        return new Field(
                variable.name,
                decoder.type(),
                decoder.nullable(),
                variable.path,
                axes,
                variable.array.chunkShape(),
                itemSize);
    }

    private IllegalArgumentException refusal(String problem) {
        return new IllegalArgumentException(root.location() + ": " + problem);
    }
}
