package io.zarrjet.serve.page;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Coordinate;
import io.zarrjet.dataset.Variable;
import io.zarrjet.image.OmeImage;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.ome.PixelSizes;
import io.zarrjet.ome.metadata.Calibration;
import io.zarrjet.ome.metadata.ImageAxis;
import io.zarrjet.ome.metadata.ImageChannel;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import io.zarrjet.serve.http.HttpFailure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/// An array or an image, in the one form that the viewer draws. Safe for several threads.
///
/// @param variable level 0, decoded
/// @param channelAxis the axis whose planes are blended, or -1
/// @param channels what is known of them, which may be nothing
/// @param warnings what could not be made use of, for people
record Scene(
        Variable variable,
        List<SceneAxis> axes,
        List<SceneLevel> levels,
        int channelAxis,
        List<ImageChannel> channels,
        boolean isLabel,
        List<String> warnings) {
    /// A longer axis, such as a spectrum's, gets a slider like any other.
    static final int MAX_CHANNELS = 64;

    static Scene of(Variable variable) {
        Calibration calibration = Calibration.of(variable.attributes());
        long[] shape = variable.shape();
        List<SceneAxis> axes = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (int axis = 0; axis < shape.length; axis++) {
            String name = Objects.requireNonNullElse(variable.dimensionNames().get(axis), "dim_" + axis);
            Calibration.PixelSize pixel =
                    calibration.pixelSizes().getOrDefault(name, new Calibration.PixelSize(1, null));
            SceneAxis shown = SceneAxis.spaced(name, shape[axis], pixel.unit(), 0, pixel.size());
            try {
                Coordinate coordinate = variable.coordinate(axis);
                if (coordinate != null) {
                    SceneAxis labelled = SceneAxis.labelled(name, coordinate);
                    double _ = labelled.spacing();
                    shown = labelled;
                }
            } catch (ZarrException e) {
                warnings.add("The axis " + name + " is shown by index: " + e.getMessage());
            }
            axes.add(shown);
        }
        List<ImageChannel> channels = calibration.channels().stream()
                .map(channel -> new ImageChannel(channel.name(), channel.color(), null))
                .toList();
        int channelAxis = IntStream.range(0, shape.length)
                .filter(axis ->
                        axes.get(axis).name().equals("c") && axes.get(axis).coordinate() == null)
                .findFirst()
                .orElse(-1);
        List<SceneLevel> levels = List.of(SceneLevel.only(variable.stored()));
        return new Scene(variable.decoded(), axes, levels, blended(channelAxis, shape), channels, false, warnings);
    }

    static Scene of(OmeImage image, String location) {
        Multiscale metadata = image.metadata();
        ImageLevel finest = metadata.levels().getFirst();
        ArraySource pixels = image.level(0);
        long[] shape = pixels.shape();
        List<SceneAxis> axes = new ArrayList<>();
        int channelAxis = -1;
        for (int axis = 0; axis < shape.length; axis++) {
            ImageAxis given = metadata.axes().get(axis);
            double origin = finest.translation().get(axis);
            axes.add(SceneAxis.spaced(
                    given.name(),
                    shape[axis],
                    given.unit(),
                    origin,
                    finest.scale().get(axis)));
            channelAxis = given.isChannel() ? axis : channelAxis;
        }
        List<SceneLevel> levels = IntStream.range(0, metadata.levels().size())
                .mapToObj(level -> level(image, level, location))
                .toList();
        // An image's numbers are intensities: none of them marks a missing one.
        Variable variable = Variable.of(new SourceNode.Array(pixels, Map.of(), metadata.dimensionNames()), location);
        int blended = metadata.isLabel() ? -1 : blended(channelAxis, shape);
        return new Scene(variable, axes, levels, blended, metadata.channels(), metadata.isLabel(), List.of());
    }

    private static int blended(int axis, long[] shape) {
        return axis >= 0 && shape.length > 2 && shape[axis] <= MAX_CHANNELS ? axis : -1;
    }

    private static SceneLevel level(OmeImage image, int number, String location) {
        ImageLevel finest = image.metadata().levels().getFirst();
        ImageLevel level = image.metadata().levels().get(number);
        double[] factor = new double[finest.scale().size()];
        double[] offset = new double[factor.length];
        for (int axis = 0; axis < factor.length; axis++) {
            double unit = finest.scale().get(axis);
            factor[axis] = unit == 0 ? 1 : level.scale().get(axis) / unit;
            offset[axis] = unit == 0
                    ? 0
                    : (level.translation().get(axis) - finest.translation().get(axis)) / unit;
        }
        if (!Arrays.stream(factor).allMatch(PixelSizes::isValid)) {
            throw new InvalidMetadataException("level " + number + " has the scale " + level.scale()).at(location);
        }
        return new SceneLevel(() -> image.level(number), factor, offset);
    }

    long[] shape() {
        return axes.stream().mapToLong(SceneAxis::size).toArray();
    }

    int channelCount() {
        return channelAxis < 0 ? 1 : (int) axes.get(channelAxis).size();
    }

    DataType storedType() {
        return variable.source().values().dataType();
    }

    boolean isNumeric() {
        return switch (storedType().kind()) {
            case BOOL, INT, UINT, FLOAT, COMPLEX -> true;
            default -> false;
        };
    }

    /// Stored elements as physical values, in C order. A complex one gives its magnitude.
    double[] physical(NdArray stored) {
        if (!isNumeric()) {
            throw new HttpFailure(400, variable.location() + ": a picture needs numbers, not " + storedType());
        }
        double[] numbers = SceneLevel.readAll(
                        variable.isDecoded() ? variable.packing().decode(stored) : stored)
                .toDoubleArray();
        if (storedType().kind() != DataType.Kind.COMPLEX) {
            return numbers;
        }
        double[] magnitudes = new double[numbers.length / 2];
        Arrays.setAll(magnitudes, i -> Math.hypot(numbers[2 * i], numbers[2 * i + 1]));
        return magnitudes;
    }
}
