package io.zarrjet.nd.select;

import io.zarrjet.nd.Index;
import io.zarrjet.nd.Selection;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A selection that takes something from each axis by itself.
public record AxisSelection(List<Index> indices) implements Selection {
    public sealed interface Term extends Index {}

    public record At(long position) implements Term {
        @Override
        public String toString() {
            return Long.toString(position);
        }
    }

    public record Slice(@Nullable Long start, @Nullable Long end, long step) implements Term {
        public Slice {
            if (step == 0 || step == Long.MIN_VALUE) {
                throw new IllegalArgumentException("a slice cannot have the step " + step);
            }
        }

        Picks in(long extent) {
            long low = step > 0 ? 0 : -1;
            long high = extent + low;
            long from =
                    start == null ? (step > 0 ? low : high) : Math.clamp(start < 0 ? start + extent : start, low, high);
            long to = end == null ? (step > 0 ? high : low) : Math.clamp(end < 0 ? end + extent : end, low, high);
            return Picks.stepped(Math.max(0, from), step, Math.max(0, Math.ceilDiv(to - from, step)));
        }

        @Override
        public String toString() {
            return (start == null ? "" : start) + ":" + (end == null ? "" : end) + (step == 1 ? "" : ":" + step);
        }
    }

    /// @param maskLength the length of the mask that gave the positions, or -1
    public record Listed(long[] positions, long maskLength) implements Term {
        Picks in(int axis, long extent) {
            if (maskLength >= 0 && maskLength != extent) {
                throw new IndexOutOfBoundsException(
                        "a mask of length " + maskLength + " does not fit axis " + axis + " of extent " + extent);
            }
            long[] absolute = new long[positions.length];
            for (int i = 0; i < absolute.length; i++) {
                absolute[i] = absolute(positions[i], axis, extent);
            }
            return Picks.listed(absolute);
        }

        @Override
        public String toString() {
            return Arrays.toString(positions);
        }
    }

    public record Ellipsis() implements Term {
        @Override
        public String toString() {
            return "...";
        }
    }

    static long absolute(long position, int axis, long extent) {
        if (position < -extent || position >= extent) {
            throw new IndexOutOfBoundsException(
                    "index " + position + " is outside axis " + axis + " of extent " + extent);
        }
        return position < 0 ? position + extent : position;
    }

    Resolved in(long[] shape) {
        int ellipses = 0;
        for (Index index : indices) {
            ellipses += index instanceof Ellipsis ? 1 : 0;
        }
        if (ellipses > 1) {
            throw new IllegalArgumentException("selection [" + this + "] has more than one ellipsis");
        }
        int whole = shape.length - (indices.size() - ellipses);
        if (whole < 0) {
            throw new IndexOutOfBoundsException(
                    "selection [" + this + "] has too many indices for shape " + Arrays.toString(shape));
        }
        Picks[] picks = new Picks[shape.length];
        boolean[] dropped = new boolean[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            picks[axis] = Picks.stepped(0, 1, shape[axis]);
        }
        int axis = 0;
        for (Index index : indices) {
            if (index instanceof At at) {
                picks[axis] = Picks.stepped(absolute(at.position(), axis, shape[axis]), 1, 1);
                dropped[axis] = true;
            } else if (index instanceof Slice slice) {
                picks[axis] = slice.in(shape[axis]);
            } else if (index instanceof Listed listed) {
                picks[axis] = listed.in(axis, shape[axis]);
            }
            axis += index instanceof Ellipsis ? whole : 1;
        }
        return new ResolvedAxes(picks, dropped);
    }

    @Override
    public String toString() {
        return indices.stream().map(Object::toString).collect(Collectors.joining(", "));
    }
}
