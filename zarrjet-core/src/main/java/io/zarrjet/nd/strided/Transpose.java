package io.zarrjet.nd.strided;

import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Copies planes whose rows are contiguous in the target and whose columns are in the source.
///
/// A tile is loaded column by column into an array, and stored row by row. Both memories are then touched only in
/// runs: picking single elements would jump by strides that are mostly powers of two, and so share one set of the
/// cache.
final class Transpose {
    private static final int MIN_EDGE = 8;
    private static final int EDGE = 64;
    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final int itemSize;
    private final byte[] tile;
    private final byte[] line;

    Transpose(StridedLoops walk, int itemSize) {
        this.itemSize = itemSize;
        line = new byte[(int) Math.min(EDGE, walk.columns) * itemSize];
        tile = new byte[(int) Math.min(EDGE, walk.rows) * line.length];
    }

    static boolean suits(StridedLoops walk, int itemSize) {
        return walk.toColumn == itemSize
                && walk.fromRow == itemSize
                && Math.min(walk.rows, walk.columns) >= MIN_EDGE
                && (itemSize == 1 || itemSize == 2 || itemSize == 4 || itemSize == 8);
    }

    void plane(MemorySegment from, MemorySegment to, StridedLoops walk) {
        for (long top = 0; top < walk.rows; top += EDGE) {
            int height = (int) Math.min(EDGE, walk.rows - top) * itemSize;
            for (long left = 0; left < walk.columns; left += EDGE) {
                int columns = (int) Math.min(EDGE, walk.columns - left);
                load(from, walk.from + top * itemSize + left * walk.fromColumn, walk.fromColumn, columns, height);
                store(to, walk.to + top * walk.toRow + left * itemSize, walk.toRow, columns, height);
            }
        }
    }

    private void load(MemorySegment from, long at, long stride, int columns, int height) {
        for (int column = 0; column < columns; column++) {
            MemorySegment.copy(from, Layouts.BYTE, at + column * stride, tile, column * height, height);
        }
    }

    private void store(MemorySegment to, long into, long stride, int columns, int height) {
        for (int row = 0; row * itemSize < height; row++) {
            pick(row * itemSize, height, columns);
            MemorySegment.copy(line, 0, to, Layouts.BYTE, into + row * stride, columns * itemSize);
        }
    }

    private void pick(int first, int step, int count) {
        byte[] in = tile;
        byte[] out = line;
        switch (itemSize) {
            case 1 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = in[first + i * step];
                }
            }
            case 2 -> {
                for (int i = 0; i < count; i++) {
                    SHORTS.set(out, 2 * i, (short) SHORTS.get(in, first + i * step));
                }
            }
            case 4 -> {
                for (int i = 0; i < count; i++) {
                    INTS.set(out, 4 * i, (int) INTS.get(in, first + i * step));
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    LONGS.set(out, 8 * i, (long) LONGS.get(in, first + i * step));
                }
            }
        }
    }
}
