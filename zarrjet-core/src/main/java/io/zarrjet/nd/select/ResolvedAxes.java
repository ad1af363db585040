package io.zarrjet.nd.select;

import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.View;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Every combination of the indices picked on each axis.
record ResolvedAxes(Picks[] picks, boolean[] dropped) implements Resolved {
    static ResolvedAxes of(Region region, long[] shape) {
        if (region.rank() != shape.length || !Region.ofShape(shape).contains(region)) {
            throw new IndexOutOfBoundsException("region [" + region + "] is outside shape " + Arrays.toString(shape));
        }
        Picks[] picks = new Picks[shape.length];
        for (int axis = 0; axis < picks.length; axis++) {
            picks[axis] = Picks.stepped(region.start(axis), 1, region.extent(axis));
        }
        return new ResolvedAxes(picks, new boolean[picks.length]);
    }

    @Override
    public long[] shape() {
        long[] extents = new long[picks.length];
        for (int axis = 0; axis < picks.length; axis++) {
            extents[axis] = picks[axis].count();
        }
        return kept(extents);
    }

    private long[] kept(long[] values) {
        int rank = 0;
        for (int axis = 0; axis < picks.length; axis++) {
            if (!dropped[axis]) {
                values[rank++] = values[axis];
            }
        }
        return Arrays.copyOf(values, rank);
    }

    @Override
    public Region bounds() {
        return Picks.bounds(picks);
    }

    @Override
    public Resolved part(Region ofResult) {
        Picks[] part = picks.clone();
        for (int axis = 0, resultAxis = 0; axis < part.length; axis++) {
            if (!dropped[axis]) {
                part[axis] = picks[axis].part(ofResult.start(resultAxis), ofResult.extent(resultAxis));
                resultAxis++;
            }
        }
        return new ResolvedAxes(part, dropped);
    }

    @Override
    public Piece bind(View values) {
        long[] extents = new long[picks.length];
        long[] strides = new long[picks.length];
        for (int axis = 0, resultAxis = 0; axis < picks.length; axis++) {
            extents[axis] = picks[axis].count();
            strides[axis] = dropped[axis] ? 0 : values.strides()[resultAxis++];
        }
        return AxesPiece.of(picks, values.with(values.offset(), extents, strides));
    }

    @Override
    public View viewOf(View array) {
        long offset = array.offset();
        long[] strides = new long[picks.length];
        for (int axis = 0; axis < picks.length; axis++) {
            if (!picks[axis].isStepped()) {
                return Resolved.super.viewOf(array);
            }
            offset += picks[axis].firstIndex() * array.strides()[axis];
            strides[axis] = picks[axis].step() * array.strides()[axis];
        }
        return array.with(offset, shape(), kept(strides));
    }

    @Override
    public int @Nullable [] boxAxes() {
        boolean box = Arrays.stream(picks).allMatch(axis -> axis.isStepped() && axis.step() == 1);
        return box
                ? IntStream.range(0, picks.length)
                        .filter(axis -> !dropped[axis])
                        .toArray()
                : null;
    }
}
