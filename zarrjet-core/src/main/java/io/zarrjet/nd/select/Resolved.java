package io.zarrjet.nd.select;

import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.strided.View;
import org.jspecify.annotations.Nullable;

/// A selection that has been checked against an array's shape.
public sealed interface Resolved permits ResolvedAxes, ResolvedPoints {
    static Resolved of(Selection selection, long[] shape) {
        if (selection instanceof Region region) {
            return ResolvedAxes.of(region, shape);
        }
        if (selection instanceof AxisSelection axes) {
            return axes.in(shape);
        }
        return selection instanceof PointSelection points ? points.in(shape) : ((MaskSelection) selection).in(shape);
    }

    /// The result's shape.
    long[] shape();

    /// The smallest region of the array that holds all selected elements.
    Region bounds();

    /// The selection that gives only a region of the result.
    Resolved part(Region ofResult);

    /// If the selection is a box that runs forwards, the array's axis for each axis of the result, else null.
    default int @Nullable [] boxAxes() {
        return null;
    }

    /// Pairs the selected elements with memory of the result's shape, which must not be empty.
    Piece bind(View values);

    /// The selected elements of an array in memory.
    ///
    /// @throws IllegalArgumentException if they do not lie at even strides
    default View viewOf(View array) {
        throw new IllegalArgumentException("index lists, points and masks cannot be viewed");
    }
}
