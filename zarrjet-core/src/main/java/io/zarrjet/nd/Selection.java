package io.zarrjet.nd;

import io.zarrjet.nd.select.AxisSelection;
import io.zarrjet.nd.select.MaskSelection;
import io.zarrjet.nd.select.PointSelection;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.select.SelectionParser;
import io.zarrjet.nd.strided.View;
import java.util.List;

/// A choice of elements, with NumPy's meaning. Immutable, and independent of any array until it is used.
///
/// An index out of range throws [IndexOutOfBoundsException]. As in NumPy, the bounds of a slice are cut to the array
/// instead. Where a write names an element twice, the later value wins. Only a [Region] can be
/// compared with `equals`.
public sealed interface Selection permits Region, AxisSelection, PointSelection, MaskSelection {
    /// Every element.
    static Selection all() {
        return of();
    }

    /// One [Index] for each axis. Axes that are left out are taken whole. Index lists on several axes choose every
    /// combination, as `numpy.ix_` does.
    static Selection of(Index... indices) {
        return new AxisSelection(List.of(indices));
    }

    /// Reads NumPy's notation for [#of], such as `100, -5:, ::2, ..., [1, 4, 9]`.
    ///
    /// @throws IllegalArgumentException naming the place that cannot be read
    static Selection parse(String text) {
        return SelectionParser.parse(text);
    }

    /// Single elements, each given by all its indices. The result has one axis, in the order given.
    static Selection points(long[]... points) {
        return PointSelection.of(points);
    }

    /// The elements where a boolean array of the same shape is true. The result has one axis, in C order.
    static Selection mask(NdArray mask) {
        return MaskSelection.of((View) mask);
    }

    /// The shape of what this selects from an array of the given shape.
    default long[] shapeIn(long... arrayShape) {
        return Resolved.of(this, arrayShape).shape();
    }

    /// The smallest region that holds all that this selects from an array of the given shape.
    default Region boundsIn(long... arrayShape) {
        return Resolved.of(this, arrayShape).bounds();
    }
}
