package io.zarrjet.copy.plan;

import io.zarrjet.nd.strided.Shapes;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// The boundaries that cut one axis into cells: at `first`, and from there on every `step`; or listed one by one.
///
/// @param listed the boundaries between 0 and `extent`, both exclusive, or null if they are regular
record AxisBoundaries(long extent, long first, long step, long @Nullable [] listed) {
    /// The most boundaries that are ever listed.
    static final int MAX_LISTED = 1 << 22;

    static AxisBoundaries regular(long extent, long first, long step) {
        return first >= extent ? whole(extent) : new AxisBoundaries(extent, first, Math.min(step, extent), null);
    }

    static AxisBoundaries whole(long extent) {
        return new AxisBoundaries(extent, Math.max(1, extent), Math.max(1, extent), null);
    }

    static AxisBoundaries listed(long extent, long[] boundaries) {
        return boundaries.length == 0 ? whole(extent) : new AxisBoundaries(extent, 0, 0, boundaries);
    }

    long count() {
        if (listed != null) {
            return listed.length + 1L;
        }
        return extent == 0 ? 0 : 1 + Math.ceilDiv(extent - first, step);
    }

    long longest() {
        if (listed == null) {
            return Math.max(first, Math.min(step, extent - first));
        }
        long longest = extent - listed[listed.length - 1];
        for (int i = 0; i < listed.length; i++) {
            longest = Math.max(longest, listed[i] - (i == 0 ? 0 : listed[i - 1]));
        }
        return longest;
    }

    private boolean cutsAt(long index) {
        return listed != null ? Arrays.binarySearch(listed, index) >= 0 : index >= first && (index - first) % step == 0;
    }

    /// These cells, joined in runs of `factor`.
    AxisBoundaries joined(long factor) {
        if (factor >= count()) {
            return whole(extent);
        }
        if (listed == null) {
            return regular(extent, first + (factor - 1) * step, step > extent / factor ? extent : factor * step);
        }
        long[] kept = new long[(int) (listed.length / factor)];
        Arrays.setAll(kept, i -> listed[(int) ((i + 1) * factor - 1)]);
        return listed(extent, kept);
    }

    /// These boundaries on an axis of another extent, whose indices are in proportion to this one's.
    AxisBoundaries scaled(long newExtent, LongUnaryOperator index) {
        return listed != null
                ? listed(newExtent, Arrays.stream(listed).map(index).toArray())
                : regular(newExtent, index.applyAsLong(first), index.applyAsLong(step));
    }

    /// The boundaries that both have, so that each cell holds whole cells of either.
    AxisBoundaries common(AxisBoundaries other) {
        if (listed != null) {
            return listed(extent, Arrays.stream(listed).filter(other::cutsAt).toArray());
        }
        if (other.listed != null) {
            return other.common(this);
        }
        if (first == other.first && step == other.step) {
            return this;
        }
        // The Chinese remainder theorem gives the least i for which first + i * step is a boundary of the other.
        long divisor = Shapes.gcd(step, other.step);
        if ((other.first - first) % divisor != 0) {
            return whole(extent);
        }
        BigInteger modulus = BigInteger.valueOf(other.step / divisor);
        BigInteger i = BigInteger.valueOf((other.first - first) / divisor)
                .multiply(BigInteger.valueOf(step / divisor).modInverse(modulus))
                .mod(modulus);
        BigInteger limit = BigInteger.valueOf(extent);
        BigInteger start = i.multiply(BigInteger.valueOf(step)).add(BigInteger.valueOf(first));
        BigInteger period = modulus.multiply(BigInteger.valueOf(step));
        return regular(extent, start.min(limit).longValue(), period.min(limit).longValue());
    }

    /// The extents of the runs of a [io.zarrjet.nd.select.Grid] in which each run but the last has one cell.
    long[] edges() {
        if (listed == null) {
            return first == step ? new long[] {step} : new long[] {first, step};
        }
        long[] edges = new long[listed.length + 1];
        Arrays.setAll(edges, i -> (i == listed.length ? extent : listed[i]) - (i == 0 ? 0 : listed[i - 1]));
        return edges;
    }

    @Override
    public String toString() {
        return listed == null ? first + "+" + step : listed.length + "#" + Arrays.hashCode(listed);
    }
}
