package io.zarrjet.nd.select;

import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import java.util.Arrays;
import java.util.stream.LongStream;

/// A piece with steps or index lists: every combination of the picks on each axis.
record AxesPiece(Picks[] picks, View memory) implements Piece {
    /// A [Box] where the picks are one.
    static Piece of(Picks[] picks, View memory) {
        long[] start = new long[picks.length];
        long[] extents = new long[picks.length];
        long[] strides = new long[picks.length];
        long offset = memory.offset();
        for (int axis = 0; axis < picks.length; axis++) {
            if (!(picks[axis] instanceof Picks.Stepped stepped && stepped.stride() == 1)) {
                return new AxesPiece(picks, memory);
            }
            start[axis] = stepped.start();
            extents[axis] = stepped.count();
            strides[axis] = stepped.slotStep() * memory.strides()[axis];
            offset += stepped.firstSlot() * memory.strides()[axis];
        }
        return new Box(start, memory.with(offset, extents, strides));
    }

    @Override
    public Region bounds() {
        return Picks.bounds(picks);
    }

    @Override
    public boolean covers(long[] extents) {
        for (int axis = 0; axis < picks.length; axis++) {
            if (picks[axis].distinct() != extents[axis]) {
                return false;
            }
        }
        return true;
    }

    @Override
    public long size() {
        long size = 1;
        for (Picks axis : picks) {
            size *= axis.count();
        }
        return size;
    }

    @Override
    public Split split(Grid grid) {
        long[][] cells = new long[picks.length][];
        long[] counts = new long[picks.length];
        for (int axis = 0; axis < picks.length; axis++) {
            LongStream.Builder met = LongStream.builder();
            for (long i = 0; i < picks[axis].count(); ) {
                long cell = grid.cellOf(axis, picks[axis].index(i));
                met.add(cell);
                i = countThrough(grid, axis, cell);
            }
            cells[axis] = met.build().toArray();
            counts[axis] = cells[axis].length;
        }
        return new Split() {
            @Override
            public long size() {
                return Shapes.size(counts);
            }

            @Override
            public long[] cell(long number) {
                long[] cell = Shapes.unravel(number, counts);
                Arrays.setAll(cell, axis -> cells[axis][(int) cell[axis]]);
                return cell;
            }

            @Override
            public Piece piece(long number) {
                long[] cell = cell(number);
                Picks[] inCell = new Picks[cell.length];
                for (int axis = 0; axis < cell.length; axis++) {
                    long origin = grid.start(axis, cell[axis]);
                    inCell[axis] = picks[axis].between(
                            picks[axis].countBelow(origin), countThrough(grid, axis, cell[axis]), origin);
                }
                return of(inCell, memory);
            }
        };
    }

    private long countThrough(Grid grid, int axis, long cell) {
        long origin = grid.start(axis, cell);
        return picks[axis].countBelow(origin + Math.min(grid.edge(axis, cell), Long.MAX_VALUE - origin));
    }

    @Override
    public Piece transposed(int[] order) {
        Picks[] permuted = new Picks[order.length];
        Arrays.setAll(permuted, axis -> picks[order[axis]]);
        return new AxesPiece(permuted, memory.transpose(order));
    }

    @Override
    public void receive(View values, long[] origin) {
        pair(values, origin, true);
    }

    @Override
    public void send(View values) {
        pair(values, new long[picks.length], false);
    }

    /// The stepped axes make one strided view on each side. It is copied once for each combination of the indices
    /// that are listed on the other axes.
    private void pair(View values, long[] origin, boolean toMemory) {
        long[] extents = new long[picks.length];
        long[] listed = new long[picks.length];
        long[] valueStrides = new long[picks.length];
        long[] memoryStrides = new long[picks.length];
        for (int axis = 0; axis < picks.length; axis++) {
            extents[axis] = 1;
            listed[axis] = picks[axis].count();
            if (picks[axis] instanceof Picks.Stepped stepped) {
                extents[axis] = stepped.count();
                listed[axis] = 1;
                valueStrides[axis] = stepped.stride() * values.strides()[axis];
                memoryStrides[axis] = stepped.slotStep() * memory.strides()[axis];
            }
        }
        boolean single = Shapes.size(extents) == 1;
        long[] at = new long[picks.length];
        do {
            long inValues = values.offset();
            long inMemory = memory.offset();
            for (int axis = 0; axis < at.length; axis++) {
                inValues += (picks[axis].index(at[axis]) - origin[axis]) * values.strides()[axis];
                inMemory += picks[axis].slot(at[axis]) * memory.strides()[axis];
            }
            if (single) {
                PointsPiece.copyOne(values, inValues, memory, inMemory, toMemory);
            } else {
                View chunkSide = values.with(inValues, extents, valueStrides);
                View memorySide = memory.with(inMemory, extents, memoryStrides);
                Copy.between(toMemory ? chunkSide : memorySide, toMemory ? memorySide : chunkSide);
            }
        } while (advance(at, listed));
    }

    private static boolean advance(long[] index, long[] shape) {
        for (int axis = index.length - 1; axis >= 0; axis--) {
            if (++index[axis] < shape[axis]) {
                return true;
            }
            index[axis] = 0;
        }
        return false;
    }
}
