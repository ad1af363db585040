package io.zarrjet.ome.metadata;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// One dimension of an image.
///
/// @param name the dimension's name, such as `z`
/// @param type [#SPACE], [#TIME], [#CHANNEL], a word of the writer's own, or null
/// @param unit the unit of the scales and translations along it, such as `micrometer`, or null
public record ImageAxis(
        String name, @Nullable String type, @Nullable String unit) {
    /// The type of the two or three axes of space.
    public static final String SPACE = "space";

    /// The type of the axis of time.
    public static final String TIME = "time";

    /// The type of the axis of channels.
    public static final String CHANNEL = "channel";

    /// The axis with the type that its name has by custom: `t` or `time`, `c` or `channel`, and `z`, `y` or `x`, in
    /// either case. Any other name has no type.
    public static ImageAxis named(String name, @Nullable String unit) {
        String type = switch (name.toLowerCase(Locale.ROOT)) {
            case "t", "time" -> TIME;
            case "c", "channel" -> CHANNEL;
            case "z", "y", "x" -> SPACE;
            default -> null;
        };
        return new ImageAxis(name, type, unit);
    }

    /// Whether its type is [#SPACE].
    public boolean isSpace() {
        return SPACE.equals(type);
    }

    /// Whether its type is [#TIME].
    public boolean isTime() {
        return TIME.equals(type);
    }

    /// Whether its type is [#CHANNEL].
    public boolean isChannel() {
        return CHANNEL.equals(type);
    }
}
