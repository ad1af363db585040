package io.zarrjet.ome.tree;

import io.zarrjet.io.json.PlainJson;
import io.zarrjet.ome.metadata.ImageAxis;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Makes an image's members true of its crop, and of version 0.4 or later. It edits the documents themselves, so
/// that what it does not know is kept.
record ImageEdit(ImageCrop crop) {
    private static final String TRANSFORMS = "coordinateTransformations";

    /// @param entry of `multiscales`
    Map<String, @Nullable Object> multiscale(Map<String, @Nullable Object> entry) {
        Map<String, @Nullable Object> edited = new LinkedHashMap<>(entry);
        edited.put("axes", kept(axes(entry.get("axes"))));
        // The image's own transformation comes last, so a crop changes only those of the levels.
        Multiscale own = Objects.requireNonNull(
                Multiscale.of(Map.of("multiscales", List.of(PlainJson.without(entry, TRANSFORMS)))));
        List<Object> datasets = new ArrayList<>();
        for (Object item : PlainJson.list(entry.get("datasets"), "datasets")) {
            int level = datasets.size();
            ImageLevel given = own.levels().get(level);
            datasets.add(dataset(PlainJson.object(item, "a dataset"), level, given));
        }
        edited.put("datasets", datasets);
        if (entry.get(TRANSFORMS) instanceof List<?> steps) {
            edited.put(TRANSFORMS, steps.stream().map(this::withKeptAxes).toList());
        }
        return edited;
    }

    private List<?> axes(@Nullable Object given) {
        if (given instanceof List<?> axes && axes.stream().allMatch(Map.class::isInstance)) {
            return axes;
        }
        return crop.image.axes().stream()
                .map(axis -> axis.type() == null
                        ? PlainJson.of("name", axis.name())
                        : PlainJson.of("name", axis.name(), "type", axis.type()))
                .toList();
    }

    private List<?> kept(List<?> forEachAxis) {
        return IntStream.range(0, forEachAxis.size())
                .filter(axis -> !crop.cut(0, axis).drops())
                .mapToObj(forEachAxis::get)
                .toList();
    }

    private Map<String, @Nullable Object> withKeptAxes(@Nullable Object item) {
        Map<String, @Nullable Object> step = PlainJson.object(item, "a transformation");
        String type = String.valueOf(step.get("type"));
        return step.get(type) instanceof List<?> numbers ? PlainJson.with(step, type, kept(numbers)) : step;
    }

    private Map<String, @Nullable Object> dataset(Map<String, @Nullable Object> dataset, int level, ImageLevel given) {
        int rank = crop.image.axes().size();
        if (!given.scale().isEmpty() && IntStream.range(0, rank).noneMatch(crop::cuts)) {
            return dataset;
        }
        ImageLevel before = given.scale().isEmpty() ? crop.image.levels().get(level) : given;
        List<Double> scale = new ArrayList<>();
        List<Double> translation = new ArrayList<>();
        boolean moved = false;
        for (int axis = 0; axis < rank; axis++) {
            AxisCut cut = crop.cut(level, axis);
            double size = before.scale().get(axis);
            // Channels have names, not positions.
            boolean placed = !crop.image.axes().get(axis).isChannel();
            scale.add(placed ? size * (double) cut.step() : size);
            translation.add(before.translation().get(axis) + (placed ? size * (double) cut.first() : 0));
            moved |= !cut.drops()
                    && (translation.getLast() != 0
                            || (placed && crop.cut(0, axis).first() != 0));
        }
        List<Object> steps = new ArrayList<>(List.of(PlainJson.of("type", "scale", "scale", kept(scale))));
        if (moved) {
            steps.add(PlainJson.of("type", "translation", "translation", kept(translation)));
        }
        return PlainJson.with(dataset, TRANSFORMS, steps);
    }

    /// Keeps the channels that are copied, and the plane and time that a viewer shows first.
    Map<String, @Nullable Object> omero(Map<String, @Nullable Object> omero) {
        Map<String, @Nullable Object> edited = omero;
        for (int at = 0; at < crop.image.axes().size(); at++) {
            ImageAxis axis = crop.image.axes().get(at);
            AxisCut cut = crop.cut(0, at);
            if (!crop.cuts(at)) {
                continue;
            }
            if (axis.isChannel() && omero.get("channels") instanceof List<?> channels) {
                edited = PlainJson.with(
                        edited,
                        "channels",
                        cut.indices()
                                .takeWhile(index -> index < channels.size())
                                .mapToObj(index -> channels.get((int) index))
                                .toList());
            }
            String setting = axis.isTime() ? "defaultT" : axis.name().equalsIgnoreCase("z") ? "defaultZ" : null;
            if (setting != null
                    && edited.get("rdefs") instanceof Map<?, ?> defaults
                    && defaults.get(setting) instanceof Long index) {
                Map<String, @Nullable Object> shown = PlainJson.object(defaults, "rdefs");
                edited = PlainJson.with(edited, "rdefs", PlainJson.with(shown, setting, cut.nearest(index)));
            }
        }
        return edited;
    }
}
