package io.zarrjet.compute.share;

import io.zarrjet.io.memory.Layouts;
import io.zarrjet.nd.Region;
import io.zarrjet.tally.Tallies;
import io.zarrjet.tally.TallyForm;
import java.io.Serializable;
import java.util.Arrays;

/// What a share of the source adds to a region of a reduction's result. Immutable.
///
/// It lets several machines share one reduction. The serial form is for tasks that run the same release.
public final class PartialResult implements Serializable {
    private static final long serialVersionUID = 1;

    /// What each cell keeps.
    private final TallyForm form;

    /// Where the cells start.
    private final long[] start;

    /// The extents of the cells.
    private final long[] shape;

    /// The tallies.
    private final long[] words;

    public PartialResult(Region cells, Tallies tallies) {
        form = tallies.form();
        start = cells.start();
        shape = cells.shape();
        words = tallies.memory().toArray(Layouts.LONG);
    }

    /// The result of both shares. Merge in a fixed order to get the same rounding each time.
    ///
    /// @throws IllegalArgumentException if the other is of another region or aggregation
    public PartialResult merge(PartialResult other) {
        if (!form.equals(other.form) || !Arrays.equals(start, other.start) || !Arrays.equals(shape, other.shape)) {
            throw new IllegalArgumentException("partial results of different regions or aggregations");
        }
        try (Tallies both = tallies();
                Tallies more = other.tallies()) {
            long[] step = {1};
            both.merge(more, new long[] {both.cells()}, 0, step, 0, step);
            return new PartialResult(cells(), both);
        }
    }

    public Region cells() {
        return Region.of(start, shape);
    }

    public TallyForm form() {
        return form;
    }

    public Tallies tallies() {
        return Tallies.of(form, words);
    }
}
