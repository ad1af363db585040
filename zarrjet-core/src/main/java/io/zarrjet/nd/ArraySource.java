package io.zarrjet.nd;

import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.source.SelectedSource;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An array whose values are produced on demand.
///
/// A write pulls each element that holds data exactly once, also when it has to repeat a request to the store. Asking
/// for the shape or the type must pull nothing.
///
/// A *view* is a source that computes its values from other sources. It should name those as its [#inputSources],
/// and pass on what it can of their [#blockShape], [#blockOffset], [#fillValue] and [#dataRegionsIn].
/// [ForwardingSource] does so for a view that works element by element.
///
/// To read a source into memory, call [NdArray#read(ArraySource)].
public interface ArraySource {
    /// The type of the elements.
    DataType dataType();

    /// The extent on each axis.
    long[] shape();

    /// Fills all of `out`, which has the region's shape, and must not be kept after the call.
    ///
    /// Writes and walks pass a contiguous `out`, and call from several threads at once unless the source
    /// [#isSequential].
    void readInto(Region region, NdArray out);

    /// A selection as a view, which reads nothing until it is pulled.
    ///
    /// @throws IndexOutOfBoundsException if the selection does not fit the shape
    default ArraySource select(Selection selection) {
        return new SelectedSource(this, Resolved.of(selection, shape()));
    }

    /// The shape of the blocks that are cheapest to pull whole, or null for no preference. They lie on a regular
    /// grid, which starts at index 0 unless there is a [#blockOffset].
    default long @Nullable [] blockShape() {
        return null;
    }

    /// Where index 0 lies in its block, on each axis: the first block is shorter by that much. It counts modulo the
    /// [#blockShape], and is 0 by default.
    default long[] blockOffset() {
        return new long[shape().length];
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

    /// Regions inside a given one that hold all its data, found on demand: a stored array lists its store for this.
    /// They may overlap, come in any order, and hold more than the data. Close the stream.
    ///
    /// A walk, a copy or a write takes everything else for the [#fillValue], and ignores these regions if there is
    /// none. [#readInto] must still give that value there. By default they are the parts of the [#dataRegions].
    default Stream<Region> dataRegionsIn(Region region) {
        List<Region> all = dataRegions();
        return (all == null ? Stream.of(region) : all.stream().map(region::intersect)).filter(part -> !part.isEmpty());
    }

    /// The value of elements that were never written, as an array of this type and rank 0, or null for none.
    ///
    /// A new array that is made like this source, and a copy of it, take it as their fill value. In an array with
    /// another fill value, a write stores this one outside the [#dataRegions].
    default @Nullable NdArray fillValue() {
        return null;
    }

    /// The sources that a view takes its values from. By default there are none.
    ///
    /// They tell where the values are stored, so that a copy refuses to overwrite them. A walk uses the memory
    /// budget and the counters of the first stored array behind them.
    default List<ArraySource> inputSources() {
        return List.of();
    }

    /// How many pulls are worth having under way because each waits for a network, or 0 if they only compute. By
    /// default it is the most that any of the [#inputSources] gives.
    default int concurrency() {
        int most = 0;
        for (ArraySource input : inputSources()) {
            most = Math.max(most, input.concurrency());
        }
        return most;
    }
}
