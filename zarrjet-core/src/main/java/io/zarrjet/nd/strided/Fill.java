package io.zarrjet.nd.strided;

import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;

/// Writes a fill value, and tells whether a view holds nothing else.
public final class Fill {
    private Fill() {}

    /// Sets every element of `target` to the one element of `scalar`.
    public static void with(View scalar, View target) {
        Copy.between(scalar.with(scalar.offset(), target.extents(), new long[target.rank()]), target);
    }

    /// Compares raw bits, so that -0.0 differs from 0.0 and one NaN from another. It stops at the first difference,
    /// and needs no buffer: a run is uniform if it equals itself moved by one element.
    public static boolean isAll(View scalar, View values) {
        if (Shapes.isEmpty(values.extents())) {
            return true;
        }
        int itemSize = values.dataType().itemSize();
        if (!startsWith(values, scalar)) {
            return false;
        }
        MemorySegment memory = values.memory();
        StridedLoops walk = new StridedLoops(values, values, true);
        boolean runs = walk.toColumn == itemSize && !values.dataType().isVariableLength();
        long rows = walk.toRow == 0 ? 1 : walk.rows;
        long columns = runs || walk.toColumn == 0 ? 1 : walk.columns;
        do {
            for (long row = 0; row < rows; row++) {
                long at = walk.to + row * walk.toRow;
                for (long column = 0; column < columns; column++) {
                    if (!equal(scalar, values, at + column * walk.toColumn)) {
                        return false;
                    }
                }
                long end = at + walk.columns * itemSize;
                if (runs && MemorySegment.mismatch(memory, at, end - itemSize, memory, at + itemSize, end) >= 0) {
                    return false;
                }
            }
        } while (walk.next());
        return true;
    }

    /// Most chunks differ at once, and so a short process need not compile the JDK's comparison.
    private static boolean startsWith(View values, View scalar) {
        if (values.dataType().isVariableLength()) {
            return equal(scalar, values, values.offset());
        }
        for (int at = values.dataType().itemSize() - 1; at >= 0; at--) {
            if (values.memory().get(Layouts.BYTE, values.offset() + at)
                    != scalar.memory().get(Layouts.BYTE, scalar.offset() + at)) {
                return false;
            }
        }
        return true;
    }

    private static boolean equal(View scalar, View values, long at) {
        if (values.dataType().isVariableLength()) {
            MemorySegment fill = scalar.item(scalar.offset());
            return fill.byteSize() == values.itemLength(at) && fill.mismatch(values.item(at)) < 0;
        }
        int size = values.dataType().itemSize();
        return MemorySegment.mismatch(
                        scalar.memory(), scalar.offset(), scalar.offset() + size, values.memory(), at, at + size)
                < 0;
    }
}
