package io.zarrjet.ome.tree;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.json.PlainJson;
import io.zarrjet.ome.OmeGroup;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What a copy must write so that it means to a viewer what its source meant: the metadata in the version of the
/// copy's Zarr format, and the same place cut from every level and label.
public final class OmeRewrite {
    private final OmeTree tree;
    private final int zarrFormat;
    private final Map<String, String> slice;
    private final Map<String, Map<String, @Nullable Object>> attributes = new HashMap<>();
    private final Map<String, LevelCopy> levels = new HashMap<>();
    private final Map<String, ImageCrop> crops = new HashMap<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /// How one level's array is copied.
    ///
    /// @param axes the names of its dimensions
    /// @param selection what to take from it
    public record LevelCopy(List<String> axes, String selection) {}

    /// @param slice the terms by the names of their axes, in the indices of each image's first level
    /// @throws IllegalArgumentException if the slice does not fit an image
    public OmeRewrite(OmeTree tree, int zarrFormat, Map<String, String> slice) {
        this.tree = tree;
        this.zarrFormat = zarrFormat;
        this.slice = slice;
        tree.groups.forEach((path, group) -> {
            try {
                if (tree.isOme(path)) {
                    rewrite(path, group);
                }
            } catch (InvalidMetadataException e) {
                warn(path, "the OME metadata stays as it is, and may not be true of the copy: " + e.problem());
            } catch (IndexOutOfBoundsException e) {
                throw new IllegalArgumentException("/" + path + ": " + e.getMessage(), e);
            }
        });
    }

    /// A group's attributes in the copy, or null if they stay.
    public @Nullable Map<String, @Nullable Object> attributes(String path) {
        return attributes.get(path);
    }

    /// Null if the array is no level of an image.
    public @Nullable LevelCopy level(String path) {
        return levels.get(path);
    }

    /// Where the copy's metadata will fall short, each with the group's path in front.
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    private void warn(String path, String problem) {
        warnings.add("/" + path + ": " + problem);
    }

    private void rewrite(String path, OmeGroup group) {
        if (group.isTooNew()) {
            if (zarrFormat == 3 && slice.isEmpty()) {
                return;
            }
            throw new InvalidMetadataException("its version " + PlainJson.show(group.version()) + " is past 0.5");
        }
        Map<String, @Nullable Object> members = group.members();
        if (tree.isImage(path)) {
            rewriteImages(path, members);
        }
        if (group.isPlate()) {
            members.put("plate", withIndices(PlainJson.object(members.get("plate"), "plate")));
        }
        if (!slice.isEmpty()) {
            group.sideFiles().forEach(file -> warn(path, file + ", if there is one, still gives the source's sizes"));
        }
        Map<String, @Nullable Object> all = group.others();
        OmeGroup.attributesOf(members, zarrFormat).forEach((name, value) -> {
            Object replaced = all.put(name, value);
            if (replaced != null && !replaced.equals(value)) {
                warn(path, "the OME metadata replaces the attribute " + PlainJson.show(name));
            }
        });
        attributes.put(path, all);
    }

    private void rewriteImages(String path, Map<String, @Nullable Object> members) {
        List<?> entries = PlainJson.list(members.get("multiscales"), "multiscales");
        List<Multiscale> images = Multiscale.allOf(members);
        List<Object> edited = new ArrayList<>();
        String labelled = tree.labelled(path);
        Map<String, LevelCopy> copies = new LinkedHashMap<>();
        for (Multiscale image : images) {
            // Further images of a group show the same place, as labels do.
            ImageCrop crop = crop(path, image, crops.get(edited.isEmpty() ? labelled : path));
            ImageEdit edit = new ImageEdit(crop);
            if (edited.isEmpty()) {
                crops.put(path, crop);
                if (members.get("omero") instanceof Map<?, ?> omero) {
                    members.put("omero", edit.omero(PlainJson.object(omero, "omero")));
                }
            }
            edited.add(edit.multiscale(PlainJson.object(entries.get(edited.size()), "an image")));
            addLevels(path, crop, copies);
        }
        levels.putAll(copies);
        members.put("multiscales", edited);
        for (Multiscale image : Multiscale.allOf(members)) {
            image.faults().forEach(fault -> warn(path, "the copy is no valid OME-Zarr image: " + fault));
        }
    }

    private ImageCrop crop(String path, Multiscale image, @Nullable ImageCrop labelled) {
        List<long @Nullable []> found = tree.shapes(path, image);
        Multiscale scaled = LevelScales.complete(image, found);
        List<long[]> shapes = new ArrayList<>();
        int known = 0;
        while (known < found.size() && found.get(known) == null) {
            known++;
        }
        long[] model = known < found.size() ? found.get(known) : null;
        if (model == null) {
            throw new InvalidMetadataException("no level is an array with the axes " + image.dimensionNames());
        }
        for (ImageLevel level : scaled.levels()) {
            long[] shape = found.get(shapes.size());
            if (level.scale().size() != model.length
                    || (shape == null && tree.arrays.containsKey(OmeTree.join(path, level.path())))) {
                throw new InvalidMetadataException("the scale or the array of level " + PlainJson.show(level.path())
                        + " does not have the axes " + image.dimensionNames());
            }
            shapes.add(
                    shape != null
                            ? shape
                            : LevelScales.shapeOf(level, scaled.levels().get(known), model));
        }
        return new ImageCrop(scaled, shapes, slice, labelled);
    }

    private void addLevels(String path, ImageCrop crop, Map<String, LevelCopy> copies) {
        List<String> axes = crop.image.dimensionNames();
        for (int level = 0; level < crop.image.levels().size(); level++) {
            List<String> terms = new ArrayList<>();
            for (int axis = 0; axis < axes.size(); axis++) {
                AxisCut cut = crop.cut(level, axis);
                String name = PlainJson.show(axes.get(axis));
                terms.add(crop.cuts(axis) ? cut.term() : ":");
                if (cut.listed() != null && !crop.image.axes().get(axis).isChannel()) {
                    warn(path, "OME metadata cannot place the unevenly spaced indices along " + name);
                }
                if (crop.cuts(axis) && !crop.fits(level, axis)) {
                    warn(path, "the OME scales along " + name + " do not fit the shapes, by which the levels are cut");
                }
            }
            copies.putIfAbsent(
                    OmeTree.join(path, crop.image.levels().get(level).path()),
                    new LevelCopy(axes, String.join(",", terms)));
        }
    }

    /// Before version 0.4, only a well's path gives its row and column.
    private static Map<String, @Nullable Object> withIndices(Map<String, @Nullable Object> plate) {
        List<Object> wells = new ArrayList<>();
        for (Object item : PlainJson.list(plate.get("wells"), "wells")) {
            Map<String, @Nullable Object> well = new LinkedHashMap<>(PlainJson.object(item, "a well"));
            String[] names = String.valueOf(well.get("path")).split("/", 2);
            if (names.length == 2) {
                well.computeIfAbsent("rowIndex", _ -> indexOf(names[0], plate.get("rows")));
                well.computeIfAbsent("columnIndex", _ -> indexOf(names[1], plate.get("columns")));
            }
            wells.add(well);
        }
        return PlainJson.with(plate, "wells", wells);
    }

    private static @Nullable Long indexOf(String name, @Nullable Object named) {
        List<?> items = named instanceof List<?> list ? list : List.of();
        for (int index = 0; index < items.size(); index++) {
            if (items.get(index) instanceof Map<?, ?> item && name.equals(item.get("name"))) {
                return (long) index;
            }
        }
        return null;
    }
}
