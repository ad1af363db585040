package io.zarrjet.copy.pyramid;

import io.zarrjet.copy.plan.CopySettings;
import io.zarrjet.copy.plan.Slice;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Downsampling;
import io.zarrjet.ome.metadata.ImageAxis;
import io.zarrjet.ome.metadata.ImageChannel;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The image to write: what the source says, with the changes that were asked for.
///
/// @param from the source's axes
/// @param crop the part of the source that is taken
/// @param letters the image's axes
/// @param full the scale and the translation of the full level
/// @param channels without display ranges, or none
record NewImage(
        String name,
        ImageAxes from,
        SourceCrop crop,
        String letters,
        List<ImageAxis> axes,
        ImageLevel full,
        LevelFactors factors,
        Downsampling method,
        List<ImageChannel> channels,
        boolean isLabel) {
    private static final Map<String, Double> METERS = Map.of(
            "picometer",
            1e-12,
            "angstrom",
            1e-10,
            "nanometer",
            1e-9,
            "micrometer",
            1e-6,
            "millimeter",
            1e-3,
            "centimeter",
            1e-2,
            "meter",
            1.0);

    /// @param warnings gets what was guessed or left out
    static NewImage of(SourceImage source, CopySettings.Pyramid given, @Nullable Slice slice, List<String> warnings) {
        ImageAxes from = axesOf(source, given, "tczyx");
        // Without names, two axes are a plane and three a volume.
        if (given.axes == null && !from.letters().equals(source.letters()) && !isPlain(source, from)) {
            warnings.add("/: the source does not name all its axes, so they are taken as " + from.letters());
        }
        String letters = from.inImage();
        SourceCrop crop = new SourceCrop(slice, source, from);
        long[] shape = shapeOf(crop.shape(), from, letters);
        List<ImageAxis> axes = new ArrayList<>();
        double[] scale = new double[shape.length];
        double[] origin = new double[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            char letter = letters.charAt(axis);
            SourceImage.Axis own = axisOf(source, from, letter, given);
            axes.add(ImageAxis.named(String.valueOf(letter), own.unit()));
            double size = own.size() == 0 ? 1 : own.size();
            scale[axis] = size * (double) crop.step(letter);
            origin[axis] = own.origin() + size * (double) crop.start(letter);
        }
        int space = letters.replaceAll("[zyx]", "").length();
        String unknown = letters.substring(space)
                .chars()
                .filter(letter -> axisOf(source, from, (char) letter, given).size() == 0)
                .mapToObj(Character::toString)
                .reduce("", String::concat);
        if (!unknown.isEmpty() && unknown.length() < shape.length - space) {
            warnings.add("/: the source gives no pixel size for " + unknown + ", so it is taken as 1");
        }
        long count = letters.contains("c") ? shapeOf(source.array().shape(), from, letters)[letters.indexOf('c')] : 1;
        int samples =
                from.has('s') ? (int) source.array().shape()[from.letters().indexOf('s')] : 1;
        boolean unnamed =
                Math.max(count, letters.contains("c") ? shape[letters.indexOf('c')] : 1) > ImageChannels.MAX_DESCRIBED;
        if (unnamed) {
            warnings.add("/: an image of over " + ImageChannels.MAX_DESCRIBED + " channels gets no names for them");
        }
        ValueMeaning meaning = source.meaning();
        Downsampling method = Objects.requireNonNullElse(given.method, meaning.usual());
        String loss = meaning.lossBy(method);
        if (loss != null) {
            warnings.add("/: " + loss);
        }
        boolean isLabel = source.isLabel() && method != Downsampling.MEAN;
        source.losses().forEach(other -> warnings.add("/: " + other));
        return new NewImage(
                source.name(),
                from,
                crop,
                letters,
                axes,
                ImageLevel.of("0", scale, origin),
                LevelFactors.of(
                        shape, space, lengths(axes, scale), List.of(), factors(given, from, letters), given.levels),
                method,
                unnamed || isLabel
                        ? List.of()
                        : crop.channels(ImageChannels.named(source.channels(), (int) count / samples, samples)),
                isLabel);
    }

    static NewImage ofLabels(
            SourceImage source, CopySettings.Pyramid given, @Nullable Slice slice, LabelTarget target) {
        DataType type = source.array().type();
        if (given.levels != 0 || given.factors != null || given.scale != null || given.unit != null) {
            throw new IllegalArgumentException("labels take their levels, factors, scale and unit from their image");
        } else if (given.method == Downsampling.MEAN) {
            throw new IllegalArgumentException("labels cannot be averaged; choose mode, max or nearest");
        } else if (type.kind() != DataType.Kind.INT && type.kind() != DataType.Kind.UINT) {
            throw new IllegalArgumentException("labels are integers, and the source has " + type);
        }
        Multiscale image = target.image();
        String letters = ImageAxes.completed(
                        SourceImage.lettersOf(image.axes()), "tczyx", target.shape(), DataType.BOOL)
                .letters()
                .replace('s', 'c');
        int rank = source.array().shape().length;
        ImageAxes from = axesOf(source, given, rank < letters.length() ? letters.replace("c", "") : letters);
        SourceCrop crop = new SourceCrop(slice, source, from);
        long[] shape = shapeOf(crop.shape(), from, letters);
        boolean fits = from.letters().chars().allMatch(letter -> letters.indexOf(letter) >= 0);
        for (int axis = 0; axis < shape.length; axis++) {
            fits &= shape[axis] == target.shape()[axis]
                    || (shape[axis] == 1 && !image.axes().get(axis).isSpace());
        }
        if (!fits) {
            throw new IllegalArgumentException("labels of " + from.letters() + " "
                    + Arrays.toString(crop.shape()) + " do not fit the image of " + letters + " "
                    + Arrays.toString(target.shape()));
        }
        ImageLevel full = image.levels().getFirst();
        double[] scale = full.scale().stream().mapToDouble(size -> size).toArray();
        int space = (int) image.axes().stream().filter(axis -> !axis.isSpace()).count();
        return new NewImage(
                target.name(),
                from,
                crop,
                letters,
                image.axes(),
                full,
                LevelFactors.of(
                        shape,
                        space,
                        scale,
                        target.steps(),
                        null,
                        image.levels().size()),
                Objects.requireNonNullElse(given.method, Downsampling.MODE),
                List.of(),
                true);
    }

    private static boolean isPlain(SourceImage source, ImageAxes from) {
        return from.letters().equals("yx")
                || (from.letters().equals("zyx") && !source.letters().contains("z"));
    }

    private static ImageAxes axesOf(SourceImage source, CopySettings.Pyramid given, String wanted) {
        long[] shape = source.array().shape();
        if (given.axes != null && given.axes.length() != shape.length) {
            throw new IllegalArgumentException(
                    "the axes " + given.axes + " do not fit the source's shape " + Arrays.toString(shape));
        }
        return given.axes != null
                ? new ImageAxes(given.axes)
                : ImageAxes.completed(
                        source.letters(), wanted, shape, source.array().type());
    }

    private static long[] shapeOf(long[] source, ImageAxes from, String letters) {
        long[] shape = new long[letters.length()];
        Arrays.fill(shape, 1);
        for (int own = 0; own < from.letters().length(); own++) {
            int axis = letters.indexOf(from.letters().replace('s', 'c').charAt(own));
            if (axis >= 0) {
                shape[axis] = Math.multiplyExact(shape[axis], source[own]);
            }
        }
        return shape;
    }

    private static SourceImage.Axis axisOf(
            SourceImage source, ImageAxes from, char letter, CopySettings.Pyramid given) {
        int own = from.letters().indexOf(letter);
        char was = own < 0 ? 's' : source.letters().charAt(own);
        boolean isSpace = ImageAxes.isSpace(letter);
        // The distance between planes says nothing once they are called points in time.
        boolean holds = was == letter || was == ImageAxes.UNKNOWN || (isSpace && ImageAxes.isSpace(was));
        SourceImage.Axis axis = holds ? source.axes().get(own) : SourceImage.Axis.UNKNOWN;
        int place = given.scale == null ? -1 : from.placeIn(given.scale.length, letter, "a scale");
        String unit = axis.unit();
        if (isSpace && given.unit != null) {
            unit = given.unit;
        } else if (isSpace && place >= 0) {
            unit = IntStream.range(0, source.axes().size())
                    .filter(other -> ImageAxes.isSpace(source.letters().charAt(other)))
                    .mapToObj(other -> source.axes().get(other).unit())
                    .filter(Objects::nonNull)
                    .reduce((_, last) -> last)
                    .orElse(null);
        }
        return new SourceImage.Axis(
                given.scale != null && place >= 0 ? given.scale[place] : axis.size(), axis.origin(), unit);
    }

    /// The sizes of a pixel in one unit, as far as their units can be compared.
    private static double[] lengths(List<ImageAxis> axes, double[] scale) {
        double[] lengths = scale.clone();
        for (int axis = 0; axis < lengths.length; axis++) {
            String unit = axes.get(axis).unit();
            Double meters = unit == null ? null : METERS.get(unit);
            if (meters != null) {
                lengths[axis] *= meters;
            } else if (axes.get(axis).isSpace()) {
                return scale;
            }
        }
        return lengths;
    }

    private static long @Nullable [] factors(CopySettings.Pyramid given, ImageAxes from, String letters) {
        long[] factors = given.factors;
        if (factors == null) {
            return null;
        }
        long[] step = new long[letters.length()];
        Arrays.fill(step, 1);
        for (char letter : from.letters().toCharArray()) {
            int place = from.placeIn(factors.length, letter, "factors");
            if (ImageAxes.isSpace(letter)) {
                step[letters.indexOf(letter)] = factors[place];
            } else if (place >= 0 && factors[place] != 1) {
                throw new IllegalArgumentException("only space is reduced, so the factor of " + letter + " must be 1");
            }
        }
        if (given.levels != 1 && Arrays.stream(step).allMatch(factor -> factor == 1)) {
            throw new IllegalArgumentException("with all factors 1, no level would be coarser than the first");
        }
        return step;
    }

    /// A pixel lies at the centre of those that it is made of, or where the one lies that it repeats.
    Multiscale describe(int count, List<ImageChannel> measured) {
        List<ImageLevel> levels = new ArrayList<>();
        double[] factor = new double[axes.size()];
        Arrays.fill(factor, 1);
        for (int level = 0; level < count; level++) {
            double[] scale = new double[factor.length];
            double[] translation = new double[factor.length];
            for (int axis = 0; axis < factor.length; axis++) {
                factor[axis] *= level == 0 ? 1 : (double) factors.to(level)[axis];
                double size = full.scale().get(axis);
                scale[axis] = size * factor[axis];
                translation[axis] = full.translation().get(axis)
                        + (method == Downsampling.NEAREST ? 0 : size * (factor[axis] - 1) / 2);
            }
            levels.add(ImageLevel.of(Integer.toString(level), scale, translation));
        }
        return new Multiscale(name, axes, levels, measured, method.name().toLowerCase(Locale.ROOT), isLabel);
    }
}
