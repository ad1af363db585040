package io.zarrjet.image;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.Sources;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.json.PlainJson;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.ome.OmeGroup;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import io.zarrjet.ome.tree.LevelScales;
import io.zarrjet.store.key.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// An OME-Zarr image of any version from 0.1 to 0.5, or the scale levels of an N5 group, for reading. Thread-safe.
///
/// ```java
/// try (OmeImage image = OmeImage.open("stack.ome.zarr")) {
///     ArraySource overview = image.level(image.levelFor(4.0));
/// }
/// ```
///
/// A *level* is the image at one resolution. Level 0 is the finest. A level's array is opened when it is first
/// wanted, unless the metadata has no scales, which then come from the arrays' shapes.
public final class OmeImage implements AutoCloseable {
    /// Lets a size that was rounded in the metadata count as the wanted one.
    private static final double SLACK = 1 + 1e-6;

    private final OpenedSource source;
    private final String path;
    private final boolean owned;
    private final @Nullable String version;
    private final Multiscale metadata;
    private final Map<String, ArraySource> arrays = new ConcurrentHashMap<>();

    private OmeImage(OpenedSource source, String path, boolean owned) {
        this.source = source;
        this.path = path;
        this.owned = owned;
        SourceNode node = source.get(path);
        OmeGroup group = new OmeGroup(node.attributes());
        version = group.version();
        try {
            if (group.isTooNew()) {
                throw new UnsupportedFeatureException("OME-Zarr " + PlainJson.show(version) + " is past version 0.5");
            }
            Multiscale given = node instanceof SourceNode.Group ? Multiscale.of(node.attributes()) : null;
            if (given == null) {
                throw new NodeNotFoundException(whatElse(group));
            }
            metadata = withScales(given);
        } catch (ZarrException e) {
            throw e.at(source.locate(path));
        }
    }

    private static String whatElse(OmeGroup group) {
        if (!group.parts().isEmpty()) {
            return (group.isPlate()
                            ? "this is a plate; open an image of a well, such as "
                            : "this is a well; open an image, such as ")
                    + PlainJson.show(group.parts().getFirst() + (group.isPlate() ? "/0" : ""));
        }
        return group.isCollection()
                ? "this is a collection of images; open one, such as \"0\""
                : "this is no OME-Zarr image: it is no group with the attribute \"multiscales\"";
    }

    private Multiscale withScales(Multiscale given) {
        int rank = given.axes().size();
        if (given.levels().isEmpty()) {
            throw new InvalidMetadataException("the image has no levels");
        }
        boolean lacking =
                given.levels().stream().anyMatch(level -> level.scale().isEmpty());
        List<long @Nullable []> shapes = new ArrayList<>();
        for (ImageLevel level : given.levels()) {
            if (!level.scale().isEmpty() && level.scale().size() != rank) {
                throw new InvalidMetadataException("level " + PlainJson.show(level.path()) + " has "
                        + level.scale().size() + " scales for " + rank + " axes");
            }
            shapes.add(lacking ? array(level, given).shape() : null);
        }
        return LevelScales.complete(given, shapes);
    }

    /// As [#open(String, ZarrOptions)], with the default options.
    public static OmeImage open(String location) {
        return open(location, ZarrOptions.readOnly());
    }

    /// Opens the image at a path or URL.
    ///
    /// @throws NodeNotFoundException if no image is there. For a plate or a collection, it names one inside.
    /// @throws InvalidMetadataException if its description is malformed
    public static OmeImage open(String location, ZarrOptions options) {
        OpenedSource source = Sources.open(location, options);
        try {
            return new OmeImage(source, "", true);
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
    }

    /// The image at a path in an open source, such as `A/1/0` in a plate, or the empty path. Closing it does
    /// nothing. It throws as [#open(String, ZarrOptions)] does.
    public static OmeImage of(OpenedSource source, String path) {
        return new OmeImage(source, OmeGroup.plainPath(path), false);
    }

    /// Whether a node is a group that declares itself an OME-Zarr image, by a version or by axes.
    public static boolean isImage(SourceNode node) {
        return node instanceof SourceNode.Group && new OmeGroup(node.attributes()).declaresImage();
    }

    /// Its axes, levels and channels. Each level has a scale and a translation for each axis.
    public Multiscale metadata() {
        return metadata;
    }

    /// The version of OME-Zarr that it declares, such as `0.5`, or null.
    public @Nullable String version() {
        return version;
    }

    /// The pixels of a level. Those of a Zarr are its [io.zarrjet.ZarrArray].
    ///
    /// @param level an index into [Multiscale#levels]
    /// @throws NodeNotFoundException if its array is missing
    /// @throws InvalidMetadataException if the array does not have the image's axes
    public ArraySource level(int level) {
        return array(metadata.levels().get(level), metadata);
    }

    private ArraySource array(ImageLevel level, Multiscale image) {
        return arrays.computeIfAbsent(level.path(), name -> {
            String at = beneath(name);
            if (!(source.get(at) instanceof SourceNode.Array array)) {
                throw new InvalidMetadataException("this level is a group, not an array").at(source.locate(at));
            }
            long[] shape = array.values().shape();
            if (shape.length != image.axes().size()) {
                throw new InvalidMetadataException("this level has the shape " + Arrays.toString(shape)
                                + ", but the image's axes are " + image.dimensionNames())
                        .at(source.locate(at));
            }
            return array.values();
        });
    }

    private String beneath(String member) {
        if (!Keys.isValid(member)) {
            throw new InvalidMetadataException(PlainJson.show(member) + " is no path beneath the image")
                    .at(source.locate(path));
        }
        return Keys.prefixOf(path) + member;
    }

    /// The coarsest level whose pixels are no larger than a size along any axis of space. An axis that is coarser
    /// than that in level 0 only has to be as fine as it is there.
    ///
    /// @param pixelSize in the unit of the axes
    /// @throws IllegalArgumentException unless it is positive
    public int levelFor(double pixelSize) {
        if (!(pixelSize > 0)) {
            throw new IllegalArgumentException("a pixel size must be positive, not " + pixelSize);
        }
        int level = metadata.levels().size() - 1;
        while (level > 0 && !resolves(metadata.levels().get(level), pixelSize)) {
            level--;
        }
        return level;
    }

    private boolean resolves(ImageLevel level, double pixelSize) {
        List<Double> finest = metadata.levels().getFirst().scale();
        for (int axis = 0; axis < finest.size(); axis++) {
            double allowed = Math.max(pixelSize, Math.abs(finest.get(axis))) * SLACK;
            if (metadata.axes().get(axis).isSpace() && Math.abs(level.scale().get(axis)) > allowed) {
                return false;
            }
        }
        return true;
    }

    /// The names of its label images, whose pixels are the numbers of objects. Each call reads them anew.
    public List<String> labelNames() {
        try {
            return new OmeGroup(source.get(beneath(OmeGroup.LABELS)).attributes()).labels();
        } catch (NodeNotFoundException | PermissionDeniedException _) {
            // A bucket that cannot be listed refuses what it does not have.
            return List.of();
        }
    }

    /// A label image, which can be read until this one is closed.
    ///
    /// @throws NodeNotFoundException if there is none of that name
    public OmeImage label(String name) {
        return of(source, beneath(OmeGroup.LABELS + "/" + name));
    }

    @Override
    public void close() {
        if (owned) {
            source.close();
        }
    }
}
