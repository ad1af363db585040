package io.zarrjet.copy.plan;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.nd.DataType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An array to copy from.
public sealed interface SourceArray {
    DataType type();

    long[] shape();

    List<@Nullable String> dimensionNames();

    /// A Zarr array.
    record InStore(StoredArray array) implements SourceArray {
        @Override
        public DataType type() {
            return array.metadata().type();
        }

        @Override
        public long[] shape() {
            return array.metadata().shape();
        }

        @Override
        public List<@Nullable String> dimensionNames() {
            return array.metadata().dimensionNames();
        }
    }

    /// Values from anywhere else.
    ///
    /// @param block the preferred shape of a read, or null
    record Foreign(SourceNode.Array node, long @Nullable [] block) implements SourceArray {
        public static Foreign of(SourceNode.Array node) {
            long[] shape = node.values().shape();
            long[] block = node.values().blockShape();
            if (block != null
                    && (block.length != shape.length || Arrays.stream(block).anyMatch(edge -> edge < 1))) {
                throw new IllegalArgumentException("a source of shape " + Arrays.toString(shape)
                        + " cannot have blocks of " + Arrays.toString(block));
            }
            if (!node.dimensionNames().isEmpty() && node.dimensionNames().size() != shape.length) {
                throw new IllegalArgumentException("the dimension names " + node.dimensionNames()
                        + " do not fit the shape " + Arrays.toString(shape));
            }
            if (block == null) {
                return new Foreign(node, null);
            }
            long[] inside = new long[shape.length];
            Arrays.setAll(inside, axis -> Math.min(block[axis], Math.max(1, shape[axis])));
            return new Foreign(node, inside);
        }

        @Override
        public DataType type() {
            return node.values().dataType();
        }

        @Override
        public long[] shape() {
            return node.values().shape();
        }

        @Override
        public List<@Nullable String> dimensionNames() {
            return Collections.<@Nullable String>unmodifiableList(node.dimensionNames());
        }
    }
}
