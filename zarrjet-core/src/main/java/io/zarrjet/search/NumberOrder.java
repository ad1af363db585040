package io.zarrjet.search;

import io.zarrjet.cf.Packing;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.strided.Numbers;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/// The numbers of a type in rising order, each with a signed 64-bit rank.
///
/// Unpacking rounds, so dividing a threshold by the scale can be off by one. But unpacking never changes direction,
/// so bisecting the ranks finds the exact edge.
final class NumberOrder {
    private final DataType type;
    private final NdArray element;
    private final long signBit;
    private final long first;
    private final long last;

    /// The numbers of a type from one to another, both included.
    ///
    /// @param least a `Long`, a `BigInteger` for uint64, or a `Double`, like `greatest`
    record Bounds(Number least, Number greatest) {}

    private NumberOrder(DataType type) {
        this.type = type;
        element = NdArray.allocate(type);
        signBit = 1L << (8 * type.itemSize() - 1);
        last = switch (type.kind()) {
            case INT, UINT -> signBit - 1;
            case FLOAT -> Numbers.floatBits(type, Double.POSITIVE_INFINITY);
            default -> throw new IllegalArgumentException(type + " elements are not real numbers");
        };
        first = ~last;
    }

    /// Exactly the numbers that unpack to `low`, `high` or between, or null if none does. Marks for missing values
    /// may lie among them.
    static @Nullable Bounds storedBetween(Packing packing, double low, double high) {
        return new NumberOrder(packing.type()).between(packing, low, high);
    }

    private @Nullable Bounds between(Packing packing, double low, double high) {
        if (!(low <= high)) {
            return null;
        }
        boolean rising = packing.scale() >= 0;
        LongPredicate reached = rank -> rising ? value(packing, rank) >= low : value(packing, rank) <= high;
        LongPredicate passed = rank -> rising ? value(packing, rank) > high : value(packing, rank) < low;
        if (!reached.test(last) || passed.test(first)) {
            return null;
        }
        long least = firstWhere(reached);
        long greatest = passed.test(last) ? firstWhere(passed) - 1 : last;
        return least > greatest ? null : new Bounds(number(least), number(greatest));
    }

    /// The test holds for the last rank.
    private long firstWhere(LongPredicate test) {
        long low = first;
        long high = last;
        while (low < high) {
            long middle = low + ((high - low) >>> 1);
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private double value(Packing packing, long rank) {
        return packing.scale() == 0
                ? packing.offset()
                : packing.unpack(number(rank).doubleValue());
    }

    private Number number(long rank) {
        long bits = switch (type.kind()) {
            case UINT -> rank + signBit;
            case FLOAT -> rank < 0 ? ~rank | signBit : rank;
            default -> rank;
        };
        Numbers.setBits(element.segment(), 0, type.itemSize(), bits);
        return type.kind() == DataType.Kind.FLOAT ? (Number) element.getDouble() : (Number) element.get();
    }
}
