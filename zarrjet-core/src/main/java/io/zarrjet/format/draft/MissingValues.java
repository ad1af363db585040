package io.zarrjet.format.draft;

import io.zarrjet.format.Json;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.strided.View;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Keeps what xarray masks when an array changes its format. xarray takes the value that marks missing data from the
/// fill value in v2, and from an attribute in v3.
final class MissingValues {
    private static final String ATTRIBUTE = "_FillValue";

    private MissingValues() {}

    /// The attributes in v3 of an array that xarray could read in v2.
    static Map<String, @Nullable Object> inV3(Map<String, @Nullable Object> attributes, @Nullable View fill) {
        Object marker = marker(fill);
        return marker == null || attributes.containsKey(ATTRIBUTE)
                ? attributes
                : Json.with(attributes, ATTRIBUTE, marker);
    }

    /// The attributes in v2, where the fill value says the same.
    static Map<String, @Nullable Object> inV2(Map<String, @Nullable Object> attributes, @Nullable View fill) {
        Object marker = marker(fill);
        return marker != null && marker.equals(attributes.get(ATTRIBUTE))
                ? Json.without(attributes, ATTRIBUTE)
                : attributes;
    }

    /// An integer as itself, and a real number as the Base64 of a little-endian double. NaN needs no marker.
    private static @Nullable Object marker(@Nullable View fill) {
        if (fill == null) {
            return null;
        }
        return switch (fill.dataType().kind()) {
            case INT, UINT -> fill.getLong() < 0 ? fill.get() : (Object) fill.getLong();
            case FLOAT ->
                Double.isNaN(fill.getDouble())
                        ? null
                        : Base64.getEncoder()
                                .encodeToString(NdArray.of(new double[] {fill.getDouble()})
                                        .toByteArray());
            default -> null;
        };
    }
}
