package io.zarrjet.search;

import io.zarrjet.cf.Packing;
import io.zarrjet.index.Ordinals;
import io.zarrjet.index.ValueSet;
import io.zarrjet.nd.DataType;
import java.util.List;
import java.util.Locale;

/// A condition on an element's value. Immutable.
///
/// | Text | Holds for |
/// |---|---|
/// | `>5`, `>=5`, `<5`, `<=5`, `==5` | Numbers that compare so, and never NaN |
/// | `!=5` | All others, NaN included |
/// | `2:5` | Numbers from 2 to 5, both included |
/// | `nan`, `!=nan` | NaN; everything else |
///
/// A number may be `inf` or `-inf`, and `true` and `false` are 1 and 0. As in NumPy, it is rounded to the type of
/// floating-point elements, so that `==0.1` finds the float32 that prints so. Integers are compared exactly.
public final class Criterion {
    private static final List<String> OPERATORS = List.of(">=", "<=", "==", "!=", ">", "<");
    private static final int MAX_LENGTH = 4096;

    private final String text;
    private final Threshold low;
    private final Threshold high;
    private final boolean negated;

    private Criterion(String text, Threshold low, Threshold high, boolean negated) {
        this.text = text;
        this.low = low;
        this.high = high;
        this.negated = negated;
    }

    /// Reads a condition of up to 4,096 characters.
    ///
    /// @throws IllegalArgumentException if the text is none
    public static Criterion parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw malformed("the text of " + text.length() + " characters");
        }
        String plain = text.strip().toLowerCase(Locale.ROOT);
        String operator = "";
        for (String each : OPERATORS) {
            operator = operator.isEmpty() && plain.startsWith(each) ? each : operator;
        }
        String rest = plain.substring(operator.length()).strip();
        if (rest.equals("nan") && !operator.startsWith(">") && !operator.startsWith("<")) {
            return new Criterion(text, Threshold.LOWEST, Threshold.HIGHEST, !operator.equals("!="));
        }
        try {
            if (operator.isEmpty()) {
                return range(text, rest);
            }
            Threshold edge = Threshold.parse(rest, operator.endsWith("="));
            return new Criterion(
                    text,
                    operator.startsWith("<") ? Threshold.LOWEST : edge,
                    operator.startsWith(">") ? Threshold.HIGHEST : edge,
                    operator.equals("!="));
        } catch (NumberFormatException e) {
            throw malformed("\"" + text + "\"");
        }
    }

    private static Criterion range(String text, String ends) {
        int colon = ends.indexOf(':');
        if (colon < 0) {
            throw malformed("\"" + text + "\"");
        }
        Threshold low = Threshold.parse(ends.substring(0, colon).strip(), true);
        Threshold high = Threshold.parse(ends.substring(colon + 1).strip(), true);
        if (low.isAbove(high)) {
            throw new IllegalArgumentException(
                    "the range \"" + text + "\" is empty; give its lower end first, as in '2:5'");
        }
        return new Criterion(text, low, high, false);
    }

    private static IllegalArgumentException malformed(String what) {
        return new IllegalArgumentException(
                what + " is no condition; write one such as '>5', '<=-0.5', '==7', '!=0', '2:5' or 'nan'");
    }

    /// Exactly the stored values whose physical values meet this.
    ValueSet storedValues(Packing packing) {
        Ordinals ordinals = new Ordinals(packing.storedType());
        NumberOrder.Bounds between = packing.decodedType().kind() == DataType.Kind.FLOAT
                ? NumberOrder.storedBetween(
                        packing, low.real(packing.decodedType(), 1), high.real(packing.decodedType(), -1))
                : Threshold.integersBetween(low, high, packing.type());
        ValueSet inside = ValueSet.none(ordinals);
        if (between != null) {
            long first = ordinals.ofNumber(between.least());
            long last = ordinals.ofNumber(between.greatest());
            // Numbers that are stored with the other signedness wrap around.
            inside = first <= last
                    ? inside.plus(first, last)
                    : inside.plus(first, ordinals.highest()).plus(ordinals.lowest(), last);
        }
        ValueSet outside = inside.complement();
        for (long mark : ordinals.ofAll(packing.missingValues())) {
            outside = outside.plus(mark, mark);
        }
        return negated ? outside : outside.complement();
    }

    /// The text that was parsed.
    @Override
    public String toString() {
        return text;
    }
}
