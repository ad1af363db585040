package io.zarrjet.spark;

import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.io.Serializable;

/// Computes one block of a [BlockMap]. It travels to the executors, and may run more than once for a block, so it must
/// give the same result each time. A task calls it from one thread.
@FunctionalInterface
public interface BlockFunction extends Serializable {
    /// Both arrays are contiguous, and must not be kept after the call.
    ///
    /// @param region where the block lies in the arrays
    /// @param in the source's elements there, with the halo on both sides of each axis, also at the array's edges:
    ///     the element for `out`'s index `i` is at `i + halo`
    /// @param out has the region's shape and the destination's type, and starts as the destination's fill value
    void apply(Region region, NdArray in, NdArray out);
}
