package io.zarrjet.cli.view;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Dataset;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.ome.metadata.Calibration;
import io.zarrjet.ome.metadata.ImageChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Gives an image the coordinates that its pixel sizes and channels imply, so that it is selected from and labelled
/// like any variable.
final class ImageVariables {
    private static final ImageChannel.DisplayRange BYTE = new ImageChannel.DisplayRange(0, 255, 0, 255);

    private final SourceNode.Array pixels;
    private final Map<String, SourceNode> members = new HashMap<>();

    ImageVariables(SourceNode.Array pixels) {
        this.pixels = pixels;
    }

    /// Null unless an array is an image: one with a calibration, from a TIFF file, or with the axes `c`, `y` and
    /// `x`. It has no coordinates of its own.
    static @Nullable Subject ofArray(Variable whole, String title, boolean isLabel) {
        Map<String, @Nullable Object> attributes = whole.attributes();
        List<@Nullable String> names = whole.dimensionNames();
        Calibration calibration = Calibration.of(attributes);
        boolean named = names.contains("c") && names.contains("y") && names.contains("x");
        if ((!named && calibration.equals(Calibration.NONE) && !attributes.containsKey("tiff"))
                || IntStream.range(0, names.size()).anyMatch(axis -> whole.coordinate(axis) != null)) {
            return null;
        }
        String channelAxis = names.contains("s") ? "s" : names.contains("c") ? "c" : null;
        List<ImageChannel> channels = calibration.channels();
        if (attributes.get("tiff") instanceof Map<?, ?> tags
                && tags.get("photometric") instanceof Number kind
                && kind.intValue() == 2) {
            ImageChannel.DisplayRange range = whole.source().values().dataType().itemSize() == 1 ? BYTE : null;
            channels = List.of(
                    new ImageChannel("red", "FF0000", range),
                    new ImageChannel("green", "00FF00", range),
                    new ImageChannel("blue", "0000FF", range),
                    new ImageChannel("alpha", "000000", range));
        } else if ("s".equals(channelAxis)) {
            channels = List.of();
        }
        Subject.Image image = new Subject.Image(channelAxis, channels);
        ImageVariables variables = new ImageVariables(whole.source());
        for (int axis = 0; axis < names.size(); axis++) {
            String name = names.get(axis);
            Calibration.PixelSize size =
                    name == null ? null : calibration.pixelSizes().get(name);
            variables.addAxis(axis, image, 0, size == null ? 1 : size.size(), size == null ? null : size.unit());
        }
        return new Subject(variables.variable(whole.location()), title, image, isLabel, "");
    }

    /// Channels are labelled by their names if they have any, and else by their numbers.
    void addAxis(int axis, Subject.Image image, double start, double step, @Nullable String unit) {
        String name = pixels.dimensionNames().isEmpty()
                ? null
                : pixels.dimensionNames().get(axis);
        if (name == null) {
            return;
        }
        long size = pixels.values().shape()[axis];
        ArraySource labels = new EvenSteps(size, start, step);
        if (name.equals(image.channelAxis())) {
            boolean named = size <= image.channels().size()
                    && image.channels().stream().anyMatch(channel -> channel.name() != null);
            labels = named
                    ? NdArray.of(
                            IntStream.range(0, (int) size).mapToObj(image::name).toArray(String[]::new), size)
                    : new EvenSteps(size, 0, 1);
        }
        members.put(name, new SourceNode.Array(labels, unit == null ? Map.of() : Map.of("units", unit), List.of(name)));
    }

    Variable variable(String location) {
        members.put("", pixels);
        return Dataset.of(new SourceNode.Group(Map.of(), members), location).variable("");
    }
}
