package io.zarrjet.cli.view;

import io.zarrjet.cli.command.Invocation;
import io.zarrjet.compute.Reduce;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What a figure does with each axis of a selection. It takes the middle of any that is not named here.
///
/// @param up the upright axis, or -1 in a line plot
/// @param channel the axis whose planes are blended, or -1
/// @param projected in rising order
record AxisRoles(int up, int across, int channel, List<Integer> projected) {
    /// More channels than this would blend to white.
    private static final int MAX_CHANNELS = 8;

    static AxisRoles of(Invocation call, Subject subject) {
        Variable variable = subject.variable();
        long[] shape = variable.shape();
        List<Integer> projected = projected(call, variable);
        List<Integer> left = IntStream.range(0, shape.length)
                .filter(axis -> !projected.contains(axis))
                .boxed()
                .toList();
        if (left.isEmpty() || Region.ofShape(shape).isEmpty()) {
            throw new IllegalArgumentException("there is nothing to draw in the shape " + Arrays.toString(shape)
                    + (projected.isEmpty() ? "" : " after projecting"));
        }
        List<Integer> longer =
                new ArrayList<>(left.stream().filter(axis -> shape[axis] > 1).toList());
        Subject.Image image = subject.image();
        int channel = image == null || image.channelAxis() == null
                ? -1
                : variable.dimensionNames().indexOf(image.channelAxis());
        // Channels are a side of the plot only if nothing else can be.
        boolean setAside = longer.size() > 1 && longer.removeAll(List.of(channel));
        if (!setAside || shape[channel] > MAX_CHANNELS || subject.isLabel()) {
            channel = -1;
        }
        if (longer.size() < 2) {
            return new AxisRoles(-1, longer.isEmpty() ? left.getLast() : longer.getFirst(), channel, projected);
        }
        int north = -1;
        int east = -1;
        for (int axis : longer) {
            AxisMeaning meaning = AxisMeaning.of(variable, axis);
            north = meaning.pointsNorth() ? axis : north;
            east = meaning.pointsEast() ? axis : east;
        }
        if (north >= 0 && east >= 0) {
            return new AxisRoles(north, east, channel, projected);
        }
        int first = longer.get(longer.size() - 2);
        int second = longer.getLast();
        boolean turned = image == null
                && AxisMeaning.of(variable, second).uprightness()
                        > AxisMeaning.of(variable, first).uprightness();
        return new AxisRoles(turned ? second : first, turned ? first : second, channel, projected);
    }

    private static List<Integer> projected(Invocation call, Variable variable) {
        List<@Nullable String> names = variable.dimensionNames();
        if (!call.has(FigureFlags.PROJECT)) {
            return List.of();
        }
        if (!call.has(FigureFlags.OVER) && !names.contains("z")) {
            throw new IllegalArgumentException("--project needs --over AXIS, since there is no axis z");
        }
        String[] over = call.has(FigureFlags.OVER)
                ? call.arguments().items(FigureFlags.OVER).toArray(String[]::new)
                : new String[] {"z"};
        // It refuses what is no axis, and lists those that there are.
        var _ = Reduce.of(variable).over(over);
        return Stream.of(over)
                .map(axis -> names.contains(axis)
                        ? names.indexOf(axis)
                        : Math.floorMod(Integer.parseInt(axis), names.size()))
                .sorted()
                .toList();
    }

    boolean isLine() {
        return up < 0;
    }

    boolean keeps(int axis) {
        return axis == up || axis == across || axis == channel || projected.contains(axis);
    }

    /// The number that an axis has once those that are not kept are dropped.
    int kept(int axis) {
        return (int) IntStream.range(0, axis).filter(this::keeps).count();
    }

    /// Its number after projecting too.
    int drawn(int axis) {
        return kept(axis)
                - (int) projected.stream().filter(other -> other < axis).count();
    }
}
