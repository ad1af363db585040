package io.zarrjet.join;

import io.zarrjet.ZarrOptions;
import io.zarrjet.cf.CfCalendar;
import io.zarrjet.copy.Derivation;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.SourceViews;
import io.zarrjet.nd.strided.Shapes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a [PartSurvey] found, as a step that follows the first piece's recipe. It opens no other piece until that is
/// read, so each process of a copy opens only the files of its own tasks.
///
/// @param conversions by the path of each array that the pieces store in different ways
/// @param varying by the path of a node, the attributes that differ between the pieces
record JoinPlan(
        String dimension,
        List<Piece> pieces,
        Map<String, CommonForm> conversions,
        Map<String, List<String>> varying,
        List<String> warnings,
        String version)
        implements SourceRecipe.Step {
    /// Attributes that would be wrong for the whole, if taken from one piece. Readers mask by some of them.
    static final List<String> RANGES = List.of("actual_range", "valid_range", "valid_min", "valid_max");

    /// What one part gives to a variable.
    ///
    /// @param listed whether it is a Zarr, whose absent chunks are worth finding
    record Piece(SourceRecipe recipe, long length, boolean listed) implements Serializable {}

    @Override
    public Derivation apply(OpenedSource source, ZarrOptions options) {
        PartTree first = PartTree.of(source);
        OpenPieces open = new OpenPieces(pieces, first, options);
        SourceNode root = first.map((path, member) -> joined(path, member, open));
        List<String> locations =
                pieces.stream().map(piece -> piece.recipe.location()).toList();
        return Derivation.of(root, "--concat " + dimension)
                .withWarnings(warnings)
                .withInputs(locations, version, open::close);
    }

    private SourceNode joined(String path, PartArray first, OpenPieces open) {
        int axis = first.axis(dimension);
        if (axis < 0) {
            return first.array();
        }
        CommonForm conversion = conversions.get(path);
        Map<String, @Nullable Object> attributes = attributes(path, first, conversion);
        NdArray fill = first.values().fillValue();
        Encoding encoding = Encoding.of(first);
        if (conversion != null) {
            DataType type = conversion.dataType(first.type());
            fill = type.kind() == DataType.Kind.FLOAT ? NdArray.scalar(type, Double.NaN) : null;
            SourceNode.Array plain = new SourceNode.Array(NdArray.allocate(type), attributes, List.of());
            encoding = Encoding.of(PartArray.of(plain, first.variable().location(), Map.of()));
        }
        PieceSource.Form form = new PieceSource.Form(path, first.values(), encoding, fill, open);
        List<ArraySource> parts = new ArrayList<>(pieces.size());
        long[] shape = first.values().shape();
        for (Piece piece : pieces) {
            parts.add(new PieceSource(form, parts.size(), Shapes.withExtent(shape, axis, piece.length), piece.listed));
        }
        return first.array().derive(SourceViews.concatenate(axis, parts), attributes, first.dimensions());
    }

    private Map<String, @Nullable Object> attributes(String path, PartArray first, @Nullable CommonForm conversion) {
        Map<String, @Nullable Object> attributes =
                new LinkedHashMap<>(first.array().attributes());
        List<String> differing = varying.getOrDefault(path, List.of());
        // Equal limits in packed units mean another range in each piece.
        boolean rescaled = conversion != null && (first.packing().isScaled() || conversion.units() != null);
        attributes.keySet().removeIf(name -> RANGES.contains(name) && (rescaled || differing.contains(name)));
        if (conversion == null || conversion.width() > 0) {
            return attributes;
        }
        attributes = first.packing().decodedAttributes(attributes);
        attributes.keySet().removeAll(List.of("_FillValue", "missing_value"));
        if (conversion.units() != null) {
            attributes.put(PartArray.UNITS, conversion.units());
            if (first.calendar() != CfCalendar.STANDARD) {
                attributes.putIfAbsent(PartArray.CALENDAR, String.valueOf(first.calendar()));
            }
        }
        return attributes;
    }
}
