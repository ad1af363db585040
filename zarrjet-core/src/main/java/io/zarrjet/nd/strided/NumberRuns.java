package io.zarrjet.nd.strided;

import io.zarrjet.io.memory.Layouts;
import io.zarrjet.nd.DataType;
import java.lang.foreign.MemorySegment;

/// Moves runs of numbers between memory and Java arrays of their widest form, with a loop for each type.
public final class NumberRuns {
    private NumberRuns() {}

    /// Loads integers as they are, and the bits of floats as signed integers. uint64 keeps its bits.
    public static void loadLongs(DataType type, MemorySegment memory, long at, long[] to, int start, int count) {
        boolean unsigned = type.kind() == DataType.Kind.UINT || type.kind() == DataType.Kind.BOOL;
        long mask = unsigned ? -1L >>> (Long.SIZE - Byte.SIZE * type.itemSize()) : -1;
        switch (type.itemSize()) {
            case 1 -> {
                for (int i = 0; i < count; i++) {
                    to[start + i] = memory.get(Layouts.BYTE, at + i) & mask;
                }
            }
            case 2 -> {
                for (int i = 0; i < count; i++) {
                    to[start + i] = memory.get(Layouts.SHORT, at + 2L * i) & mask;
                }
            }
            case 4 -> {
                for (int i = 0; i < count; i++) {
                    to[start + i] = memory.get(Layouts.INT, at + 4L * i) & mask;
                }
            }
            default -> MemorySegment.copy(memory, Layouts.LONG, at, to, start, count);
        }
    }

    public static void loadDoubles(DataType type, MemorySegment memory, long at, double[] to, int start, int count) {
        switch (type.itemSize()) {
            case 2 -> {
                for (int i = 0; i < count; i++) {
                    to[start + i] = Numbers.getDouble(type, memory, at + 2L * i);
                }
            }
            case 4 -> {
                for (int i = 0; i < count; i++) {
                    to[start + i] = memory.get(Layouts.FLOAT, at + 4L * i);
                }
            }
            default -> MemorySegment.copy(memory, Layouts.DOUBLE, at, to, start, count);
        }
    }

    /// Stores the low bits of each number.
    public static void storeLongs(DataType type, long[] integers, MemorySegment to, long at, int count) {
        switch (type.itemSize()) {
            case 1 -> {
                for (int i = 0; i < count; i++) {
                    to.set(Layouts.BYTE, at + i, (byte) integers[i]);
                }
            }
            case 2 -> {
                for (int i = 0; i < count; i++) {
                    to.set(Layouts.SHORT, at + 2L * i, (short) integers[i]);
                }
            }
            case 4 -> {
                for (int i = 0; i < count; i++) {
                    to.set(Layouts.INT, at + 4L * i, (int) integers[i]);
                }
            }
            default -> MemorySegment.copy(integers, 0, to, Layouts.LONG, at, count);
        }
    }

    /// Stores the nearest values of a floating-point type.
    static void storeDoubles(DataType type, double[] reals, MemorySegment to, long at, int count) {
        switch (type.itemSize()) {
            case 8 -> MemorySegment.copy(reals, 0, to, Layouts.DOUBLE, at, count);
            case 4 -> {
                for (int i = 0; i < count; i++) {
                    to.set(Layouts.FLOAT, at + 4L * i, (float) reals[i]);
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    Numbers.setDouble(type, to, at + 2L * i, reals[i]);
                }
            }
        }
    }
}
