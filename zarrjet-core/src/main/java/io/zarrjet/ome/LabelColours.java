package io.zarrjet.ome;

import io.zarrjet.io.json.PlainJson;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The colours of the objects in a label image.
public final class LabelColours {
    /// The member that makes an image a label image.
    public static final String MEMBER = "image-label";

    private LabelColours() {}

    /// The attributes of a new label image, with a colour for each of its values. The background, 0, is transparent.
    public static Map<String, @Nullable Object> addTo(
            Map<String, @Nullable Object> attributes, List<BigInteger> labels) {
        OmeGroup group = new OmeGroup(attributes);
        Map<String, @Nullable Object> described = PlainJson.with(
                PlainJson.object(group.get(MEMBER), MEMBER),
                "colors",
                labels.stream().map(LabelColours::entry).toList());
        return OmeGroup.attributesOf(PlainJson.with(group.members(), MEMBER, described), group.zarrFormat());
    }

    /// The attributes of a new image. If it and its source are label images, it has that one's colours and
    /// properties.
    public static Map<String, @Nullable Object> takeOver(OmeGroup source, Map<String, @Nullable Object> attributes) {
        OmeGroup group = new OmeGroup(attributes);
        if (!(source.get(MEMBER) instanceof Map<?, ?> given) || group.get(MEMBER) == null) {
            return attributes;
        }
        Map<String, @Nullable Object> described = PlainJson.object(group.get(MEMBER), MEMBER);
        for (String name : List.of("colors", "properties")) {
            described = given.get(name) == null ? described : PlainJson.with(described, name, given.get(name));
        }
        return OmeGroup.attributesOf(PlainJson.with(group.members(), MEMBER, described), group.zarrFormat());
    }

    private static Map<String, @Nullable Object> entry(BigInteger label) {
        int colour = of(label.longValue());
        return PlainJson.of(
                "label-value",
                label,
                "rgba",
                List.of(colour >> 16, colour >> 8 & 0xff, colour & 0xff, label.signum() == 0 ? 0 : 0xff));
    }

    /// As `0xRRGGBB`.
    public static int of(long label) {
        if (label == 0) {
            return 0;
        }
        // Multiples of an irrational fraction fill an interval evenly. These are those of 1/phi, sqrt 2 and sqrt 3.
        double hue = 6 * fraction(label * 0x9e3779b97f4a7c15L);
        double saturation = 0.5 + 0.45 * fraction(label * 0x6a09e667f3bcc909L);
        double value = 1 - 0.3 * fraction(label * 0xbb67ae8584caa73bL);
        int colour = 0;
        for (int sector = 5; sector > 0; sector -= 2) {
            double turn = (sector + hue) % 6;
            double part = value * (1 - saturation * Math.clamp(Math.min(turn, 4 - turn), 0, 1));
            colour = colour << 8 | (int) Math.round(255 * part);
        }
        return colour;
    }

    private static double fraction(long bits) {
        return (double) (bits >>> 11) * 0x1p-53;
    }
}
