package io.zarrjet.n5;

import io.zarrjet.ome.PixelSizes;
import io.zarrjet.ome.metadata.Calibration;
import io.zarrjet.ome.metadata.ImageAxis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The axes, pixel sizes and position of a dataset, in C order. N5 itself has none of them, so they come from the
/// conventions of its viewers:
///
/// - COSEM's `transform` has `axes`, `units`, `scale` and `translate`, already in C order.
/// - The N5 viewer's `pixelResolution` is a list, or has `dimensions` and one `unit`.
/// - Neuroglancer and Paintera have `axes`, `units`, `resolution` and `offset`.
///
/// @param axes empty if they are unknown
/// @param scale null if it is unknown, and likewise the translation
@SuppressWarnings("ArrayRecordComponent")
record N5Geometry(List<ImageAxis> axes, double @Nullable [] scale, double @Nullable [] translation) {
    private static final List<String> SPACE = List.of("z", "y", "x");

    /// Of a dataset that is no scale level.
    static N5Geometry of(N5Dataset dataset) {
        return read(dataset.attributes, dataset.shape.length).orSpatial(false, dataset.shape.length);
    }

    /// What the attributes of a dataset or group say. A list of another length than the rank is left out.
    static N5Geometry read(Map<String, @Nullable Object> attributes, int rank) {
        if (attributes.get("transform") instanceof Map<?, ?> transform
                && sizes(transform.get("scale"), rank, false) != null) {
            boolean reverse = "F".equals(transform.get("order"));
            return new N5Geometry(
                    axes(transform.get("axes"), transform.get("units"), rank, reverse),
                    sizes(transform.get("scale"), rank, reverse),
                    numbers(transform.get("translate"), rank, reverse));
        }
        Object pixel = attributes.get("pixelResolution");
        double[] scale = sizes(pixel instanceof Map<?, ?> object ? object.get("dimensions") : pixel, rank, true);
        Object units = pixel instanceof Map<?, ?> object && scale != null ? object.get("unit") : null;
        scale = scale != null ? scale : sizes(attributes.get("resolution"), rank, true);
        units = units != null ? units : attributes.getOrDefault("units", attributes.get("unit"));
        return new N5Geometry(
                axes(attributes.get("axes"), units, rank, true), scale, numbers(attributes.get("offset"), rank, true));
    }

    /// Two or three axes with a unit but no names are space.
    private static List<ImageAxis> axes(@Nullable Object given, @Nullable Object units, int rank, boolean reverse) {
        List<String> names = texts(given, rank, reverse);
        if (Set.copyOf(names).size() != rank || names.contains("")) {
            names = units != null && rank >= 2 && rank <= 3 ? SPACE.subList(3 - rank, 3) : List.of();
        }
        List<String> each = texts(units, rank, reverse);
        List<ImageAxis> axes = new ArrayList<>();
        for (String name : names) {
            boolean space = ImageAxis.named(name, null).isSpace();
            String unit = !each.isEmpty() ? each.get(axes.size()) : units instanceof String one && space ? one : null;
            axes.add(ImageAxis.named(name, PixelSizes.unitOf(unit)));
        }
        return axes;
    }

    private static List<String> texts(@Nullable Object list, int rank, boolean reverse) {
        return items(list, rank, reverse, String.class).toList();
    }

    static double @Nullable [] numbers(@Nullable Object list, int rank, boolean reverse) {
        double[] numbers = items(list, rank, reverse, Number.class)
                .mapToDouble(Number::doubleValue)
                .filter(Double::isFinite)
                .toArray();
        return numbers.length == rank ? numbers : null;
    }

    /// As [#numbers], if all are positive.
    static double @Nullable [] sizes(@Nullable Object list, int rank, boolean reverse) {
        double[] sizes = numbers(list, rank, reverse);
        return sizes != null && Arrays.stream(sizes).allMatch(PixelSizes::isValid) ? sizes : null;
    }

    private static <T> Stream<T> items(@Nullable Object list, int rank, boolean reverse, Class<T> type) {
        return list instanceof List<?> items
                        && items.size() == rank
                        && items.stream().allMatch(type::isInstance)
                ? (reverse ? items.reversed() : items).stream().map(type::cast)
                : Stream.empty();
    }

    /// This, with what it lacks taken from another.
    N5Geometry or(N5Geometry other) {
        return new N5Geometry(
                axes.isEmpty() ? other.axes : axes,
                scale != null ? scale : other.scale,
                translation != null ? translation : other.translation);
    }

    /// Takes two or three unnamed axes for space, if they have a pixel size or are those of scale levels.
    N5Geometry orSpatial(boolean isLevel, int rank) {
        return isLevel || scale != null ? or(new N5Geometry(axes(null, "", rank, false), null, null)) : this;
    }

    List<String> names() {
        return axes.stream().map(ImageAxis::name).toList();
    }

    Calibration calibration() {
        Map<String, Calibration.PixelSize> sizes = new LinkedHashMap<>();
        for (int axis = 0; scale != null && axis < axes.size(); axis++) {
            ImageAxis along = axes.get(axis);
            if (!along.isChannel()) {
                sizes.put(along.name(), new Calibration.PixelSize(scale[axis], along.unit()));
            }
        }
        return new Calibration(sizes, List.of());
    }
}
