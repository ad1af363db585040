package io.zarrjet.copy.plan;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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
    /// @param dimensionNames a name or null for each axis, or empty
    /// @param block the preferred shape of a read, or null
    record Foreign(
            ArraySource values,
            Map<String, ? extends @Nullable Object> attributes,
            List<@Nullable String> dimensionNames,
            @Nullable Object fillValue,
            long @Nullable [] block)
            implements SourceArray {
        public Foreign {
            long[] shape = values.shape();
            if (!dimensionNames.isEmpty() && dimensionNames.size() != shape.length) {
                throw new IllegalArgumentException(
                        "the dimension names " + dimensionNames + " do not fit the shape " + Arrays.toString(shape));
            }
            block = block == null ? null : inside(block, shape);
        }

        private static long[] inside(long[] block, long[] shape) {
            if (block.length != shape.length || Arrays.stream(block).anyMatch(edge -> edge < 1)) {
                throw new IllegalArgumentException("a source of shape " + Arrays.toString(shape)
                        + " cannot have blocks of " + Arrays.toString(block));
            }
            long[] inside = new long[shape.length];
            Arrays.setAll(inside, axis -> Math.min(block[axis], Math.max(1, shape[axis])));
            return inside;
        }

        @Override
        public DataType type() {
            return values.dataType();
        }

        @Override
        public long[] shape() {
            return values.shape();
        }
    }
}
