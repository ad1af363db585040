package io.zarrjet.cli.view;

import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.command.SelectionFlags;
import io.zarrjet.cli.draw.FigureOutput;
import io.zarrjet.cli.image.PlaneImage;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Variable;
import io.zarrjet.image.OmeImage;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.Selection;
import io.zarrjet.ome.metadata.ImageAxis;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;

/// Picks the level of an OME-Zarr image to draw. A selection counts in level 0, and is carried over to that level.
final class ImageLevels {
    private final Invocation call;
    private final OmeImage image;
    private final Multiscale metadata;
    private final Subject.Image channels;
    private final String name;

    /// @param name of the image's group
    ImageLevels(Invocation call, OmeImage image, String name) {
        this.call = call;
        this.image = image;
        this.name = name;
        metadata = image.metadata();
        channels = new Subject.Image(
                metadata.axes().stream()
                        .filter(ImageAxis::isChannel)
                        .map(ImageAxis::name)
                        .findFirst()
                        .orElse(null),
                metadata.channels());
    }

    /// One level, in which the selection counts too.
    Subject only(int level) {
        return subject(SelectionFlags.select(call, whole(level)), level);
    }

    /// The level that was asked for, or else the coarsest that gives a sharp picture.
    Subject fitting() {
        Subject finest = only(0);
        int levels = metadata.levels().size();
        long wanted = call.get(FigureFlags.LEVEL, 0L);
        if (wanted < 0 || wanted >= levels) {
            throw new IllegalArgumentException("the image has the levels 0 to " + (levels - 1) + ", not " + wanted);
        }
        AxisRoles roles = AxisRoles.of(call, finest);
        if (wanted == 0 && (call.has(FigureFlags.LEVEL) || roles.isLine())) {
            return finest;
        }
        SourcePositions positions = new SourcePositions(finest.variable());
        int level = wanted > 0
                ? (int) wanted
                : coarsest(positions, positions.sourceAxis(roles.up()), positions.sourceAxis(roles.across()));
        if (level == 0) {
            return finest;
        }
        Index[] indices = new Index[metadata.axes().size()];
        Arrays.setAll(indices, axis -> carried(positions, axis, level));
        return subject(whole(level).select(Selection.of(indices)), level);
    }

    private Subject subject(Variable variable, int level) {
        String own = metadata.name();
        return new Subject(
                variable,
                FigureOutput.title(call, own == null || own.isBlank() || own.equals("/") ? name : own),
                channels,
                metadata.isLabel() || call.has(FigureFlags.LABELS),
                level == 0 ? "" : "level " + level);
    }

    private Variable whole(int level) {
        ArraySource pixels = image.level(level);
        PlaneImage.requireNumbers(pixels.dataType());
        ImageLevel placed = metadata.levels().get(level);
        ImageVariables variables =
                new ImageVariables(new SourceNode.Array(pixels, Map.of(), metadata.dimensionNames()));
        for (int axis = 0; axis < metadata.axes().size(); axis++) {
            variables.addAxis(
                    axis,
                    channels,
                    placed.translation().get(axis),
                    placed.scale().get(axis),
                    metadata.axes().get(axis).unit());
        }
        return variables.variable(name);
    }

    private double size(int level, int axis) {
        return Math.abs(metadata.levels().get(level).scale().get(axis));
    }

    /// Only the two axes of the picture count, so a pyramid that also halves a coarse z is still of use.
    private int coarsest(SourcePositions positions, int up, int across) {
        double upSize = drawnSize(positions, up);
        double acrossSize = drawnSize(positions, across);
        if (metadata.axes().get(up).isSpace() && metadata.axes().get(across).isSpace()) {
            upSize = Math.max(upSize, acrossSize);
            acrossSize = upSize;
        }
        int level = metadata.levels().size() - 1;
        while (level > 0 && !(resolves(level, up, upSize) && resolves(level, across, acrossSize))) {
            level--;
        }
        return level;
    }

    /// How much of an axis one pixel of the picture covers.
    private double drawnSize(SourcePositions positions, int axis) {
        var all = Arrays.stream(positions.along(axis)).summaryStatistics();
        return (all.getMax() - all.getMin() + 1) * size(0, axis) / (FigureOutput.side(call) / 2.0);
    }

    private boolean resolves(int level, int axis, double size) {
        return size(level, axis) <= Math.max(size, size(0, axis)) * (1 + 1e-6);
    }

    /// The pixels of a level that are nearest to those that are selected in level 0.
    private Index carried(SourcePositions positions, int axis, int level) {
        ImageLevel from = metadata.levels().getFirst();
        ImageLevel to = metadata.levels().get(level);
        long extent = image.level(level).shape()[axis];
        long[] nearest = Arrays.stream(positions.along(axis))
                .map(position -> from.translation().get(axis) + from.scale().get(axis) * position)
                .map(place -> (place - to.translation().get(axis)) / to.scale().get(axis))
                .mapToLong(position -> Math.clamp(Math.round(position), 0, Math.max(0, extent - 1)))
                .distinct()
                .toArray();
        if (positions.isDropped(axis)) {
            return Index.at(nearest[0]);
        }
        boolean run = IntStream.range(0, nearest.length).allMatch(i -> nearest[i] == nearest[0] + i);
        return run ? Index.range(nearest[0], nearest[0] + nearest.length) : Index.list(nearest);
    }
}
