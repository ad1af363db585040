package io.zarrjet.imglib2;

import java.util.Arrays;

/// Arithmetic on one number for each axis.
final class Axes {
    private Axes() {}

    static long[] reversed(long[] values) {
        long[] reversed = new long[values.length];
        Arrays.setAll(reversed, axis -> values[values.length - 1 - axis]);
        return reversed;
    }

    static int[] ints(long[] values) {
        return Arrays.stream(values).mapToInt(Math::toIntExact).toArray();
    }

    static long[] longs(int[] values) {
        return Arrays.stream(values).asLongStream().toArray();
    }

    static long size(long[] shape) {
        return Arrays.stream(shape).reduce(1, Math::multiplyExact);
    }

    /// The largest part of a shape that has at most that many elements, and whole rows as far as they fit.
    static long[] atMost(long[] shape, long elements) {
        long[] part = new long[shape.length];
        long room = elements;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            part[axis] = Math.clamp(shape[axis], 1, room);
            room /= part[axis];
        }
        return part;
    }
}
