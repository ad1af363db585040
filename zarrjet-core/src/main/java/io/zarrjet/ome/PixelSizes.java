package io.zarrjet.ome;

import org.jspecify.annotations.Nullable;

/// The sizes of pixels and their units, as files and people give them.
public final class PixelSizes {
    private PixelSizes() {}

    /// Whether a number can be a pixel's size. Files hold 0 or NaN for one that is unknown.
    public static boolean isValid(double size) {
        return size > 0 && Double.isFinite(size);
    }

    /// OME-Zarr's name for a unit's symbol or plural: `micrometer` for `µm`, `um` and `microns`.
    ///
    /// @return other text as it is, and null for `pixel` and for no text, which are no units
    public static @Nullable String unitOf(@Nullable String text) {
        if (text == null) {
            return null;
        }
        String given = text.strip();
        return switch (given) {
            case "", "px", "pixel", "pixels" -> null;
            case "pm" -> "picometer";
            case "\u00c5", "\u212b", "angstroms" -> "angstrom";
            case "nm" -> "nanometer";
            case "um", "\u00b5m", "\u03bcm", "micron", "microns" -> "micrometer";
            case "mm" -> "millimeter";
            case "cm" -> "centimeter";
            case "dm" -> "decimeter";
            case "m" -> "meter";
            case "km" -> "kilometer";
            case "in", "inches" -> "inch";
            case "ps" -> "picosecond";
            case "ns" -> "nanosecond";
            case "us", "\u00b5s", "\u03bcs", "usec" -> "microsecond";
            case "ms", "msec" -> "millisecond";
            case "s", "sec" -> "second";
            case "min", "minutes" -> "minute";
            case "h", "hr", "hours" -> "hour";
            case "d", "days" -> "day";
            default -> given.replaceFirst("met(er|re)s?$", "meter").replaceFirst("seconds$", "second");
        };
    }
}
