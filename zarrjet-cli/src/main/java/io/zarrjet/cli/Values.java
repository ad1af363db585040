package io.zarrjet.cli;

import java.util.Locale;

/// Reads and prints the kinds of values that several commands share.
final class Values {
    private static final String UNITS = "KMGTPE";

    private Values() {}

    static long integer(String text) {
        try {
            return Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("\"" + text + "\" is not a whole number", e);
        }
    }

    static double real(String text) {
        try {
            return Double.parseDouble(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("\"" + text + "\" is not a number", e);
        }
    }

    /// A whole number from 1.
    static int count(String text) {
        long value = integer(text);
        if (value < 1 || value > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(text + " is not between 1 and " + Integer.MAX_VALUE);
        }
        return (int) value;
    }

    /// Whole numbers between commas. Empty text gives none.
    static long[] integers(String text) {
        String[] parts = text.isBlank() ? new String[0] : text.split(",", -1);
        long[] values = new long[parts.length];
        for (int i = 0; i < parts.length; i++) {
            values[i] = integer(parts[i]);
        }
        return values;
    }

    /// A size such as `4096`, `512M`, `1.5G` or `2GiB`, in powers of 1024.
    static long bytes(String text) {
        String size = text.strip().toUpperCase(Locale.ROOT);
        size = size.substring(0, size.length() - (size.endsWith("IB") ? 2 : size.endsWith("B") ? 1 : 0));
        int power = size.isEmpty() ? 0 : UNITS.indexOf(size.charAt(size.length() - 1)) + 1;
        try {
            double value = Double.parseDouble(size.substring(0, size.length() - Math.min(power, 1)));
            value = Math.scalb(value, 10 * power);
            if (value >= 1 && value < 0x1p63) {
                return (long) value;
            }
        } catch (NumberFormatException e) {
            // Reported below, like a number out of range.
        }
        throw new IllegalArgumentException("\"" + text + "\" is not a size such as 512M or 2G");
    }

    /// Such as `1.50 MiB`.
    static String size(double bytes) {
        int power = Math.min(Math.getExponent(Math.max(1, bytes)) / 10, UNITS.length());
        return power == 0
                ? (long) bytes + " B"
                : decimal(Math.scalb(bytes, -10 * power)) + " " + UNITS.charAt(power - 1) + "iB";
    }

    /// A number that is not negative, with two decimals.
    static String decimal(double value) {
        long hundredths = Math.round(value * 100);
        return (hundredths / 100) + (hundredths % 100 < 10 ? ".0" : ".") + (hundredths % 100);
    }

    /// Such as `1 chunk` or `2 chunks`.
    static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /// Such as `123.45ms`.
    static String millis(long nanos) {
        return decimal(nanos / 1e6).concat("ms");
    }
}
