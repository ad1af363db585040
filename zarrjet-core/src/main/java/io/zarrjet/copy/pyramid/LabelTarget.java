package io.zarrjet.copy.pyramid;

import io.zarrjet.format.change.Creation;
import io.zarrjet.format.json.Json;
import io.zarrjet.format.metadata.GroupMetadata;
import io.zarrjet.format.node.Node;
import io.zarrjet.format.node.NodeOpener;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.NodeExistsException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.ome.OmeGroup;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import io.zarrjet.store.Store;
import io.zarrjet.store.key.Ancestor;
import io.zarrjet.store.key.Keys;
import java.util.ArrayList;
import java.util.List;

/// The existing image that a label image is added to.
///
/// @param labels the place of its group `labels`
/// @param shape of its full level
public record LabelTarget(String name, Ancestor labels, Multiscale image, long[] shape, int zarrFormat) {
    private static final String GROUP = "labels";
    /// Some writers give a level the scale that its rounded shape implies.
    private static final double TOLERANCE = 0.15;

    public static void checkName(String name) {
        if (!Keys.isValid(name)
                || Keys.isReserved(name)
                || name.startsWith(".")
                || name.startsWith("__")
                || name.chars().anyMatch(letter -> "/\\?#%".indexOf(letter) >= 0)) {
            throw new IllegalArgumentException(Json.show(name) + " cannot be the name of a label image");
        }
    }

    /// Where a label image of an image goes.
    public static String location(String image, String name) {
        return image + (image.endsWith("/") ? "" : "/") + GROUP + "/" + name;
    }

    /// @param store at the [#location]
    static LabelTarget open(Store store, String name) {
        Ancestor labels = Ancestor.of(store, "");
        Ancestor above = labels == null ? null : labels.up();
        if (labels == null || above == null) {
            throw new UnsupportedFeatureException("this store cannot reach the image above it").at(store.locate(""));
        }
        Node group = NodeOpener.open(above.store(), above.prefix(), NodeOpener.Kind.GROUP, 0, false);
        Multiscale image = Multiscale.of(group.metadata().attributes());
        List<String> faults = image == null ? List.of("it is no OME-Zarr image") : image.faults();
        if (image == null || !faults.isEmpty()) {
            throw new InvalidMetadataException("labels cannot be added: " + faults.getFirst()).at(group.location());
        }
        int format = group.metadata().zarrFormat();
        String first = above.prefix()
                + Keys.checkPrefix(Keys.prefixOf(image.levels().getFirst().path()));
        Node full = NodeOpener.open(above.store(), first, NodeOpener.Kind.ARRAY, format, false);
        if (full.array().rank() != image.axes().size()) {
            throw new InvalidMetadataException("this does not have its image's axes").at(full.location());
        }
        return new LabelTarget(name, labels, image, full.array().shape(), format);
    }

    /// The factors from each of the image's levels to the next.
    List<long[]> steps() {
        List<long[]> steps = new ArrayList<>();
        for (int level = 1; level < image.levels().size(); level++) {
            ImageLevel finer = image.levels().get(level - 1);
            ImageLevel coarser = image.levels().get(level);
            long[] step = new long[shape.length];
            for (int axis = 0; axis < step.length; axis++) {
                double ratio = coarser.scale().get(axis) / finer.scale().get(axis);
                step[axis] = Math.round(ratio);
                boolean suits = step[axis] == 1
                        || (step[axis] > 1 && image.axes().get(axis).isSpace());
                if (!suits
                        || Math.abs(ratio / (double) step[axis] - 1) > TOLERANCE
                        || level >= LevelFactors.MAX_LEVELS) {
                    throw new UnsupportedFeatureException("labels cannot follow the image's level "
                            + Json.show(coarser.path()) + ", which is not coarser in space by whole factors");
                }
            }
            steps.add(step);
        }
        return steps;
    }

    /// Lists the label image, which is stored, in the group `labels`. It may be repeated.
    void announce() {
        try {
            Creation.create(
                    labels.store(),
                    labels.prefix(),
                    GroupMetadata.of(zarrFormat, new OmeGroup(Json.of()).withLabel(name, zarrFormat)),
                    false);
        } catch (NodeExistsException _) {
            NodeOpener.open(labels.store(), labels.prefix(), NodeOpener.Kind.GROUP, zarrFormat, false)
                    .changeAttributes(old -> new OmeGroup(old).withLabel(name, zarrFormat));
        }
    }
}
