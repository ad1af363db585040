package io.zarrjet.nd.select;

import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;

/// Some elements of an array or a chunk, never none, each paired with its place in the caller's memory.
///
/// A grid cuts a piece into smaller ones, each in the coordinates of its own chunk. The engine and the sharding codec
/// both work that way, so every kind of selection reaches only the chunks and inner chunks that hold its elements.
public sealed interface Piece permits Box, AxesPiece, PointsPiece {
    /// The smallest region that holds the elements.
    Region bounds();

    /// Whether every element of the box from the origin to `extents` is among them. None may lie outside that box.
    boolean covers(long[] extents);

    /// The number of pairs.
    long size();

    Split split(Grid grid);

    /// The same pairs, where axis `i` is the former axis `order[i]`.
    Piece transposed(int[] order);

    /// Copies to the caller's memory from `values`, whose first element has the index `origin`.
    void receive(View values, long[] origin);

    /// Copies from the caller's memory to `values`, whose first element has the index 0.
    void send(View values);

    /// Writes one value to the caller's memory for each element.
    default void fill(View scalar) {
        Region bounds = bounds();
        receive(scalar.with(scalar.offset(), bounds.shape(), new long[bounds.rank()]), bounds.start());
    }

    /// The chunks that hold elements of a piece, in C order, and the part that each holds.
    interface Split {
        long size();

        long[] cell(long number);

        Piece piece(long number);

        /// The number of each cell in a grid that has so many on each axis, and fewer than 2^31 in all.
        default int[] numbersIn(long[] counts) {
            int[] numbers = new int[(int) size()];
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = (int) Shapes.ravel(cell(i), counts);
            }
            return numbers;
        }
    }
}
