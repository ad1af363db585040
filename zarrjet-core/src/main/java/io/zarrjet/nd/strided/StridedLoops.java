package io.zarrjet.nd.strided;

/// A walk over two layouts of one shape, reduced to as few loops as they allow.
///
/// Axes of extent 1 are dropped, and neighbours that are contiguous in both layouts are merged. The two innermost
/// axes that remain are left to the kernel as rows and columns; [#next] steps through the others.
final class StridedLoops {
    long columns = 1;
    long fromColumn;
    long toColumn;
    long rows = 1;
    long fromRow;
    long toRow;
    long from;
    long to;

    private final long[] extents;
    private final long[] fromStrides;
    private final long[] toStrides;
    private final long[] index;
    private int rank;

    /// @param anyOrder whether the axes may be reordered to suit the memory. If not, the walk is in C order.
    StridedLoops(View source, View target, boolean anyOrder) {
        long[] shape = target.extents();
        extents = new long[shape.length];
        fromStrides = new long[shape.length];
        toStrides = new long[shape.length];
        index = new long[shape.length];
        from = source.offset();
        to = target.offset();
        for (int axis = 0; axis < shape.length; axis++) {
            if (shape[axis] != 1) {
                int at = rank++;
                extents[at] = shape[axis];
                fromStrides[at] = source.strides()[axis];
                toStrides[at] = target.strides()[axis];
                for (; anyOrder && at > 0 && Math.abs(toStrides[at - 1]) < Math.abs(toStrides[at]); at--) {
                    swap(at, at - 1);
                }
            }
        }
        merge();
        fromColumn = toColumn = target.dataType().itemSize();
        if (rank > 0) {
            columns = extents[--rank];
            fromColumn = fromStrides[rank];
            toColumn = toStrides[rank];
        }
        if (rank > 0) {
            if (anyOrder) {
                chooseRows();
            }
            rows = extents[--rank];
            fromRow = fromStrides[rank];
            toRow = toStrides[rank];
        }
    }

    private void merge() {
        int kept = 0;
        for (int axis = 1; axis < rank; axis++) {
            boolean contiguous = fromStrides[kept] == fromStrides[axis] * extents[axis]
                    && toStrides[kept] == toStrides[axis] * extents[axis];
            long extent = contiguous ? extents[kept] * extents[axis] : extents[axis];
            kept += contiguous ? 0 : 1;
            extents[kept] = extent;
            fromStrides[kept] = fromStrides[axis];
            toStrides[kept] = toStrides[axis];
        }
        rank = Math.min(rank, kept + 1);
    }

    /// In a transpose, the source's fastest axis becomes the rows, so that a tile is compact in both layouts.
    private void chooseRows() {
        long fastest = Math.abs(fromColumn);
        for (int axis = rank - 1; axis >= 0; axis--) {
            if (fromStrides[axis] != 0 && Math.abs(fromStrides[axis]) < fastest) {
                fastest = Math.abs(fromStrides[axis]);
                swap(axis, rank - 1);
            }
        }
    }

    private void swap(int a, int b) {
        swap(extents, a, b);
        swap(fromStrides, a, b);
        swap(toStrides, a, b);
    }

    private static void swap(long[] values, int a, int b) {
        long kept = values[a];
        values[a] = values[b];
        values[b] = kept;
    }

    /// The planes along the next axis, and their rows, with these columns, in the form that
    /// [io.zarrjet.io.memory.BoxCopy] takes.
    long[] box(long count, long fromStride, long toStride, long size) {
        long planes = rank == 0 ? 1 : extents[rank - 1];
        long fromPlane = rank == 0 ? 0 : fromStrides[rank - 1];
        long toPlane = rank == 0 ? 0 : toStrides[rank - 1];
        return new long[] {planes, fromPlane, toPlane, rows, fromRow, toRow, count, fromStride, toStride, size};
    }

    /// Moves to the next plane of rows and columns, and returns false after the last.
    boolean next() {
        return step(rank - 1);
    }

    /// Moves to the next [#box], and returns false after the last.
    boolean nextBox() {
        return step(rank - 2);
    }

    private boolean step(int innermost) {
        for (int axis = innermost; axis >= 0; axis--) {
            from += fromStrides[axis];
            to += toStrides[axis];
            if (++index[axis] < extents[axis]) {
                return true;
            }
            index[axis] = 0;
            from -= fromStrides[axis] * extents[axis];
            to -= toStrides[axis] * extents[axis];
        }
        return false;
    }
}
