package io.zarrjet.search;

import io.zarrjet.index.Ordinals;
import io.zarrjet.nd.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/// One end of the numbers that a [Criterion] names.
///
/// @param exact null for an infinity
/// @param included whether the end itself belongs to them
record Threshold(double nearest, @Nullable BigDecimal exact, boolean included) {
    static final Threshold LOWEST = new Threshold(Double.NEGATIVE_INFINITY, null, true);
    static final Threshold HIGHEST = new Threshold(Double.POSITIVE_INFINITY, null, true);

    /// Beyond every integer type.
    private static final double FAR = 1e20;

    /// @param text in lower case
    /// @throws NumberFormatException if it is no number
    static Threshold parse(String text, boolean included) {
        return switch (text) {
            case "inf", "+inf", "infinity", "+infinity" -> new Threshold(Double.POSITIVE_INFINITY, null, included);
            case "-inf", "-infinity" -> new Threshold(Double.NEGATIVE_INFINITY, null, included);
            case "true" -> parse("1", included);
            case "false" -> parse("0", included);
            default -> {
                BigDecimal exact = new BigDecimal(text);
                yield new Threshold(exact.doubleValue(), exact, included);
            }
        };
    }

    boolean isAbove(Threshold other) {
        return exact != null && other.exact != null ? exact.compareTo(other.exact) > 0 : nearest > other.nearest;
    }

    /// The outermost `double` on the side that is wanted, once this is rounded to a floating-point type. NaN if there
    /// is none.
    ///
    /// @param inwards 1 for a lower end, and -1 for an upper one
    double real(DataType type, int inwards) {
        Ordinals ordinals = new Ordinals(type);
        double rounded = ordinals.scalar(ordinals.ofNumber(nearest)).getDouble();
        double towards = inwards * Double.POSITIVE_INFINITY;
        if (Double.isInfinite(rounded) && exact != null) {
            // No element equals a number that is too large for its type, and an infinite one lies beyond it.
            return rounded == towards ? towards : Math.nextAfter(rounded, towards);
        }
        return included ? rounded : rounded == towards ? Double.NaN : Math.nextAfter(rounded, towards);
    }

    /// The values of an integer type, or of bool, between two ends. Null if there are none.
    static NumberOrder.@Nullable Bounds integersBetween(Threshold low, Threshold high, DataType type) {
        BigInteger range = BigInteger.ONE.shiftLeft(8 * type.itemSize());
        BigInteger min = type.kind() == DataType.Kind.INT ? range.shiftRight(1).negate() : BigInteger.ZERO;
        BigInteger max = min.add(range).subtract(BigInteger.ONE);
        BigInteger least = low.integer(1).max(min);
        BigInteger greatest = high.integer(-1).min(type.equals(DataType.BOOL) ? BigInteger.ONE : max);
        if (least.compareTo(greatest) > 0) {
            return null;
        }
        // Every byte but 0 is true.
        return new NumberOrder.Bounds(least, type.equals(DataType.BOOL) && greatest.signum() > 0 ? max : greatest);
    }

    private BigInteger integer(int inwards) {
        // Rounding a number with a vast exponent would take for ever, and others round the same way.
        BigDecimal tame = exact == null || Math.abs(nearest) > FAR
                ? new BigDecimal(Math.copySign(FAR, nearest))
                : Math.abs(nearest) < 0.5 ? BigDecimal.valueOf(exact.signum(), 1) : exact;
        BigInteger whole = tame.setScale(0, inwards > 0 == included ? RoundingMode.CEILING : RoundingMode.FLOOR)
                .toBigInteger();
        return included ? whole : whole.add(BigInteger.valueOf(inwards));
    }
}
