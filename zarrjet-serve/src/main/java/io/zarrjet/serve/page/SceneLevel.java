package io.zarrjet.serve.page;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import java.util.Arrays;
import java.util.function.Supplier;

/// One resolution of a [Scene]. Positions are counted in elements of level 0.
///
/// @param stored opens its array, which a level that is never shown is spared
/// @param factor the size of one element, on each axis
/// @param offset where the centre of its first element lies, if that of level 0 lies at 0
record SceneLevel(Supplier<ArraySource> stored, double[] factor, double[] offset) {
    static SceneLevel only(ArraySource stored) {
        double[] ones = new double[stored.shape().length];
        Arrays.fill(ones, 1);
        return new SceneLevel(() -> stored, ones, new double[ones.length]);
    }

    /// The element whose centre is nearest to a position, among `size`.
    long nearest(int axis, double position, long size) {
        return Math.clamp((long) Math.ceil((position - offset[axis]) / factor[axis] - 0.5), 0, size - 1);
    }

    /// The selected elements, as they are stored.
    NdArray read(Selection selection) {
        ArraySource whole = stored.get();
        if (!whole.isSequential()) {
            return readAll(whole.select(selection));
        }
        synchronized (whole) {
            return readAll(whole.select(selection));
        }
    }

    static NdArray readAll(ArraySource source) {
        return source instanceof NdArray values ? values : NdArray.read(source);
    }
}
