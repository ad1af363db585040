package io.zarrjet.nd.strided;

import io.zarrjet.io.memory.BoxCopy;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Segments;
import java.lang.foreign.MemorySegment;

/// Copies between views of one shape and item size that do not overlap.
public final class Copy {
    /// The edge of a tile of strided elements: its cache lines in both layouts stay in the first-level cache.
    private static final int TILE = 32;

    private Copy() {}

    public static void between(View source, View target) {
        if (Shapes.isEmpty(target.extents())) {
            return;
        }
        StridedLoops walk = new StridedLoops(source, target, true);
        if (target.dataType().isVariableLength()) {
            items(source, target, walk);
            return;
        }
        MemorySegment from = source.memory();
        MemorySegment to = target.memory();
        int itemSize = target.dataType().itemSize();
        boolean runs = walk.toColumn == itemSize && walk.fromColumn == itemSize;
        boolean repeats = walk.toColumn == itemSize && walk.fromColumn == 0;
        if (!repeats && inKernel(from, to, walk, itemSize, runs)) {
            return;
        }
        inJava(from, to, walk, itemSize, runs, repeats);
    }

    /// Either all boxes of a walk suit the kernel, or none does.
    private static boolean inKernel(
            MemorySegment from, MemorySegment to, StridedLoops walk, int itemSize, boolean runs) {
        long[] box = runs
                ? walk.box(1, 0, 0, walk.columns * itemSize)
                : walk.box(walk.columns, walk.fromColumn, walk.toColumn, itemSize);
        do {
            if (!BoxCopy.run(from, walk.from, to, walk.to, box)) {
                return false;
            }
        } while (walk.nextBox());
        return true;
    }

    private static void inJava(
            MemorySegment from, MemorySegment to, StridedLoops walk, int itemSize, boolean runs, boolean repeats) {
        Transpose transpose =
                !runs && !repeats && Transpose.suits(walk, itemSize) ? new Transpose(walk, itemSize) : null;
        do {
            if (runs) {
                rows(from, walk.from, walk.fromRow, to, walk.to, walk.toRow, walk.rows, walk.columns * itemSize);
            } else if (repeats) {
                repeats(from, to, walk, itemSize);
            } else if (transpose != null) {
                transpose.plane(from, to, walk);
            } else {
                tiles(from, to, walk, itemSize);
            }
        } while (walk.next());
    }

    static void rows(
            MemorySegment from, long at, long fromRow, MemorySegment to, long into, long toRow, long rows, long run) {
        for (long row = 0; row < rows; row++) {
            Segments.copy(from, at + row * fromRow, to, into + row * toRow, run);
        }
    }

    /// Builds a row by doubling one element, and copies it to the rows that repeat the same element.
    private static void repeats(MemorySegment from, MemorySegment to, StridedLoops walk, int itemSize) {
        long run = walk.columns * itemSize;
        long distinct = walk.fromRow == 0 ? 1 : walk.rows;
        for (long row = 0; row < distinct; row++) {
            long into = walk.to + row * walk.toRow;
            Segments.copy(from, walk.from + row * walk.fromRow, to, into, itemSize);
            long piece = itemSize;
            for (long done = itemSize; done < run; ) {
                long length = Math.min(piece, run - done);
                Segments.copy(to, into, to, into + done, length);
                done += length;
                piece = done <= 16384 ? done : piece;
            }
        }
        rows(to, walk.to, 0, to, walk.to + walk.toRow, walk.toRow, walk.rows - distinct, run);
    }

    private static void tiles(MemorySegment from, MemorySegment to, StridedLoops walk, int itemSize) {
        int width = walk.rows == 1 ? 1 << 20 : TILE;
        for (long top = 0; top < walk.rows; top += TILE) {
            long bottom = Math.min(walk.rows, top + TILE);
            for (long left = 0; left < walk.columns; left += width) {
                int count = (int) Math.min(width, walk.columns - left);
                for (long row = top; row < bottom; row++) {
                    long at = walk.from + row * walk.fromRow + left * walk.fromColumn;
                    long into = walk.to + row * walk.toRow + left * walk.toColumn;
                    line(from, at, walk.fromColumn, to, into, walk.toColumn, count, itemSize);
                }
            }
        }
    }

    /// Copies `count` elements that lie `step` and `toStep` bytes apart.
    public static void line(
            MemorySegment from, long at, long step, MemorySegment to, long into, long toStep, int count, int itemSize) {
        switch (itemSize) {
            case 1 -> {
                for (int i = 0; i < count; i++) {
                    to.set(Layouts.BYTE, into + i * toStep, from.get(Layouts.BYTE, at + i * step));
                }
            }
            case 2 -> {
                for (int i = 0; i < count; i++) {
                    to.set(Layouts.SHORT, into + i * toStep, from.get(Layouts.SHORT, at + i * step));
                }
            }
            case 4 -> {
                for (int i = 0; i < count; i++) {
                    to.set(Layouts.INT, into + i * toStep, from.get(Layouts.INT, at + i * step));
                }
            }
            case 8 -> {
                for (int i = 0; i < count; i++) {
                    to.set(Layouts.LONG, into + i * toStep, from.get(Layouts.LONG, at + i * step));
                }
            }
            default -> rows(from, at, step, to, into, toStep, count, itemSize);
        }
    }

    private static void items(View source, View target, StridedLoops walk) {
        ItemHeap.Writer writer = target.items().writer();
        long last = 0;
        long lastCopy = 0;
        do {
            for (long row = 0; row < walk.rows; row++) {
                for (long column = 0; column < walk.columns; column++) {
                    long reference = source.memory()
                            .get(Layouts.LONG, walk.from + row * walk.fromRow + column * walk.fromColumn);
                    if (reference != last) {
                        last = reference;
                        lastCopy = writer.addFrom(source.items(), reference);
                    }
                    target.memory().set(Layouts.LONG, walk.to + row * walk.toRow + column * walk.toColumn, lastCopy);
                }
            }
        } while (walk.next());
        writer.flush();
    }
}
