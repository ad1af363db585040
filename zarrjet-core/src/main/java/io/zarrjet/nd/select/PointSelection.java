package io.zarrjet.nd.select;

import io.zarrjet.nd.Selection;
import io.zarrjet.nd.strided.Shapes;
import java.util.Arrays;

/// Single elements, by their indices.
public record PointSelection(long[][] points) implements Selection {
    public static PointSelection of(long[][] points) {
        return new PointSelection(Arrays.stream(points).map(long[]::clone).toArray(long[][]::new));
    }

    Resolved in(long[] shape) {
        Shapes.size(shape);
        long[] positions = new long[points.length];
        for (int i = 0; i < positions.length; i++) {
            if (points[i].length != shape.length) {
                throw new IndexOutOfBoundsException(
                        "point " + Arrays.toString(points[i]) + " does not fit shape " + Arrays.toString(shape));
            }
            for (int axis = 0; axis < shape.length; axis++) {
                positions[i] = positions[i] * shape[axis] + AxisSelection.absolute(points[i][axis], axis, shape[axis]);
            }
        }
        return new ResolvedPoints(shape, positions);
    }

    @Override
    public String toString() {
        return points.length + " points";
    }
}
