package io.zarrjet.image;

import io.zarrjet.ome.LabelColours;
import io.zarrjet.ome.metadata.ImageChannel;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/// Colours for the numbers from 0 to 1, blended between evenly spaced stops. A colour is an `int`, `0xRRGGBB`.
///
/// ```java
/// int warm = ColorMap.VIRIDIS.at(0.8);
/// int both = ColorMap.blend(ColorMap.ofChannel(channels, 0, 2).at(a), ColorMap.ofChannel(channels, 1, 2).at(b));
/// ```
public final class ColorMap {
    /// Purple through green to yellow, evenly rising in lightness.
    public static final ColorMap VIRIDIS = parse("440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725");

    /// Black to white.
    public static final ColorMap GRAY = parse("000000 ffffff");

    /// Blue through white to red, for signed values.
    public static final ColorMap DIVERGING = parse("0b3470 3f8ac4 f7f7f7 d8604a 6e0a20");

    private static final int[] CHANNEL_COLOURS = {0x00ff00, 0xff00ff, 0x0000ff, 0xffff00, 0x00ffff, 0xff0000};

    private final int[] stops;

    private ColorMap(int... stops) {
        this.stops = stops;
    }

    private static ColorMap parse(String stops) {
        return new ColorMap(
                Stream.of(stops.split(" ")).mapToInt(HexFormat::fromHexDigits).toArray());
    }

    /// The names that [#named] takes.
    public static List<String> names() {
        return List.of("viridis", "gray", "diverging");
    }

    /// The map of one of the [#names].
    ///
    /// @throws IllegalArgumentException if there is none of that name
    public static ColorMap named(String name) {
        return switch (name) {
            case "viridis" -> VIRIDIS;
            case "gray" -> GRAY;
            case "diverging" -> DIVERGING;
            default -> throw new IllegalArgumentException("there is no colour map \"" + name + "\", only " + names());
        };
    }

    /// Black to the colour of a channel. Where the metadata gives none, a single channel is white, and several are
    /// green, magenta, blue, yellow, cyan and red in turn.
    ///
    /// @param described what the metadata says of the channels, which may be nothing
    /// @param channel from 0
    /// @param count how many channels the image has
    public static ColorMap ofChannel(List<ImageChannel> described, int channel, int count) {
        String given = channel < described.size() ? described.get(channel).color() : null;
        if (given != null && given.matches("#?\\p{XDigit}{6}")) {
            return new ColorMap(0, HexFormat.fromHexDigits(given, given.length() - 6, given.length()));
        }
        return count == 1 ? GRAY : new ColorMap(0, CHANNEL_COLOURS[channel % CHANNEL_COLOURS.length]);
    }

    /// The colour at a fraction of the way. Below 0 and for NaN it is that of 0, and above 1 that of 1.
    public int at(double fraction) {
        double position = (fraction > 0 ? Math.min(fraction, 1) : 0) * (stops.length - 1);
        int below = Math.min((int) position, stops.length - 2);
        int colour = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            int from = stops[below] >> shift & 0xff;
            int to = stops[below + 1] >> shift & 0xff;
            colour |= (int) Math.round(from + (to - from) * (position - below)) << shift;
        }
        return colour;
    }

    /// Two colours added as light, which is how the channels of an image are shown together.
    public static int blend(int first, int second) {
        int colour = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            colour |= Math.min(0xff, (first >> shift & 0xff) + (second >> shift & 0xff)) << shift;
        }
        return colour;
    }

    /// The colour of an object in a label image. 0 is the background, and black. All others are bright, and those
    /// with close numbers are far apart.
    public static int ofLabel(long label) {
        return LabelColours.of(label);
    }
}
