package io.zarrjet.nd.select;

import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import java.util.Arrays;

/// A piece of single elements.
///
/// A point is kept as its position in the whole array: its index on an axis is `position / units % extents -
/// origin`.
///
/// @param room from `origin` on, a box that is known to hold the points
/// @param members which of the `positions` belong to this piece. They are also the points' places in `memory`.
public record PointsPiece(
        long[] positions, long[] units, long[] extents, long[] origin, long[] room, int[] members, View memory)
        implements Piece {
    private static final long[] NO_AXES = {};

    private long index(int member, int axis) {
        return positions[member] / units[axis] % extents[axis] - origin[axis];
    }

    @Override
    public Region bounds() {
        long[] start = new long[units.length];
        long[] shape = new long[units.length];
        for (int axis = 0; axis < start.length; axis++) {
            long low = Long.MAX_VALUE;
            long high = 0;
            for (int member : members) {
                long index = index(member, axis);
                low = Math.min(low, index);
                high = Math.max(high, index);
            }
            start[axis] = low;
            shape[axis] = high - low + 1;
        }
        return Region.of(start, shape);
    }

    @Override
    public boolean covers(long[] box) {
        long size = Shapes.size(box);
        if (members.length < size) {
            return false;
        }
        long[] own = new long[members.length];
        Arrays.setAll(own, i -> positions[members[i]]);
        return KeyGroups.of(own).keys().length == size;
    }

    @Override
    public long size() {
        return members.length;
    }

    @Override
    public Split split(Grid grid) {
        Grid.Cells cells = grid.cover(Region.ofShape(room));
        long[] cellOfMember = new long[members.length];
        for (int axis = 0; axis < units.length; axis++) {
            if (cells.counts()[axis] > 1) {
                addCells(cellOfMember, grid, axis, cells.counts()[axis]);
            }
        }
        return new Groups(this, cells, KeyGroups.below(cells.size(), cellOfMember));
    }

    private void addCells(long[] cellOfMember, Grid grid, int axis, long count) {
        for (int i = 0; i < members.length; i++) {
            cellOfMember[i] = cellOfMember[i] * count + grid.cellOf(axis, index(members[i], axis));
        }
    }

    /// The points by their cells.
    public record Groups(PointsPiece all, Grid.Cells cells, KeyGroups groups) implements Split {
        @Override
        public long size() {
            return groups.keys().length;
        }

        @Override
        public long[] cell(long number) {
            return cells.cell(groups.keys()[(int) number]);
        }

        public int sizeOf(long number) {
            return groups.starts()[(int) number + 1] - groups.starts()[(int) number];
        }

        /// Writes two numbers for each point in a cell: its position, and the offset of its place from the first.
        /// Returns where they end.
        public int list(long number, long[] out, int at) {
            long stride = all.memory.strides()[0];
            int next = at;
            for (int i = groups.starts()[(int) number]; i < groups.starts()[(int) number + 1]; i++) {
                int member = all.members[groups.members()[i]];
                out[next++] = all.positions[member];
                out[next++] = member * stride;
            }
            return next;
        }

        @Override
        public Piece piece(long number) {
            int first = groups.starts()[(int) number];
            int[] inCell = Arrays.copyOfRange(groups.members(), first, first + sizeOf(number));
            lookUp(inCell, all.members);
            long[] moved = cell(number);
            long[] left = new long[moved.length];
            for (int axis = 0; axis < moved.length; axis++) {
                long start = cells.grid().start(axis, moved[axis]);
                left[axis] = Math.min(cells.grid().edge(axis, moved[axis]), all.room[axis] - start);
                moved[axis] = all.origin[axis] + start;
            }
            return new PointsPiece(all.positions, all.units, all.extents, moved, left, inCell, all.memory);
        }

        private static void lookUp(int[] keys, int[] values) {
            for (int i = 0; i < keys.length; i++) {
                keys[i] = values[keys[i]];
            }
        }
    }

    @Override
    public Piece transposed(int[] order) {
        return new PointsPiece(
                positions,
                Shapes.permute(units, order),
                Shapes.permute(extents, order),
                Shapes.permute(origin, order),
                Shapes.permute(room, order),
                members,
                memory);
    }

    @Override
    public void receive(View values, long[] first) {
        pair(values, first, true);
    }

    @Override
    public void send(View values) {
        pair(values, new long[units.length], false);
    }

    private void pair(View values, long[] first, boolean toMemory) {
        for (int member : members) {
            long at = values.offset();
            for (int axis = 0; axis < units.length; axis++) {
                at += (index(member, axis) - first[axis]) * values.strides()[axis];
            }
            copyOne(values, at, memory, memory.offset() + member * memory.strides()[0], toMemory);
        }
    }

    static void copyOne(View values, long inValues, View memory, long inMemory, boolean toMemory) {
        if (!toMemory) {
            copyOne(memory, inMemory, values, inValues, true);
        } else if (values.dataType().isVariableLength()) {
            Copy.between(values.with(inValues, NO_AXES, NO_AXES), memory.with(inMemory, NO_AXES, NO_AXES));
        } else {
            Copy.line(
                    values.memory(),
                    inValues,
                    0,
                    memory.memory(),
                    inMemory,
                    0,
                    1,
                    values.dataType().itemSize());
        }
    }
}
