package io.zarrjet.openpmd;

/// Keeps the particles whose quantity lies strictly between two bounds.
///
/// The quantity is one of [Species#quantities], and need not be among those that are read. An infinite bound is
/// none, and a value of NaN fails any other bound.
public final class Range {
    final String quantity;
    final double lower;
    final double upper;

    private Range(String quantity, double lower, double upper) {
        if (!(lower <= upper)) {
            throw new IllegalArgumentException("no range of " + quantity + " goes from " + lower + " to " + upper);
        }
        this.quantity = quantity;
        this.lower = lower;
        this.upper = upper;
    }

    /// The values greater than one bound and less than another.
    ///
    /// @throws IllegalArgumentException if a bound is NaN, or they are out of order
    public static Range between(String quantity, double lower, double upper) {
        return new Range(quantity, lower, upper);
    }

    /// The values greater than a bound.
    public static Range above(String quantity, double lower) {
        return new Range(quantity, lower, Double.POSITIVE_INFINITY);
    }

    /// The values less than a bound.
    public static Range below(String quantity, double upper) {
        return new Range(quantity, Double.NEGATIVE_INFINITY, upper);
    }

    /// Reads `ux=1:`, `z=:2e-5` or `x=-1:1`.
    ///
    /// @throws IllegalArgumentException if the text has another form
    public static Range parse(String text) {
        int equals = text.lastIndexOf('=');
        String[] bounds = text.substring(equals + 1).split(":", -1);
        String expected = "\"" + text + "\" is no range such as ux=1:, z=:2e-5 or x=-1:1";
        if (equals < 1 || bounds.length != 2) {
            throw new IllegalArgumentException(expected);
        }
        try {
            return new Range(
                    text.substring(0, equals).strip(),
                    bounds[0].isBlank() ? Double.NEGATIVE_INFINITY : Double.parseDouble(bounds[0]),
                    bounds[1].isBlank() ? Double.POSITIVE_INFINITY : Double.parseDouble(bounds[1]));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(expected, e);
        }
    }

    /// The form that [#parse] reads.
    @Override
    public String toString() {
        return quantity + "=" + lower + ":" + upper;
    }
}
