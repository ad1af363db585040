package io.zarrjet.nd;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// An array whose values are produced on demand.
///
/// A write pulls each element exactly once, also when it has to repeat a request to the store. Asking for the shape or
/// the type must pull nothing.
public interface ArraySource {
    /// The type of the elements.
    DataType dataType();

    /// The extent on each axis.
    long[] shape();

    /// Fills all of `out`, which has the region's shape, and must not be kept after the call.
    ///
    /// A write passes a contiguous `out`, and calls from several threads at once unless the source [#isSequential].
    void readInto(Region region, NdArray out);

    /// The shape of the blocks, on a grid from index 0, that are cheapest to pull whole, or null for no preference.
    default long @Nullable [] blockShape() {
        return null;
    }

    /// Whether going back is costly, as in a video. A write then pulls the blocks in C order, on the calling
    /// thread. Without a [#blockShape], the blocks are consecutive runs of the elements in C order.
    default boolean isSequential() {
        return false;
    }

    /// The regions that hold data, which must not overlap, or null if all of the array does. A write pulls nothing
    /// outside them, and gives the rest the [#fillValue], or without one, the destination's.
    default @Nullable List<Region> dataRegions() {
        return null;
    }

    /// The value of elements that were never written, as an array of this type and rank 0, or null for none.
    ///
    /// A new array that is made like this source, and a copy of it, take it as their fill value. In an array with
    /// another fill value, a write stores this one outside the [#dataRegions].
    default @Nullable NdArray fillValue() {
        return null;
    }
}
