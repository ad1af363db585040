package io.zarrjet.copy;

import io.zarrjet.nd.ArraySource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A group or an array to copy from. Attributes are values that [io.zarrjet.ZarrNode#updateAttributes] takes.
public sealed interface SourceNode {
    /// What becomes the attributes of the Zarr node.
    Map<String, ? extends @Nullable Object> attributes();

    /// A group.
    ///
    /// @param children by name, which must be one that Zarr allows, and so has no `/`
    record Group(Map<String, ? extends @Nullable Object> attributes, Map<String, ? extends SourceNode> children)
            implements SourceNode {}

    /// An array. A copy honours the [ArraySource#blockShape], [ArraySource#isSequential] and
    /// [ArraySource#dataRegions] of its values.
    ///
    /// @param dimensionNames a name or null for each axis, or empty
    /// @param fillValue what [io.zarrjet.ArrayBuilder#fillValue] takes: the value outside the data regions
    record Array(
            ArraySource values,
            Map<String, ? extends @Nullable Object> attributes,
            List<? extends @Nullable String> dimensionNames,
            @Nullable Object fillValue)
            implements SourceNode {
        /// An array with no attributes, names or fill value.
        public Array(ArraySource values) {
            this(values, Map.of(), List.of(), null);
        }
    }
}
