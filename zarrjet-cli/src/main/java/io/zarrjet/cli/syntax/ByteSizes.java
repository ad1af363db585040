package io.zarrjet.cli.syntax;

import java.util.Locale;

/// Numbers of bytes as people write them.
public final class ByteSizes {
    private static final String UNITS = "KMGTPE";

    private ByteSizes() {}

    /// Reads a size such as `4096`, `512M`, `1.5G` or `2GiB`. Units are powers of 1024, in either case.
    ///
    /// @throws IllegalArgumentException if the text is no size from 1 byte to less than 8 EiB
    public static long parse(String text) {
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
}
