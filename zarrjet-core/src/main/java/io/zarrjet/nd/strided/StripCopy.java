package io.zarrjet.nd.strided;

import io.zarrjet.io.memory.BoxCopy;
import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;

/// Copies between boxes of one shape that follow each other along the rows of an array, and slots that each hold
/// one.
public final class StripCopy {
    private static final int BAND_BYTES = 32 << 10;
    private static final int CACHE_LINE = 64;

    private final View box;
    private final View slot;
    private final int count;
    private final int row;
    private final long slotStride;

    /// Keeps the compiler from dropping the loads.
    @SuppressWarnings("unused")
    private int loaded;

    /// @param box the first box, whose rows are unbroken and of at least two elements
    /// @param slot the first slot, in C order
    public StripCopy(View box, View slot, int count, long slotStride) {
        this.box = box;
        this.slot = slot;
        this.count = count;
        this.row = (int) slot.strides()[slot.rank() - 2];
        this.slotStride = slotStride;
    }

    public void gather() {
        copy(true);
    }

    public void scatter() {
        copy(false);
    }

    private void copy(boolean gather) {
        StridedLoops walk = new StridedLoops(gather ? box : slot, gather ? slot : box, false);
        MemorySegment from = (gather ? box : slot).memory();
        MemorySegment to = (gather ? slot : box).memory();
        long[] strip = walk.box(count, gather ? row : slotStride, gather ? slotStride : row, row);
        while (BoxCopy.run(from, walk.from, to, walk.to, strip)) {
            if (!walk.nextBox()) {
                return;
            }
        }
        StridedLoops planes = new StridedLoops(box, slot, false);
        do {
            inJava(planes, gather);
        } while (planes.next());
    }

    private void inJava(StridedLoops walk, boolean gather) {
        int band = Math.max(1, BAND_BYTES / (count * row));
        for (long top = 0; top < walk.rows; top += band) {
            long inBox = walk.from + top * walk.fromRow;
            long inSlot = walk.to + top * row;
            int rows = (int) Math.min(band, walk.rows - top);
            // A short row's copy takes so many instructions that the processor waits for one cache miss at a time. So
            // a loop that does nothing else first loads a byte of each cache line, and has dozens under way at once.
            for (int column = 0; column < count * row; column += CACHE_LINE) {
                loaded += load(box.memory(), inBox + column, walk.fromRow, rows);
            }
            // The band stays in the cache until each box has had its share.
            for (long i = 0; i < count; i++) {
                if (gather) {
                    Copy.rows(
                            box.memory(),
                            inBox + i * row,
                            walk.fromRow,
                            slot.memory(),
                            inSlot + i * slotStride,
                            row,
                            rows,
                            row);
                } else {
                    Copy.rows(
                            slot.memory(),
                            inSlot + i * slotStride,
                            row,
                            box.memory(),
                            inBox + i * row,
                            walk.fromRow,
                            rows,
                            row);
                }
            }
        }
    }

    private static int load(MemorySegment memory, long at, long stride, int rows) {
        int sum = 0;
        for (int row = 0; row < rows; row++) {
            sum += memory.get(Layouts.BYTE, at + row * stride);
        }
        return sum;
    }
}
