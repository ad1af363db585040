package io.zarrjet.n5;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.ome.OmeGroup;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import io.zarrjet.ome.tree.LevelScales;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The scale levels of an N5 group, as an OME-Zarr image.
///
/// A level's `downsamplingFactors` stand in its own attributes, or as one list for each level in the group's, there
/// also as `scales`. They multiply the first level's pixel size, and a pixel then lies amid those that it was made
/// from. Without factors, a level's own pixel size counts, or else its shape.
final class N5Levels {
    private static final String FACTORS = "downsamplingFactors";

    private final Map<String, @Nullable Object> group;
    private final Map<String, N5Dataset> datasets;
    private final Map<String, N5Geometry> geometries = new LinkedHashMap<>();
    private final List<ImageLevel> levels = new ArrayList<>();
    private final int rank;

    /// @param datasets by their names, from the finest on
    N5Levels(Map<String, @Nullable Object> group, Map<String, N5Dataset> datasets) {
        this.group = group;
        this.datasets = datasets;
        N5Dataset first = datasets.values().iterator().next();
        rank = first.shape.length;
        if (datasets.values().stream().anyMatch(dataset -> dataset.shape.length != rank) || addDeclared()) {
            return;
        }
        N5Geometry own = N5Geometry.read(first.attributes, rank);
        N5Geometry base = own.or(N5Geometry.read(group, rank)).orSpatial(true, rank);
        double[] implied = filled(1);
        long[] finer = first.shape;
        for (Map.Entry<String, N5Dataset> level : datasets.entrySet()) {
            N5Dataset dataset = level.getValue();
            for (int axis = 0; axis < rank; axis++) {
                implied[axis] *= LevelScales.factor(finer[axis], dataset.shape[axis]);
            }
            finer = dataset.shape;
            double[] given = factors(dataset);
            implied = given != null ? given : implied;
            add(level.getKey(), dataset, base, implied, given != null);
        }
    }

    private double[] filled(double value) {
        double[] values = new double[rank];
        Arrays.fill(values, value);
        return values;
    }

    private double @Nullable [] factors(N5Dataset dataset) {
        double[] own = N5Geometry.sizes(dataset.attributes.get(FACTORS), rank, true);
        return own == null
                        && group.getOrDefault(FACTORS, group.get("scales")) instanceof List<?> all
                        && levels.size() < all.size()
                ? N5Geometry.sizes(all.get(levels.size()), rank, true)
                : own;
    }

    private void add(String name, N5Dataset dataset, N5Geometry base, double[] factors, boolean factorsGiven) {
        N5Geometry own = N5Geometry.read(dataset.attributes, rank);
        double[] unit = base.scale() != null ? base.scale() : filled(1);
        double[] origin = base.translation() != null ? base.translation() : filled(0);
        boolean placed = dataset.attributes.get("transform") instanceof Map && own.scale() != null;
        // Some writers repeat the first level's pixel size in every level, and others give each its own.
        double[] stated = placed || (!factorsGiven && !Arrays.equals(own.scale(), unit)) ? own.scale() : null;
        double[] scale = new double[rank];
        Arrays.setAll(scale, axis -> stated != null ? stated[axis] : unit[axis] * factors[axis]);
        double[] translation = new double[rank];
        double[] position = placed ? own.translation() : null;
        Arrays.setAll(
                translation, axis -> position != null ? position[axis] : origin[axis] + (scale[axis] - unit[axis]) / 2);
        levels.add(ImageLevel.of(name, scale, translation));
        geometries.put(name, new N5Geometry(base.axes(), base.scale() == null ? null : scale, translation));
    }

    /// Takes the levels from OME-Zarr's own `multiscales`, which most writers of N5 give with `x` first.
    private boolean addDeclared() {
        Multiscale image;
        try {
            image = Multiscale.of(group);
        } catch (InvalidMetadataException _) {
            return false;
        }
        if (image == null
                || image.axes().size() != rank
                || image.levels().stream().anyMatch(level -> level.scale().size() != rank)) {
            return false;
        }
        boolean reverse = !image.axes().getLast().name().equalsIgnoreCase("x");
        for (ImageLevel level : image.levels()
                .subList(0, Math.min(datasets.size(), image.levels().size()))) {
            double[] scale = N5Geometry.sizes(level.scale(), rank, reverse);
            double[] translation = N5Geometry.numbers(level.translation(), rank, reverse);
            if (scale != null && translation != null) {
                levels.add(ImageLevel.of(level.path(), scale, translation));
                geometries.put(
                        level.path(),
                        new N5Geometry(reverse ? image.axes().reversed() : image.axes(), scale, translation));
            }
        }
        return true;
    }

    List<String> names() {
        return List.copyOf(datasets.keySet());
    }

    /// Null if the dataset is no level.
    @Nullable
    N5Geometry geometry(String name) {
        return geometries.get(name);
    }

    /// Adds the OME-Zarr metadata to the group's attributes, unless the axes are unknown, or not in an order that it
    /// allows. The group's own `multiscales` then becomes `n5_multiscales`, since viewers would misread it.
    Map<String, @Nullable Object> describe(Map<String, @Nullable Object> attributes) {
        Multiscale image = levels.isEmpty()
                ? null
                : new Multiscale(null, geometries.values().iterator().next().axes(), levels, List.of(), null, false);
        Map<String, @Nullable Object> described = new LinkedHashMap<>(attributes);
        if (new OmeGroup(attributes).isImage() && described.containsKey("multiscales")) {
            described.put("n5_multiscales", described.remove("multiscales"));
        }
        if (image != null && image.faults().isEmpty()) {
            described.putAll(image.attributes(3));
        }
        return described;
    }
}
