package io.zarrjet.ome.tree;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.json.PlainJson;
import io.zarrjet.nd.DataType;
import io.zarrjet.ome.OmeGroup;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Compares what the OME metadata of a hierarchy says with the nodes that are there.
public final class OmeAudit {
    private final OmeTree tree;
    private final String path;
    private final OmeGroup group;
    private final Predicate<String> unreadable;
    private final BiConsumer<String, String> report;

    private OmeAudit(
            OmeTree tree,
            String path,
            OmeGroup group,
            Predicate<String> unreadable,
            BiConsumer<String, String> report) {
        this.tree = tree;
        this.path = path;
        this.group = group;
        this.unreadable = unreadable;
        this.report = report;
    }

    /// @param unreadable whether there is a node at a path that could not be opened, and so is not missing
    /// @param report gets the path of a group, and a problem of its metadata
    public static void run(
            OmeTree tree, int zarrFormat, Predicate<String> unreadable, BiConsumer<String, String> report) {
        tree.groups.forEach((path, group) -> {
            if (tree.isOme(path) && !group.isTooNew()) {
                new OmeAudit(tree, path, group, unreadable, report).check(zarrFormat);
            }
        });
    }

    private void report(String problem) {
        report.accept(path, problem);
    }

    private void check(int zarrFormat) {
        if (group.zarrFormat() != zarrFormat) {
            report("the OME metadata is that of Zarr v" + group.zarrFormat() + ", and viewers do not find it in v"
                    + zarrFormat + "; a copy with --zarr-format " + zarrFormat + " moves it");
        }
        expectGroups(path, group.parts(), group.isPlate() ? "well" : "image");
        if (tree.isLabelList(path)) {
            expectGroups(path, group.labels(), "label image");
        }
        String collection = tree.collectionOf(path);
        if (collection != null) {
            expectGroups(collection, group.series(), "image");
        }
        if (tree.isImage(path)) {
            try {
                Multiscale.allOf(group.members()).forEach(image -> checkImage(image, zarrFormat));
            } catch (InvalidMetadataException e) {
                report(e.problem());
            }
        }
    }

    private void expectGroups(String parent, List<String> members, String what) {
        for (String member : members) {
            String at = OmeTree.join(parent, member);
            if (!tree.isOme(at) && !unreadable.test(at)) {
                report("the " + what + " " + PlainJson.show(member)
                        + (tree.groups.containsKey(at) ? " has no OME metadata" : " is missing"));
            }
        }
    }

    private void checkImage(Multiscale image, int zarrFormat) {
        String version = group.version();
        boolean old = version == null
                ? image.levels().stream().allMatch(level -> level.scale().isEmpty())
                : version.matches("0\\.[123]");
        if (!old || image.levels().isEmpty()) {
            image.faults().forEach(this::report);
        }
        image.levels().forEach(level -> checkArray(image, level.path(), zarrFormat));
        List<long @Nullable []> shapes = tree.shapes(path, image);
        long[] full = shapes.isEmpty() ? null : shapes.getFirst();
        if (full == null) {
            return;
        }
        for (int level = 1; level < shapes.size(); level++) {
            long[] shape = shapes.get(level);
            if (shape != null) {
                checkScale(image, image.levels().get(level), full, shape);
            }
        }
        for (int axis = 0; axis < full.length; axis++) {
            int described = image.channels().size();
            if (image.axes().get(axis).isChannel() && described > 0 && described != full[axis] && !image.isLabel()) {
                report("\"omero\" describes " + described + " channels, but the arrays have " + full[axis]);
            }
        }
    }

    private void checkArray(Multiscale image, String level, int zarrFormat) {
        String at = OmeTree.join(path, level);
        OmeTree.ArrayFacts array = tree.arrays.get(at);
        String what = "level " + PlainJson.show(level);
        List<String> axes = image.dimensionNames();
        if (array == null) {
            if (!unreadable.test(at)) {
                report(what + (tree.groups.containsKey(at) ? " is a group, not an array" : " is missing"));
            }
        } else if (array.shape().length != axes.size()) {
            report(what + " has the shape " + Arrays.toString(array.shape()) + ", but the axes are " + axes);
        } else if (array.dimensionNames().isEmpty()) {
            if (zarrFormat == 3 && group.zarrFormat() == 3) {
                report(what + " has no dimension names, which must be the axes " + axes);
            }
        } else if (!array.dimensionNames().equals(axes)) {
            report(what + " has the dimension names " + array.dimensionNames() + ", but the axes are " + axes);
        }
        if (array != null && image.isLabel() && !isInteger(array.type())) {
            report(what + " of a label image must hold integers, not " + array.type());
        }
    }

    private static boolean isInteger(DataType type) {
        return type.kind() == DataType.Kind.INT || type.kind() == DataType.Kind.UINT;
    }

    private void checkScale(Multiscale image, ImageLevel level, long[] full, long[] shape) {
        List<Double> first = image.levels().getFirst().scale();
        boolean scaled = first.size() == full.length && level.scale().size() == full.length;
        for (int axis = 0; axis < full.length; axis++) {
            String extent = "level " + PlainJson.show(level.path()) + " has " + shape[axis] + " pixels along "
                    + PlainJson.show(image.axes().get(axis).name());
            if (shape[axis] > full[axis]) {
                report(extent + ", which is more than the " + full[axis] + " of the first level");
            } else if (scaled
                    && !LevelScales.agree(full[axis], shape[axis], level.scale().get(axis) / first.get(axis))) {
                report(extent + " with the scale " + level.scale().get(axis) + ", which does not fit the first level's "
                        + full[axis] + " with the scale " + first.get(axis));
            }
        }
    }
}
