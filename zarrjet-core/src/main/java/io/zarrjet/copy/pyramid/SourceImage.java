package io.zarrjet.copy.pyramid;

import io.zarrjet.copy.plan.SourceArray;
import io.zarrjet.copy.source.CopySource;
import io.zarrjet.format.json.Json;
import io.zarrjet.format.metadata.ArrayMetadata;
import io.zarrjet.format.node.Node;
import io.zarrjet.format.node.NodeProbe;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.names.NameLists;
import io.zarrjet.nd.DataType;
import io.zarrjet.ome.LabelColours;
import io.zarrjet.ome.OmeGroup;
import io.zarrjet.ome.metadata.Calibration;
import io.zarrjet.ome.metadata.ImageAxis;
import io.zarrjet.ome.metadata.ImageChannel;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import io.zarrjet.store.key.Keys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The array that a pyramid is made of, and what its source says of it.
///
/// @param path of the array in the source
/// @param letters as [ImageAxes#named] gives them
/// @param axes one for each of the array's
/// @param leftOut the paths of OME's XML and of the source's other arrays, apart from the image's coarser levels
/// @param group the attributes of the OME-Zarr image, and none for a plain array
record SourceImage(
        String path,
        SourceArray array,
        String name,
        String letters,
        List<Axis> axes,
        List<ImageChannel> channels,
        List<String> leftOut,
        OmeGroup group) {
    private static final int MAX_NAMED = 10;

    /// @param size of a pixel, or 0 if it is unknown
    record Axis(double size, double origin, @Nullable String unit) {
        static final Axis UNKNOWN = new Axis(0, 0, null);
    }

    static SourceImage of(CopySource source) {
        Map<String, Multiscale> images = new LinkedHashMap<>();
        source.groups().forEach((path, group) -> {
            Multiscale image = Multiscale.of(group.attributes());
            if (image != null && (path.isEmpty() || !image.isLabel()) && !images.containsKey("")) {
                images.put(path, image);
            }
        });
        Set<String> paths = images.isEmpty() ? source.arrays().keySet() : images.keySet();
        if (paths.size() != 1) {
            throw new IllegalArgumentException(source.location()
                    + (paths.isEmpty() ? " has no array" : " has several images; add one to its path: " + show(paths)));
        }
        String path = paths.iterator().next();
        Multiscale image = images.get(path);
        return image != null ? ofImage(source, path, image) : ofArray(source, path);
    }

    /// The last part of a node's location, without its extensions.
    private static String nameOf(CopySource source, String path) {
        String place = path.isEmpty() ? source.location().replaceFirst("(?s)(://[^?#]*).*", "$1") : path;
        String name = place.replaceFirst("[/\\\\]+$", "")
                .replaceFirst("(?s).*[/\\\\]", "")
                .replaceFirst("(\\.\\p{Alpha}\\w{1,3}){1,2}$", "");
        return name.isEmpty() || name.contains(":") ? "image" : name;
    }

    static String show(Collection<String> paths) {
        return NameLists.of(paths, MAX_NAMED, Json::show);
    }

    private static SourceImage ofArray(CopySource source, String path) {
        SourceArray array = source.arrays().values().iterator().next();
        Calibration calibration = Calibration.of(attributesOf(array));
        List<@Nullable String> names = array.dimensionNames();
        int rank = array.shape().length;
        List<Axis> axes = new ArrayList<>();
        for (int axis = 0; axis < rank; axis++) {
            String name = names.isEmpty() ? null : names.get(axis);
            Calibration.PixelSize pixel =
                    name == null ? null : calibration.pixelSizes().get(name);
            axes.add(pixel == null ? Axis.UNKNOWN : new Axis(pixel.size(), 0, pixel.unit()));
        }
        List<ImageChannel> channels = calibration.channels().stream()
                .map(channel -> new ImageChannel(channel.name(), channel.color(), null))
                .toList();
        String letters = ImageAxes.named(names, rank);
        long colors = letters.contains("c") && !letters.contains("s") ? array.shape()[letters.indexOf('c')] : 0;
        if ((colors == 3 || colors == 4) && Photometric.of(attributesOf(array)) == Photometric.RGB) {
            letters = letters.replace('c', 's');
        }
        return new SourceImage(
                path, array, nameOf(source, path), letters, axes, channels, List.of(), new OmeGroup(Json.of()));
    }

    private static SourceImage ofImage(CopySource source, String group, Multiscale image) {
        String prefix = Keys.prefixOf(group);
        ImageLevel full = image.levels().isEmpty() ? null : image.levels().getFirst();
        SourceArray array = full == null ? null : source.arrays().get(prefix + full.path());
        int rank = image.axes().size();
        if (full == null || array == null || array.shape().length != rank) {
            throw new InvalidMetadataException("the image's first level is missing, or does not have its axes")
                    .at(source.location());
        }
        List<Axis> axes = new ArrayList<>();
        for (int axis = 0; axis < rank; axis++) {
            String unit = image.axes().get(axis).unit();
            axes.add(
                    full.scale().size() == rank
                            ? new Axis(
                                    full.scale().get(axis), full.translation().get(axis), unit)
                            : Axis.UNKNOWN);
        }
        Set<String> levels = new HashSet<>();
        image.levels().forEach(level -> levels.add(prefix + level.path()));
        List<String> others = Stream.concat(
                        source.arrays().keySet().stream().filter(path -> !levels.contains(path)), sideFilesOf(source))
                .toList();
        return new SourceImage(
                prefix + full.path(),
                array,
                Objects.requireNonNullElse(image.name(), nameOf(source, group)),
                lettersOf(image.axes()),
                axes,
                image.channels(),
                others,
                new OmeGroup(Objects.requireNonNull(source.groups().get(group)).attributes()));
    }

    private static Stream<String> sideFilesOf(CopySource source) {
        Node root = source.root();
        return source.groups().entrySet().stream()
                .flatMap(group -> new OmeGroup(group.getValue().attributes())
                        .sideFiles().stream().map(Keys.prefixOf(group.getKey())::concat))
                .filter(path -> root != null && new NodeProbe(root.store(), root.prefix()).has(path));
    }

    /// An axis's type counts before its name.
    static String lettersOf(List<ImageAxis> axes) {
        return ImageAxes.named(
                axes.stream()
                        .map(axis -> axis.isTime() ? "t" : axis.isChannel() ? "c" : axis.name())
                        .toList(),
                axes.size());
    }

    private static Map<String, @Nullable Object> attributesOf(SourceArray array) {
        return array instanceof SourceArray.Foreign foreign
                ? Json.copyOf(foreign.attributes())
                : ((SourceArray.InStore) array).array().metadata().attributes();
    }

    boolean isLabel() {
        DataType.Kind kind = array.type().kind();
        return group.get(LabelColours.MEMBER) != null && (kind == DataType.Kind.INT || kind == DataType.Kind.UINT);
    }

    ValueMeaning meaning() {
        return ValueMeaning.of(array, attributesOf(array), isLabel());
    }

    /// The attributes of a new image, with what the source's group says besides its levels and channels.
    Map<String, @Nullable Object> keptIn(Map<String, @Nullable Object> attributes) {
        Map<String, @Nullable Object> all = group.others();
        all.putAll(LabelColours.takeOver(group, attributes));
        return all;
    }

    /// What viewers of the image will not know of it, as sentences.
    List<String> losses() {
        return TiffMeanings.of(attributesOf(array));
    }

    /// The array's attributes, without those that the image's own take the place of.
    Map<String, @Nullable Object> otherAttributes() {
        Map<String, @Nullable Object> others = new LinkedHashMap<>(attributesOf(array));
        others.keySet().removeAll(Calibration.of(others).attributes().keySet());
        others.remove(ArrayMetadata.DIMENSIONS_ATTRIBUTE);
        return others;
    }
}
