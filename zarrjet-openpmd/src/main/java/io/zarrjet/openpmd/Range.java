package io.zarrjet.openpmd;

/// Keeps the particles whose quantity lies strictly between two bounds. An infinite bound is none, and NaN fails any
/// other.
///
/// @param quantity one of [Species#quantities], which need not be among those that are read
public record Range(String quantity, double lower, double upper) {
    /// Checks that the bounds are numbers, and in order.
    public Range {
        if (!(lower <= upper)) {
            throw new IllegalArgumentException("no range of " + quantity + " goes from " + lower + " to " + upper);
        }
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
}
