package io.zarrjet.ome.metadata;

import io.zarrjet.ome.PixelSizes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a microscope's file says about its pixels and channels, as the attribute `calibration` of its array:
///
/// ```json
/// {"pixel_sizes": {"x": {"size": 0.25, "unit": "micrometer"}}, "channels": [{"name": "DAPI", "color": "0000FF"}]}
/// ```
///
/// The axes are the array's dimension names: `t`, `c`, `z`, `y` and `x`, in the file's order. The samples of a
/// pixel, such as red, green and blue, are `c`, or `s` where there are other channels too.
///
/// @param pixelSizes by dimension name, for the axes that have one
/// @param channels one for each index of `c`, or one for an image without that axis, or none. Their display
///     ranges are not stored.
public record Calibration(Map<String, PixelSize> pixelSizes, List<ImageChannel> channels) {
    /// Says nothing.
    public static final Calibration NONE = new Calibration(Map.of(), List.of());

    private static final String ATTRIBUTE = "calibration";

    /// The step from one index to the next, in space or time.
    ///
    /// @param size positive and finite
    /// @param unit as OME-Zarr spells it, such as `micrometer` or `second`
    public record PixelSize(double size, @Nullable String unit) {}

    /// Reads an array's attributes. What is absent or has another form is left out.
    public static Calibration of(Map<String, ? extends @Nullable Object> attributes) {
        if (!(attributes.get(ATTRIBUTE) instanceof Map<?, ?> members)) {
            return NONE;
        }
        Map<String, PixelSize> sizes = new LinkedHashMap<>();
        if (members.get("pixel_sizes") instanceof Map<?, ?> axes) {
            axes.forEach((name, value) -> {
                if (value instanceof Map<?, ?> axis
                        && axis.get("size") instanceof Number size
                        && PixelSizes.isValid(size.doubleValue())) {
                    sizes.put(String.valueOf(name), new PixelSize(size.doubleValue(), text(axis, "unit")));
                }
            });
        }
        List<ImageChannel> channels = new ArrayList<>();
        for (Object item : members.get("channels") instanceof List<?> items ? items : List.of()) {
            Map<?, ?> channel = item instanceof Map<?, ?> given ? given : Map.of();
            channels.add(new ImageChannel(text(channel, "name"), text(channel, "color")));
        }
        return new Calibration(Collections.unmodifiableMap(sizes), List.copyOf(channels));
    }

    private static @Nullable String text(Map<?, ?> members, String name) {
        return members.get(name) instanceof String text ? text : null;
    }

    /// The attributes that [#of] reads. There are none if nothing is known.
    public Map<String, Object> attributes() {
        Map<String, Object> sizes = new LinkedHashMap<>();
        pixelSizes.forEach((axis, pixel) -> sizes.put(axis, known("size", pixel.size, "unit", pixel.unit)));
        List<Map<String, Object>> described = channels.stream()
                .map(channel -> known("name", channel.name(), "color", channel.color()))
                .toList();
        Map<String, Object> members = known(
                "pixel_sizes", sizes.isEmpty() ? null : sizes,
                "channels", described.stream().allMatch(Map::isEmpty) ? null : described);
        return members.isEmpty() ? Map.of() : Map.of(ATTRIBUTE, members);
    }

    private static Map<String, Object> known(
            String firstName, @Nullable Object first, String secondName, @Nullable Object second) {
        Map<String, Object> members = new LinkedHashMap<>();
        if (first != null) {
            members.put(firstName, first);
        }
        if (second != null) {
            members.put(secondName, second);
        }
        return members;
    }
}
