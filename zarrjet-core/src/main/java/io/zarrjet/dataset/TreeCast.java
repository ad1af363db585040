package io.zarrjet.dataset;

import io.zarrjet.ZarrArray;
import io.zarrjet.cf.Packing;
import io.zarrjet.copy.Derivation;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.tree.NodeTable;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.source.CastSource;
import io.zarrjet.nd.strided.NumberCast;
import io.zarrjet.nd.strided.View;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Casts the data of a tree: see [SourceSteps#casting(DataType)].
final class TreeCast {
    private final DataType type;
    private final boolean clip;
    private final List<String> warnings = new ArrayList<>();
    private boolean any;

    TreeCast(DataType type, boolean clip) {
        this.type = type;
        this.clip = clip;
    }

    Derivation apply(OpenedSource source) {
        Map<String, SourceNode> nodes = NodeTable.of(source);
        Set<String> placing = new HashSet<>();
        nodes.values().forEach(node -> placing.addAll(VariableChoice.namedIn(node, VariableChoice.PLACING)));
        SourceNode root = NodeTable.map(nodes, (path, array) -> {
            String name = NodeTable.nameOf(path);
            Variable variable = Variable.of(array, source.locate(path));
            boolean chosen = path.isEmpty()
                    || (isData(variable)
                            && !placing.contains(name)
                            && !variable.dimensionNames().contains(name));
            any |= chosen;
            return chosen ? cast(variable) : array;
        });
        if (!any) {
            throw new IllegalArgumentException(source.location() + " has no numeric data to cast to " + type);
        }
        return Derivation.of(root, "--dtype " + type + (clip ? " --clip" : "")).withWarnings(warnings);
    }

    private static boolean isData(Variable variable) {
        // In netCDF, xarray writes booleans as bytes with this attribute.
        return (variable.meaning().isNumeric() || variable.stored().dataType().kind() == DataType.Kind.COMPLEX)
                && !variable.meaning().countsTime()
                && !"bool".equals(variable.attributes().get("dtype"));
    }

    private SourceNode cast(Variable variable) {
        SourceNode.Array array = variable.source();
        Packing packing = variable.packing();
        if (packing.storedType().equals(type) && packing.type().equals(type)) {
            return array;
        }
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>(array.attributes());
        ArraySource values = array.values();
        if (attributes.remove("_Unsigned") != null) {
            values = Packing.of(
                            packing.storedType(),
                            Map.of("_Unsigned", packing.type().kind() == DataType.Kind.UINT))
                    .decode(values);
        }
        CastSource cast = new CastSource(values, type, clip, variable.location());
        castMarks(variable, attributes);
        // In Zarr v2 the fill value also marks what is missing, which a clipped or rounded one must not.
        ZarrArray model = array.model();
        NdArray fill = values.fillValue();
        boolean marks = model != null
                && model.zarrFormat() == 2
                && !array.dimensionNames().isEmpty();
        boolean lost = marks && fill != null && fitted(fill) == null;
        return array.derive(lost ? cast.withoutFill() : cast, attributes, array.dimensionNames());
    }

    private boolean toIntegers() {
        return type.kind() == DataType.Kind.INT || type.kind() == DataType.Kind.UINT;
    }

    private void castMarks(Variable variable, Map<String, @Nullable Object> attributes) {
        List<Number> marks = new ArrayList<>();
        for (Number mark : variable.packing().missingValues()) {
            NdArray fitted = fitted(NdArray.scalar(variable.packing().type(), mark));
            if (fitted != null && fitted.get() instanceof Number number) {
                marks.add(number instanceof Float single ? (Number) single.doubleValue() : number);
            } else {
                warnings.add(variable.location() + ": " + type + " cannot hold " + mark
                        + ", which marks missing values; any that are copied will read as ordinary ones");
            }
        }
        if (variable.packing().missingValues().isEmpty() && !toIntegers()) {
            return;
        }
        boolean filled = attributes.remove("_FillValue") != null && !marks.isEmpty();
        boolean listed = attributes.remove("missing_value") != null && !marks.isEmpty();
        if (filled) {
            attributes.put("_FillValue", marks.getFirst());
        }
        if (listed) {
            List<Number> rest = filled && marks.size() > 1 ? marks.subList(1, marks.size()) : marks;
            attributes.put("missing_value", rest.size() == 1 ? rest.getFirst() : rest);
        }
    }

    /// A value in the new type, or null if an integer would differ from it, or it is out of range.
    private @Nullable NdArray fitted(NdArray value) {
        View result = new NumberCast(value.dataType(), type, false).scalar((View) value);
        boolean rounded = result != null
                && toIntegers()
                && value.get() instanceof Number number
                && result.get() instanceof Number whole
                && (number.doubleValue() != whole.doubleValue() || number.longValue() != whole.longValue());
        return rounded ? null : result;
    }
}
