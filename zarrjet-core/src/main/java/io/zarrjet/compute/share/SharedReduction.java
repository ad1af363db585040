package io.zarrjet.compute.share;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.util.List;

/// The values of a reduction along axes, as several machines compute them. The result is cut into *parts*, and the
/// source behind each part into *shares*.
public interface SharedReduction extends ArraySource {
    /// Cuts a region of the result into parts, between the chunks of the source. It gives at least `wanted` parts
    /// if there are enough chunks, and more where memory requires that.
    List<Region> parts(Region region, int wanted);

    /// Into how many shares [#partial] can cut the source without cutting a chunk. It is at least 1.
    long maxShares();

    /// Reads one share of the source for a region of the result. Merge all shares, and pass that to [#finish].
    ///
    /// @param region not empty. Memory is needed for all of it, so take one of the [#parts].
    /// @param share from 0 to below `shares`
    /// @param shares up to [#maxShares]
    PartialResult partial(Region region, int share, int shares);

    /// The elements of a region, from the merged results of all its shares.
    ///
    /// @throws IllegalArgumentException if those are of another aggregation
    NdArray finish(PartialResult merged);
}
