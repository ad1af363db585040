package io.zarrjet.nd.select;

import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import java.util.Arrays;

/// A piece that is a whole box: the common case, and the one that codecs decode straight into.
///
/// @param start the index of the element that is first in `view`
public record Box(long[] start, View view) implements Piece {
    /// All of a chunk that has the view's shape.
    public static Box whole(View view) {
        return new Box(new long[view.rank()], view);
    }

    @Override
    public Region bounds() {
        return Region.of(start, view.extents());
    }

    @Override
    public boolean covers(long[] extents) {
        return Arrays.equals(view.extents(), extents);
    }

    @Override
    public long size() {
        return view.size();
    }

    @Override
    public Split split(Grid grid) {
        Grid.Cells cells = grid.cover(bounds());
        long size = cells.size();
        return new Split() {
            @Override
            public long size() {
                return size;
            }

            @Override
            public long[] cell(long number) {
                return cells.cell(number);
            }

            @Override
            public int[] numbersIn(long[] counts) {
                return cells.numbersIn(counts);
            }

            @Override
            public Piece piece(long number) {
                long[] inCell = cells.cell(number);
                long[] extents = new long[inCell.length];
                long offset = view.offset();
                for (int axis = 0; axis < extents.length; axis++) {
                    long origin = grid.start(axis, inCell[axis]);
                    long edge = grid.edge(axis, inCell[axis]);
                    inCell[axis] = Math.max(0, start[axis] - origin);
                    extents[axis] = Math.min(edge, start[axis] + view.extents()[axis] - origin) - inCell[axis];
                    offset += (origin + inCell[axis] - start[axis]) * view.strides()[axis];
                }
                return new Box(inCell, view.with(offset, extents, view.strides()));
            }
        };
    }

    @Override
    public Piece transposed(int[] order) {
        return new Box(Shapes.permute(start, order), view.transpose(order));
    }

    @Override
    public void receive(View values, long[] origin) {
        Copy.between(values.box(Shapes.minus(start, origin), view.extents()), view);
    }

    @Override
    public void send(View values) {
        Copy.between(view, values.box(start, view.extents()));
    }
}
