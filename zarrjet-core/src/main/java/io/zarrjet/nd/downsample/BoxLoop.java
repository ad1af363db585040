package io.zarrjet.nd.downsample;

import io.zarrjet.io.memory.Layouts;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Downsampling;
import io.zarrjet.nd.strided.NumberRuns;
import io.zarrjet.nd.strided.Numbers;
import io.zarrjet.nd.strided.View;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/// Reduces boxes of any shape and type. It widens a strip of them into an array that stays in the cache, a row after
/// another, and works on that.
final class BoxLoop implements Downsampler.RowLoop {
    private static final int STRIP_ELEMENTS = 2048;
    private static final long LOW = 0xFFFF_FFFFL;

    private final DataType type;
    private final Downsampling method;
    private final MemorySegment in;
    private final MemorySegment out;
    private final long stride;
    private final long[] rows;
    private final int width;
    /// The elements in a box.
    private final int size;

    private final int stripBoxes;
    private final boolean isFloat;
    /// Flipping this makes the order of uint64 that of `long`.
    private final long flip;

    private long[] longs = {};
    private double[] doubles = {};
    private long[] box = {};

    /// @param rows the offsets of a box's rows
    /// @param width the length of one
    BoxLoop(View from, View to, long[] rows, int width, Downsampling method) {
        type = from.dataType();
        this.method = method;
        in = from.memory();
        out = to.memory();
        stride = to.strides()[to.rank() - 1];
        this.rows = rows;
        this.width = width;
        size = rows.length * width;
        stripBoxes = Math.clamp(to.extents()[to.rank() - 1], 1, Math.max(1, STRIP_ELEMENTS / size));
        isFloat = type.kind() == DataType.Kind.FLOAT;
        flip = type.equals(DataType.UINT64) ? Long.MIN_VALUE : 0;
    }

    @Override
    public void run(long from, long to, long count) {
        for (long done = 0; done < count; done += stripBoxes) {
            int boxes = (int) Math.min(stripBoxes, count - done);
            long at = from + done * width * type.itemSize();
            if (isFloat && method != Downsampling.MODE) {
                reals(at, to + done * stride, boxes);
            } else {
                integers(at, to + done * stride, boxes);
            }
        }
    }

    private void reals(long from, long to, int boxes) {
        doubles = doubles.length == 0 ? new double[stripBoxes * size] : doubles;
        int length = boxes * width;
        for (int row = 0; row < rows.length; row++) {
            NumberRuns.loadDoubles(type, in, from + rows[row], doubles, row * length, length);
        }
        for (int i = 0; i < boxes; i++) {
            double value = method == Downsampling.MEAN ? realMean(i * width, length) : realMax(i * width, length);
            if (type.itemSize() == Float.BYTES) {
                out.set(Layouts.FLOAT, to + i * stride, (float) value);
            } else {
                Numbers.setDouble(type, out, to + i * stride, value);
            }
        }
    }

    private double realMean(int first, int length) {
        double sum = sum(first, length, 1);
        // A sum of float64 may overflow though the mean does not. Scaling by a power of two is exact.
        return Double.isFinite(sum) ? sum / size : sum(first, length, 0x1p-24) / size * 0x1p24;
    }

    private double sum(int first, int length, double weight) {
        double sum = -0.0;
        for (int row = 0, at = first; row < rows.length; row++, at += length) {
            for (int i = 0; i < width; i++) {
                sum += doubles[at + i] * weight;
            }
        }
        return sum;
    }

    private double realMax(int first, int length) {
        double max = Double.NEGATIVE_INFINITY;
        for (int row = 0, at = first; row < rows.length; row++, at += length) {
            for (int i = 0; i < width; i++) {
                max = Math.max(max, doubles[at + i]);
            }
        }
        return max;
    }

    private void integers(long from, long to, int boxes) {
        if (longs.length == 0) {
            longs = new long[stripBoxes * size];
            box = new long[method == Downsampling.MODE ? size : 0];
        }
        int length = boxes * width;
        for (int row = 0; row < rows.length; row++) {
            NumberRuns.loadLongs(type, in, from + rows[row], longs, row * length, length);
        }
        for (int i = 0; i < boxes; i++) {
            long value = method == Downsampling.MEAN
                    ? mean(i * width, length)
                    : method == Downsampling.MAX ? max(i * width, length) : mode(i * width, length);
            Numbers.setBits(out, to + i * stride, type.itemSize(), value);
        }
    }

    /// Sums the upper and the lower halves apart, and divides as on paper.
    private long mean(int first, int length) {
        long high = 0;
        long low = 0;
        for (int row = 0, at = first; row < rows.length; row++, at += length) {
            for (int i = 0; i < width; i++) {
                long value = longs[at + i] ^ flip;
                high += value >> 32;
                low += value & LOW;
            }
        }
        long upper = floorDivide(high);
        long rest = ((high - upper * size) << 32) + low;
        long lower = floorDivide(rest);
        long floor = (upper << 32) + lower;
        return (floor + (2 * (rest - lower * size) + (floor & 1) > size ? 1 : 0)) ^ flip;
    }

    private long floorDivide(long value) {
        return Integer.bitCount(size) == 1 ? value >> Integer.numberOfTrailingZeros(size) : Math.floorDiv(value, size);
    }

    private long max(int first, int length) {
        long max = Long.MIN_VALUE;
        for (int row = 0, at = first; row < rows.length; row++, at += length) {
            for (int i = 0; i < width; i++) {
                max = Math.max(max, longs[at + i] ^ flip);
            }
        }
        return max ^ flip;
    }

    private long mode(int first, int length) {
        int same = 0;
        for (int row = 0, at = first, next = 0; row < rows.length; row++, at += length) {
            for (int i = 0; i < width; i++) {
                same += longs[at + i] == longs[first] ? 1 : 0;
                box[next++] = ordered(longs[at + i]);
            }
        }
        // Most boxes of labels lie inside one object.
        if (2 * same > size) {
            return longs[first];
        }
        Arrays.sort(box);
        long best = 0;
        for (int start = 0, end = 1, most = 0; end <= size; end++) {
            if (end == size || box[end] != box[start]) {
                if (end - start > most) {
                    most = end - start;
                    best = box[start];
                }
                start = end;
            }
        }
        return ordered(best);
    }

    /// Gives bits the order of their numbers, and undoes that.
    private long ordered(long bits) {
        return isFloat ? bits ^ (bits >> 63 >>> 1) : bits ^ flip;
    }
}
