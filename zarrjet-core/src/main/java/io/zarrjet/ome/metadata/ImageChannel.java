package io.zarrjet.ome.metadata;

import org.jspecify.annotations.Nullable;

/// How a viewer shows one channel.
///
/// @param name its label, or null
/// @param color six hexadecimal digits, `RRGGBB`, or null
/// @param range its display range, or null
public record ImageChannel(
        @Nullable String name,
        @Nullable String color,
        @Nullable DisplayRange range) {
    /// A channel without a display range.
    public ImageChannel(@Nullable String name, @Nullable String color) {
        this(name, color, null);
    }

    /// The values that a viewer spreads between black and the channel's colour.
    ///
    /// @param min the least value that its slider offers
    /// @param max the greatest value that its slider offers
    /// @param start the value that is black at first
    /// @param end the value that has the full colour at first
    public record DisplayRange(double min, double max, double start, double end) {}
}
