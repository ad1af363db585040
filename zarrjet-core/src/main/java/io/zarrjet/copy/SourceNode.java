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
    final class Group implements SourceNode {
        private final Map<String, ? extends @Nullable Object> attributes;
        private final Map<String, ? extends SourceNode> children;

        /// The maps are not copied, and must not change while a copy is open.
        ///
        /// @param children by name, which must be one that Zarr allows, and so has no `/`
        public Group(Map<String, ? extends @Nullable Object> attributes, Map<String, ? extends SourceNode> children) {
            this.attributes = attributes;
            this.children = children;
        }

        @Override
        public Map<String, ? extends @Nullable Object> attributes() {
            return attributes;
        }

        /// The groups and arrays directly in this one, by name.
        public Map<String, ? extends SourceNode> children() {
            return children;
        }
    }

    /// An array. A copy honours the [ArraySource#blockShape], [ArraySource#isSequential],
    /// [ArraySource#dataRegions] and [ArraySource#fillValue] of its values.
    final class Array implements SourceNode {
        private final ArraySource values;
        private final Map<String, ? extends @Nullable Object> attributes;
        private final List<? extends @Nullable String> dimensionNames;

        /// An array with no attributes or dimension names.
        public Array(ArraySource values) {
            this(values, Map.of(), List.of());
        }

        /// The map and the list are not copied, and must not change while a copy is open.
        public Array(
                ArraySource values,
                Map<String, ? extends @Nullable Object> attributes,
                List<? extends @Nullable String> dimensionNames) {
            this.values = values;
            this.attributes = attributes;
            this.dimensionNames = dimensionNames;
        }

        /// The elements.
        public ArraySource values() {
            return values;
        }

        @Override
        public Map<String, ? extends @Nullable Object> attributes() {
            return attributes;
        }

        /// A name or null for each axis, or an empty list.
        public List<? extends @Nullable String> dimensionNames() {
            return dimensionNames;
        }
    }
}
