package io.zarrjet.format;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A group, which has nothing but its documents.
public record GroupMetadata(Stored stored) implements NodeMetadata {
    /// A new group.
    public static GroupMetadata of(int zarrFormat, Map<String, @Nullable Object> attributes) {
        return new GroupMetadata(
                zarrFormat == 2
                        ? new Stored(2, false, Json.of("zarr_format", 2L), attributes)
                        : Stored.v3(Json.of("zarr_format", 3L, "node_type", "group", "attributes", attributes)));
    }
}
