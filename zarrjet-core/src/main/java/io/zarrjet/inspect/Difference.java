package io.zarrjet.inspect;

import io.zarrjet.ProgressListener;
import io.zarrjet.format.Json;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Shapes;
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

    /// The first difference, or null if there is none. It reads little past it, on the calling thread, and in at
    /// most twice the memory of a [Scan].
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
        long total = Region.ofShape(left.shape()).size();
        if (total == 0) {
            return null;
        }
        Layers layers = new Layers(left, commonBlock(left, right), Scan.BUDGET);
        try (NdArray lefts = NdArray.allocate(left.dataType(), layers.largest());
                NdArray rights = NdArray.allocate(left.dataType(), layers.largest())) {
            long done = 0;
            for (Region slab = layers.next(); slab != null; slab = layers.next()) {
                try (NdArray one = Scan.read(left, slab, lefts);
                        NdArray other = Scan.read(right, slab, rights)) {
                    long position = mismatch(one.reshape(one.size()), other.reshape(one.size()));
                    if (position >= 0) {
                        long[] index = Shapes.unravel(position, slab.shape());
                        return new Difference(
                                Json.listOf(Shapes.plus(index, slab.start())), one.get(index), other.get(index));
                    }
                }
                done += slab.size();
                progress.progressed(done, total);
            }
        }
        return null;
    }

    private static long @Nullable [] commonBlock(ArraySource left, ArraySource right) {
        long[] one = left.blockShape();
        long[] other = right.blockShape();
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        long[] larger = new long[one.length];
        Arrays.setAll(larger, axis -> Math.max(one[axis], other[axis]));
        return larger;
    }

    private static long mismatch(NdArray one, NdArray other) {
        if (!one.dataType().isVariableLength()) {
            return Math.floorDiv(
                    one.segment().mismatch(other.segment()), one.dataType().itemSize());
        }
        for (long i = 0; i < one.size(); i++) {
            if (!Arrays.equals(one.getBytes(i), other.getBytes(i))) {
                return i;
            }
        }
        return -1;
    }
}
