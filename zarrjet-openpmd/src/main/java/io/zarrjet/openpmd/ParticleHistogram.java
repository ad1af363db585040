package io.zarrjet.openpmd;

import io.zarrjet.nd.NdArray;
import io.zarrjet.tally.EqualBins;
import java.util.List;

/// The summed weighting of the particles in each bin of one or two quantities. See [Species#histogram].
///
/// As in `numpy.histogram`, a bin holds its lower edge, and the last one also its upper edge.
public final class ParticleHistogram {
    private final List<EqualBins> bins;
    private final List<String> units;
    private final NdArray weights;
    private final long selected;
    private final long binned;

    ParticleHistogram(List<EqualBins> bins, List<String> units, NdArray weights, long selected, long binned) {
        this.bins = bins;
        this.units = units;
        this.weights = weights;
        this.selected = selected;
        this.binned = binned;
    }

    /// The sums as float64, with an axis for each quantity in their order. It need not be closed.
    public NdArray weights() {
        return weights;
    }

    /// The rising edges of an axis's bins. There is one more edge than there are bins.
    public double[] binEdges(int axis) {
        return bins.get(axis).edges();
    }

    /// The unit of an axis's quantity, such as `m`, or the empty string if it has none. A momentum over mass times
    /// the speed of light has `mc`.
    public String unit(int axis) {
        return units.get(axis);
    }

    /// How many particles lie in all the ranges.
    public long selected() {
        return selected;
    }

    /// How many of the [#selected] particles are in a bin. The others lie outside the edges, or have NaN.
    public long binned() {
        return binned;
    }
}
