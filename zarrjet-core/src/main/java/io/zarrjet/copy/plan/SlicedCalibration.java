package io.zarrjet.copy.plan;

import io.zarrjet.format.json.Json;
import io.zarrjet.ome.metadata.Calibration;
import io.zarrjet.ome.metadata.ImageChannel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Keeps the pixel sizes and channels of a [Calibration] true of a slice.
final class SlicedCalibration {
    private SlicedCalibration() {}

    /// The attributes of the copy. An axis whose indices are unevenly spaced has no pixel size.
    static Map<String, @Nullable Object> of(
            Map<String, @Nullable Object> attributes, SourceArray source, Window window) {
        Calibration whole = Calibration.of(attributes);
        // An attribute of that name with anything else in it is the user's own.
        if (whole.attributes().isEmpty() || !hasOnly(attributes.get("calibration"), "pixel_sizes", "channels")) {
            return attributes;
        }
        Map<String, Calibration.PixelSize> sizes = new LinkedHashMap<>(whole.pixelSizes());
        List<ImageChannel> channels = whole.channels();
        List<@Nullable String> names = source.dimensionNames();
        for (int axis = 0; axis < names.size(); axis++) {
            String name = names.get(axis);
            long step = window.stepOf(axis);
            if ("c".equals(name) && channels.size() == source.shape()[axis]) {
                channels = window.indicesOf(axis)
                        .mapToObj(index -> whole.channels().get((int) index))
                        .toList();
            } else if (name != null) {
                sizes.computeIfPresent(
                        name,
                        (_, pixel) -> step == 0
                                ? null
                                : new Calibration.PixelSize(pixel.size() * (double) step, pixel.unit()));
            }
        }
        Calibration part = new Calibration(sizes, channels);
        if (part.equals(whole)) {
            return attributes;
        }
        Map<String, @Nullable Object> changed = new LinkedHashMap<>(attributes);
        changed.keySet().removeAll(whole.attributes().keySet());
        changed.putAll(Json.copyOf(part.attributes()));
        return changed;
    }

    private static boolean hasOnly(@Nullable Object object, String... members) {
        return object instanceof Map<?, ?> map && List.of(members).containsAll(map.keySet());
    }
}
