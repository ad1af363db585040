package io.zarrjet.nd.select;

import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Shapes;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;

/// The boundaries of chunks. Each axis is a list of runs of equal edges, and a regular axis is one endless run.
///
/// Indices past the last run are treated as if that run went on.
public final class Grid {
    private final long[][] edges;
    private final long[][] firstCells;
    private final long[][] starts;
    private final boolean regular;

    private Grid(long[][] edges, long[][] counts, boolean regular) {
        this.edges = edges;
        this.regular = regular;
        firstCells = new long[edges.length][];
        starts = new long[edges.length][];
        for (int axis = 0; axis < edges.length; axis++) {
            int runs = edges[axis].length;
            firstCells[axis] = new long[runs];
            starts[axis] = new long[runs];
            for (int run = 0; run < runs; run++) {
                if (edges[axis][run] < 1) {
                    throw new IllegalArgumentException("a chunk or block cannot have the extent " + edges[axis][run]);
                }
                if (run > 0) {
                    long count = counts[axis][run - 1];
                    firstCells[axis][run] = Math.addExact(firstCells[axis][run - 1], count);
                    starts[axis][run] =
                            Math.addExact(starts[axis][run - 1], Math.multiplyExact(count, edges[axis][run - 1]));
                }
            }
        }
    }

    public static Grid regular(long[] chunkShape) {
        long[][] edges = new long[chunkShape.length][];
        for (int axis = 0; axis < edges.length; axis++) {
            edges[axis] = new long[] {chunkShape[axis]};
        }
        return new Grid(edges, edges, true);
    }

    /// A grid where axis `a` has `counts[a][r]` chunks of extent `edges[a][r]`, for each run `r`. Every axis needs
    /// a run, and every count is at least 1.
    ///
    /// @throws ArithmeticException if the chunks add up to more than a `long`
    public static Grid rectilinear(long[][] edges, long[][] counts) {
        return new Grid(edges, counts, false);
    }

    public int rank() {
        return edges.length;
    }

    public boolean isRegular() {
        return regular;
    }

    /// The chunk that holds an index.
    public long cellOf(int axis, long index) {
        int run = runOf(starts[axis], index);
        return firstCells[axis][run] + (index - starts[axis][run]) / edges[axis][run];
    }

    public long start(int axis, long cell) {
        int run = runOf(firstCells[axis], cell);
        return starts[axis][run] + (cell - firstCells[axis][run]) * edges[axis][run];
    }

    public long edge(int axis, long cell) {
        return edges[axis][runOf(firstCells[axis], cell)];
    }

    /// The index after the run of equal edges that a cell belongs to.
    long runEnd(int axis, long cell) {
        int next = runOf(firstCells[axis], cell) + 1;
        return next < starts[axis].length ? starts[axis][next] : Long.MAX_VALUE;
    }

    private static int runOf(long[] firsts, long value) {
        int found = firsts.length == 1 ? 0 : Arrays.binarySearch(firsts, value);
        return found >= 0 ? found : -found - 2;
    }

    /// The whole of a chunk, also where it passes the array's end.
    public Region region(long[] cell) {
        long[] start = new long[cell.length];
        long[] shape = new long[cell.length];
        for (int axis = 0; axis < cell.length; axis++) {
            start[axis] = start(axis, cell[axis]);
            shape[axis] = Math.min(edge(axis, cell[axis]), Long.MAX_VALUE - start[axis]);
        }
        return Region.of(start, shape);
    }

    /// The longest edge on each axis, which for a regular grid is the chunk shape.
    public long[] largestChunk() {
        long[] shape = new long[rank()];
        for (int axis = 0; axis < shape.length; axis++) {
            for (long edge : edges[axis]) {
                shape[axis] = Math.max(shape[axis], edge);
            }
        }
        return shape;
    }

    /// The distinct runs' edges on an axis.
    public long[] edges(int axis) {
        return edges[axis].clone();
    }

    /// The chunks that a region meets.
    public Cells cover(Region region) {
        if (region.rank() != rank()) {
            throw new IllegalArgumentException("a grid of rank " + rank() + " cannot cut [" + region + "]");
        }
        long[] first = new long[rank()];
        long[] counts = new long[rank()];
        for (int axis = 0; axis < first.length; axis++) {
            first[axis] = cellOf(axis, region.start(axis));
            counts[axis] = region.extent(axis) == 0 ? 0 : cellOf(axis, region.end(axis) - 1) - first[axis] + 1;
        }
        return new Cells(this, region, first, counts);
    }

    /// A box of chunks, numbered in C order.
    public record Cells(Grid grid, Region region, long[] first, long[] counts) {
        public long size() {
            return Shapes.size(counts);
        }

        public long[] last() {
            long[] last = new long[first.length];
            Arrays.setAll(last, axis -> first[axis] + counts[axis] - 1);
            return last;
        }

        public long[] cell(long number) {
            long[] cell = Shapes.unravel(number, counts);
            for (int axis = 0; axis < cell.length; axis++) {
                cell[axis] += first[axis];
            }
            return cell;
        }

        /// As [Piece.Split#numbersIn].
        int[] numbersIn(long[] all) {
            int[] numbers = new int[(int) size()];
            int filled = 1;
            long stride = 1;
            numbers[0] = (int) Shapes.ravel(first, all);
            for (int axis = all.length - 1; axis >= 0; stride *= all[axis--]) {
                int end = filled * (int) counts[axis];
                for (int at = filled; at < end; at++) {
                    numbers[at] = numbers[at - filled] + (int) stride;
                }
                filled = end;
            }
            return numbers;
        }

        /// The part of the region in one chunk.
        public Region clipped(long number) {
            return grid.region(cell(number)).intersect(region);
        }

        public Iterable<Region> clipped() {
            long size = size();
            return () -> new Iterator<>() {
                private long number;

                @Override
                public boolean hasNext() {
                    return number < size;
                }

                @Override
                public Region next() {
                    if (!hasNext()) {
                        throw new NoSuchElementException();
                    }
                    return clipped(number++);
                }
            };
        }
    }
}
