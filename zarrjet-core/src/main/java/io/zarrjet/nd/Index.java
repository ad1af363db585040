package io.zarrjet.nd;

import io.zarrjet.nd.select.AxisSelection;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// What a [Selection] takes from one axis. Negative positions count from the end.
public sealed interface Index permits AxisSelection.Term {
    /// One position, which drops the axis from the result.
    static Index at(long position) {
        return new AxisSelection.At(position);
    }

    /// The whole axis.
    static Index all() {
        return slice(null, null, 1);
    }

    /// From `start`, inclusive, to `end`, exclusive.
    static Index range(long start, long end) {
        return slice(start, end, 1);
    }

    /// Python's `start:end:step`, where null is a bound left out. A negative step runs backwards.
    static Index slice(@Nullable Long start, @Nullable Long end, long step) {
        return new AxisSelection.Slice(start, end, step);
    }

    /// Positions in any order, with repeats allowed.
    static Index list(long... positions) {
        return new AxisSelection.Listed(positions.clone(), -1);
    }

    /// The positions where `mask`, which is as long as the axis, is true.
    static Index mask(boolean... mask) {
        long[] positions =
                LongStream.range(0, mask.length).filter(i -> mask[(int) i]).toArray();
        return new AxisSelection.Listed(positions, mask.length);
    }

    /// As many whole axes as the other indices leave.
    static Index ellipsis() {
        return new AxisSelection.Ellipsis();
    }
}
