package io.zarrjet.nd.strided;

import io.zarrjet.nd.DataType;
import java.lang.foreign.MemorySegment;

/// A few real numbers or integers in their widest form.
final class NumberBatch {
    final long[] integers;
    final double[] reals;

    NumberBatch(int capacity) {
        integers = new long[capacity];
        reals = new double[capacity];
    }

    /// Widens elements into [#reals] if their type is a floating-point one, and else into [#integers].
    void load(DataType type, MemorySegment from, long at, int count) {
        if (type.kind() == DataType.Kind.FLOAT) {
            NumberRuns.loadDoubles(type, from, at, reals, 0, count);
            return;
        }
        NumberRuns.loadLongs(type, from, at, integers, 0, count);
        if (type.kind() == DataType.Kind.BOOL) {
            for (int i = 0; i < count; i++) {
                integers[i] = Math.min(integers[i], 1);
            }
        }
    }

    /// The reverse of [#load]. Integers lose their high bits, and real numbers are rounded.
    void store(DataType type, MemorySegment to, long at, int count) {
        if (type.kind() == DataType.Kind.FLOAT) {
            NumberRuns.storeDoubles(type, reals, to, at, count);
        } else {
            NumberRuns.storeLongs(type, integers, to, at, count);
        }
    }
}
