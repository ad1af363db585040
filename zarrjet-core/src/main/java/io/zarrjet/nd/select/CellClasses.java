package io.zarrjet.nd.select;

import io.zarrjet.nd.DataType;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Sorts the stored values that a selection meets into classes that cost the same to read, without visiting them.
///
/// Along one axis, two cells are alike if they have the same extent, and if the same inner cells are met or, where
/// there are none, the picks span the same length. Even steps repeat their pattern, so one period stands for all.
public final class CellClasses {
    private final Grid grid;
    private final @Nullable Grid inner;
    private final long[] shape;

    public interface Visitor {
        /// @param cell one of the class
        /// @param piece its selected elements, in its own coordinates and without memory
        /// @param count the size of the class, or the largest `long`
        void visit(long[] cell, Piece piece, long count);
    }

    /// The first cell of a class on one axis, by its picks.
    private record Sample(long from, long to, long count) {}

    /// @param inner the grid of inner chunks, or null if there are no shards
    public CellClasses(Grid grid, @Nullable Grid inner, long[] shape) {
        this.grid = grid;
        this.inner = inner;
        this.shape = shape;
    }

    /// @param selection not empty
    public void forEach(Resolved selection, Visitor visitor) {
        if (!(selection instanceof ResolvedAxes axes)) {
            Piece.Split each = selection.outline().split(grid);
            for (long number = 0; number < each.size(); number++) {
                visitor.visit(each.cell(number), each.piece(number), 1);
            }
            return;
        }
        List<List<Sample>> samples = new ArrayList<>();
        long[] counts = new long[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            samples.add(along(axis, axes.picks()[axis]));
            counts[axis] = samples.getLast().size();
        }
        View nowhere = View.allocate(DataType.BOOL, new long[0]).with(0, shape, new long[shape.length]);
        for (long number = 0, size = Shapes.size(counts); number < size; number++) {
            long[] choice = Shapes.unravel(number, counts);
            Picks[] picks = new Picks[shape.length];
            long count = 1;
            for (int axis = 0; axis < shape.length; axis++) {
                Sample sample = samples.get(axis).get((int) choice[axis]);
                picks[axis] = axes.picks()[axis].between(sample.from(), sample.to(), 0);
                count = Shapes.cappedProduct(count, sample.count());
            }
            Piece.Split one = AxesPiece.of(picks, nowhere).split(grid);
            visitor.visit(one.cell(0), one.piece(0), count);
        }
    }

    private List<Sample> along(int axis, Picks picks) {
        Map<List<Long>, Sample> classes = new LinkedHashMap<>();
        for (long at = 0; at < picks.count(); ) {
            long period = 1;
            long repeats = 0;
            if (at > 0 && picks instanceof Picks.Stepped stepped) {
                long cell = grid.cellOf(axis, picks.index(at));
                long edge = grid.edge(axis, cell);
                period = edge / Shapes.gcd(edge, stepped.stride());
                long end = picks.countBelow(Math.min(shape[axis], grid.runEnd(axis, cell)));
                // A pick follows the last period, so none of its cells is cut short.
                repeats = (end - at - 1) / period;
            }
            long next = at;
            do {
                next = add(classes, axis, picks, next, Math.max(1, repeats));
            } while (repeats > 0 && next < at + period);
            at = repeats > 0 ? at + repeats * period : next;
        }
        return List.copyOf(classes.values());
    }

    /// Counts the cell whose first pick is `from`, and returns the first pick of the next.
    private long add(Map<List<Long>, Sample> classes, int axis, Picks picks, long from, long count) {
        long cell = grid.cellOf(axis, picks.index(from));
        long start = grid.start(axis, cell);
        long extent = Math.min(grid.edge(axis, cell), shape[axis] - start);
        long to = picks.countBelow(start + extent);
        List<Long> key = new ArrayList<>(List.of(grid.edge(axis, cell), extent));
        if (inner == null) {
            key.add(picks.index(to - 1) - picks.index(from));
        } else {
            long edge = inner.edge(axis, 0);
            for (long at = from; at < to; ) {
                long met = (picks.index(at) - start) / edge;
                key.add(met);
                at = picks.countBelow(start + Math.min(extent, (met + 1) * edge));
            }
        }
        classes.merge(key, new Sample(from, to, count), (old, _) -> new Sample(old.from, old.to, old.count + count));
        return to;
    }
}
