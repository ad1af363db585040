package io.zarrjet.nd.select;

import io.zarrjet.nd.Selection;
import io.zarrjet.nd.strided.Shapes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Single elements, by their indices.
///
/// @param indices an array for each axis, since one for each point would keep the collector busy
/// @param misfit a point whose rank differs from the first one's, if there is any
public record PointSelection(int count, long[][] indices, long @Nullable [] misfit) implements Selection {
    public static PointSelection of(long[][] points) {
        long[][] indices = new long[points.length == 0 ? 0 : points[0].length][points.length];
        for (int i = 0; i < points.length; i++) {
            long[] point = points[i];
            if (point.length != indices.length) {
                return new PointSelection(points.length, indices, point.clone());
            }
            for (int axis = 0; axis < point.length; axis++) {
                indices[axis][i] = point[axis];
            }
        }
        return new PointSelection(points.length, indices, null);
    }

    Resolved in(long[] shape) {
        Shapes.size(shape);
        long[] unfit = count > 0 && indices.length != shape.length
                ? Arrays.stream(indices).mapToLong(onAxis -> onAxis[0]).toArray()
                : misfit;
        if (unfit != null) {
            throw new IndexOutOfBoundsException(
                    "point " + Arrays.toString(unfit) + " does not fit shape " + Arrays.toString(shape));
        }
        long[] positions = new long[count];
        for (int axis = 0; axis < indices.length; axis++) {
            addAxis(positions, axis, shape[axis]);
        }
        return new ResolvedPoints(shape, positions);
    }

    private void addAxis(long[] positions, int axis, long extent) {
        long[] onAxis = indices[axis];
        for (int i = 0; i < positions.length; i++) {
            long index = onAxis[i];
            positions[i] = positions[i] * extent
                    + (index >= 0 && index < extent ? index : AxisSelection.absolute(index, axis, extent));
        }
    }

    @Override
    public String toString() {
        return count + " points";
    }
}
