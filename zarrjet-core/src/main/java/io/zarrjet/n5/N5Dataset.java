package io.zarrjet.n5;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.format.json.Json;
import io.zarrjet.format.json.JsonWriter;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.strided.Numbers;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.reference.AxisNames;
import io.zarrjet.store.Store;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The attributes of an N5 dataset, and the Zarr array that it is.
final class N5Dataset {
    private static final Set<String> STRUCTURAL =
            Set.of("dimensions", "blockSize", "dataType", "compression", "compressionType", "n5");

    final Map<String, @Nullable Object> attributes;
    /// In C order.
    final long[] shape;

    private final long[] block;
    private final DataType type;

    N5Dataset(Map<String, @Nullable Object> attributes) {
        this.attributes = attributes;
        shape = reversed(Json.extents(attributes.get("dimensions"), 0, "dimensions"));
        block = reversed(Json.extents(attributes.get("blockSize"), 1, "blockSize"));
        if (block.length != shape.length || shape.length == 0) {
            throw new InvalidMetadataException("dimensions and blockSize must have one number for each of at least"
                    + " one axis, but have " + shape.length + " and " + block.length);
        }
        if (Boolean.TRUE.equals(attributes.get("isLabelMultiset"))) {
            throw new UnsupportedFeatureException("a label multiset has a list for each element, and is not read");
        }
        String name = Json.string(attributes.get("dataType"), "dataType");
        DataType known = Numbers.named(name);
        if (known == null) {
            throw new UnsupportedFeatureException(
                    "the N5 data type " + Json.show(name) + " is not read; only integers and floats are");
        }
        type = known;
    }

    /// A group may have `dataType` or `dimensions` too, to describe what lies in it.
    static boolean isDataset(Map<String, @Nullable Object> attributes) {
        return attributes.containsKey("dimensions")
                && (attributes.containsKey("blockSize")
                        || (attributes.containsKey("dataType") && attributes.containsKey("compression")));
    }

    private static long[] reversed(long[] values) {
        return Shapes.permute(values, Shapes.reversed(values.length));
    }

    /// Before version 1.0, only the name of the compression was stored.
    private Map<String, @Nullable Object> compression() {
        Object given = attributes.get("compression");
        Object named = given != null ? given : attributes.get("compressionType");
        return named instanceof String name ? Json.of("type", name) : Json.object(given, "compression");
    }

    /// @param prefix of its folder in the container
    SourceNode.Array open(Store container, String prefix, N5Geometry geometry, ZarrOptions options) {
        List<CodecSpec> codecs = List.of(
                CodecSpec.of("bytes").with("endian", "big"),
                CodecSpec.of(N5BlockCodec.NAME)
                        .with("shape", Json.listOf(block))
                        .with("compression", compression()));
        byte[] document;
        try {
            document = JsonWriter.bytes(
                    Zarr.newArray(type, shape).chunks(block).codecs(codecs).metadata());
        } catch (IllegalArgumentException e) {
            throw new InvalidMetadataException(String.valueOf(e.getMessage()), e);
        }
        ZarrArray array = Zarr.openArray(new N5Store(container, prefix, document), options.withWritable(false));
        Map<String, @Nullable Object> shown = new LinkedHashMap<>(attributes);
        shown.keySet().removeAll(STRUCTURAL);
        geometry.calibration().attributes().forEach(shown::putIfAbsent);
        return new SourceNode.Array(
                array,
                shown,
                geometry.axes().isEmpty()
                        ? AxisNames.complete(Collections.<@Nullable String>nCopies(shape.length, null), shape)
                        : geometry.names());
    }
}
