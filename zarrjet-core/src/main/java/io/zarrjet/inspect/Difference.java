package io.zarrjet.inspect;

import io.zarrjet.ProgressListener;
import io.zarrjet.nd.ArraySource;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The first element, in C order, in which two arrays differ.
///
/// Elements are compared bit for bit, as a [Digest] does: a NaN equals the same NaN, and `-0.0` differs from `0.0`.
///
/// @param left the element of the first array, as [io.zarrjet.nd.NdArray#get] gives it
/// @param right that of the second
public record Difference(List<Long> index, Object left, Object right) {
    /// Copies the index.
    public Difference {
        index = List.copyOf(index);
    }

    /// The first difference, or null if there is none. It reads little past it, in twice the memory of a [Scan].
    ///
    /// @throws IllegalArgumentException if the shapes or the types differ
    public static @Nullable Difference first(ArraySource left, ArraySource right) {
        return first(left, right, (_, _) -> {});
    }

    /// The same, reporting the elements that are done.
    public static @Nullable Difference first(ArraySource left, ArraySource right, ProgressListener progress) {
        if (!left.dataType().equals(right.dataType()) || !Arrays.equals(left.shape(), right.shape())) {
            throw new IllegalArgumentException("cannot compare " + left.dataType() + Arrays.toString(left.shape())
                    + " with " + right.dataType() + Arrays.toString(right.shape()));
        }
        try (Comparison comparison = new Comparison(left, right, progress)) {
            return comparison.run();
        }
    }
}
