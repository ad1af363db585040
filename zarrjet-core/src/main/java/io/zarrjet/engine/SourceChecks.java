package io.zarrjet.engine;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.strided.View;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Checks what a lazy source says about itself.
public final class SourceChecks {
    private SourceChecks() {}

    /// A read-only copy of the source's fill value, or null if it has none.
    public static @Nullable View fillOf(ArraySource source) {
        NdArray given = source.fillValue();
        if (given == null) {
            return null;
        }
        if (given.rank() != 0 || !given.dataType().equals(source.dataType())) {
            throw new IllegalArgumentException("the fill value of a source of " + source.dataType()
                    + " must have that type and rank 0, but is " + given);
        }
        View fill = View.allocate(given.dataType(), new long[0]);
        fill.copyFrom(given);
        return fill.readOnly();
    }

    public static void checkBlock(long[] block, long[] shape) {
        if (block.length != shape.length || Arrays.stream(block).anyMatch(edge -> edge < 1)) {
            throw new IllegalArgumentException(
                    "a source of shape " + Arrays.toString(shape) + " cannot have blocks of " + Arrays.toString(block));
        }
    }
}
