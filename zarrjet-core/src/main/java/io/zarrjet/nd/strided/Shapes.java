package io.zarrjet.nd.strided;

import java.util.Arrays;

/// Checked arithmetic on shapes and indices.
public final class Shapes {
    private Shapes() {}

    public static boolean isEmpty(long[] shape) {
        for (long extent : shape) {
            if (extent == 0) {
                return true;
            }
        }
        return false;
    }

    /// The number of elements.
    ///
    /// @throws IllegalArgumentException if an extent is negative, or the product overflows
    public static long size(long[] shape) {
        return byteSize(shape, 1);
    }

    /// The number of elements, also where a `long` cannot hold it.
    public static double roughSize(long[] shape) {
        double size = 1;
        for (long extent : shape) {
            size *= (double) extent;
        }
        return size;
    }

    /// The number of elements, or the largest `long` if there are more.
    public static long cappedSize(long[] shape) {
        long size = 1;
        for (long extent : shape) {
            size = cappedProduct(size, extent);
        }
        return size;
    }

    /// The product of two counts, or the largest `long` if it is more.
    public static long cappedProduct(long a, long b) {
        return Math.multiplyHigh(a, b) != 0 || a * b < 0 ? Long.MAX_VALUE : a * b;
    }

    /// The sum of two counts, or the largest `long` if it is more.
    public static long cappedSum(long a, long b) {
        return a + b < 0 ? Long.MAX_VALUE : a + b;
    }

    /// The greatest common divisor of two counts.
    public static long gcd(long a, long b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    /// The number of bytes, with the checks of [#size].
    public static long byteSize(long[] shape, long itemSize) {
        long size = isEmpty(shape) ? 0 : itemSize;
        for (long extent : shape) {
            if (extent < 0 || Math.multiplyHigh(size, extent) != 0 || size * extent < 0) {
                throw new IllegalArgumentException(
                        "shape " + Arrays.toString(shape) + (extent < 0 ? " is negative" : " is too large"));
            }
            size *= extent;
        }
        return size;
    }

    /// The strides of C order.
    public static long[] strides(long[] shape, long itemSize) {
        long[] strides = new long[shape.length];
        long stride = itemSize;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= shape[axis];
        }
        return strides;
    }

    /// The position of an index in C order.
    public static long ravel(long[] index, long[] shape) {
        long position = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            position = position * shape[axis] + index[axis];
        }
        return position;
    }

    /// The index at a position in C order.
    public static long[] unravel(long position, long[] shape) {
        long[] index = new long[shape.length];
        long rest = position;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            index[axis] = rest % shape[axis];
            rest /= shape[axis];
        }
        return index;
    }

    /// The values at `order[0]`, `order[1]` and so on.
    public static long[] permute(long[] values, int[] order) {
        long[] permuted = new long[order.length];
        for (int axis = 0; axis < order.length; axis++) {
            permuted[axis] = values[order[axis]];
        }
        return permuted;
    }

    /// The order of axes that changes nothing.
    public static int[] identity(int rank) {
        int[] order = new int[rank];
        for (int axis = 0; axis < rank; axis++) {
            order[axis] = axis;
        }
        return order;
    }

    /// The order of axes that turns C order into Fortran order.
    public static int[] reversed(int rank) {
        int[] order = new int[rank];
        for (int axis = 0; axis < rank; axis++) {
            order[axis] = rank - 1 - axis;
        }
        return order;
    }

    public static boolean isPermutation(int[] order, int rank) {
        boolean[] seen = new boolean[rank];
        for (int axis : order) {
            if (axis < 0 || axis >= rank || seen[axis]) {
                return false;
            }
            seen[axis] = true;
        }
        return order.length == rank;
    }

    public static long[] plus(long[] a, long[] b) {
        return combine(a, b, 1);
    }

    public static long[] minus(long[] a, long[] b) {
        return combine(a, b, -1);
    }

    private static long[] combine(long[] a, long[] b, int sign) {
        if (a.length != b.length) {
            throw new IllegalArgumentException(Arrays.toString(a) + " and " + Arrays.toString(b) + " differ in rank");
        }
        long[] sum = new long[a.length];
        for (int axis = 0; axis < sum.length; axis++) {
            sum[axis] = a[axis] + sign * b[axis];
        }
        return sum;
    }

    /// The largest block of at most `maxElements` whose tiles follow one another in C order.
    public static long[] slab(long[] shape, long maxElements) {
        long[] slab = new long[shape.length];
        long room = maxElements;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            slab[axis] = Math.max(1, Math.min(shape[axis], room));
            room = slab[axis] < shape[axis] ? 1 : room / slab[axis];
        }
        return slab;
    }

    /// A copy of a shape with another extent on one axis.
    public static long[] withExtent(long[] shape, int axis, long extent) {
        long[] changed = shape.clone();
        changed[axis] = extent;
        return changed;
    }
}
