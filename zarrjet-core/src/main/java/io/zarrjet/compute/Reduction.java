package io.zarrjet.compute;

import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.io.Serializable;

/// A reduction of the caller's own, for [Reduce#using]: a partial result for a block, and a way to merge two.
///
/// Partial results are made by several threads at once. They are merged by one, in an order that does not depend
/// on the number of cores. Only on Spark must the reduction and its results really be serializable.
///
/// @param <P> a partial result, and the result
public interface Reduction<P> extends Serializable {
    /// A new result for no elements.
    P empty();

    /// The result for a block.
    ///
    /// @param region where the block lies in the values that are reduced
    /// @param values contiguous unless they come from [#absent]. They must not be changed, or kept after the call.
    P partial(Region region, NdArray values);

    /// The result for a region that stores nothing. By default it is the [#partial] result of the fill value,
    /// broadcast. Override it for sparse arrays, where such a region can have more elements than can be visited.
    ///
    /// @param fill the value of all its elements, of rank 0
    default P absent(Region region, NdArray fill) {
        return partial(region, fill.broadcastTo(region.shape()));
    }

    /// Joins two results. It may change and return `earlier`.
    P merge(P earlier, P later);
}
