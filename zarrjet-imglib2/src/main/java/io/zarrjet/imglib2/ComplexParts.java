package io.zarrjet.imglib2;

import io.zarrjet.nd.DataType;
import java.util.Arrays;
import java.util.function.LongFunction;
import net.imglib2.RandomAccess;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.array.ArrayImg;
import net.imglib2.img.basictypeaccess.DataAccess;
import net.imglib2.img.cell.AbstractCellImg;
import net.imglib2.img.cell.Cell;
import net.imglib2.img.cell.CellGrid;
import net.imglib2.img.cell.LazyCellImg;
import net.imglib2.img.planar.PlanarImg;
import net.imglib2.position.FunctionRandomAccessible;
import net.imglib2.type.NativeType;
import net.imglib2.type.numeric.ComplexType;
import net.imglib2.type.numeric.RealType;
import net.imglib2.type.numeric.real.DoubleType;
import net.imglib2.type.numeric.real.FloatType;
import net.imglib2.util.Cast;
import net.imglib2.view.Views;

/// A complex image as a real one of twice the width, which starts at 0, and in which real and imaginary parts
/// alternate. That is how both sides keep them in memory, and the block copier takes only real pixels.
final class ComplexParts {
    private ComplexParts() {}

    static RandomAccessibleInterval<?> of(RandomAccessibleInterval<?> image, DataType type) {
        return type.equals(DataType.COMPLEX64) ? of(image, new FloatType()) : of(image, new DoubleType());
    }

    private static <T extends NativeType<T> & RealType<T>> RandomAccessibleInterval<T> of(
            RandomAccessibleInterval<?> image, T part) {
        long[] extents = image.dimensionsAsLongArray();
        return switch (image) {
            case ArrayImg<?, ?> array -> cells(extents, Axes.ints(extents), part, _ -> array.update(null));
            case PlanarImg<?, ?> planar -> {
                int[] plane = new int[extents.length];
                Arrays.setAll(plane, axis -> axis < 2 ? (int) extents[axis] : 1);
                yield cells(extents, plane, part, index -> planar.getPlane((int) index));
            }
            case AbstractCellImg<?, ?, ?, ?> cells ->
                cells(extents, cells.getCellGrid().getCellDimensions(), part, index -> {
                    long[] position = new long[extents.length];
                    cells.getCellGrid().getCellGridPositionFlat(index, position);
                    return cells.getCells().getAt(position).getData();
                });
            default -> computed(Cast.unchecked(image), part);
        };
    }

    private static <T extends NativeType<T>> RandomAccessibleInterval<T> cells(
            long[] extents, int[] cellShape, T part, LongFunction<Object> data) {
        extents[0] *= 2;
        cellShape[0] *= 2;
        CellGrid grid = new CellGrid(extents, cellShape);
        return new LazyCellImg<T, DataAccess>(grid, part, index -> {
            long[] min = new long[extents.length];
            return new Cell<>(grid.getCellDimensions(index, min), min, (DataAccess) data.apply(index));
        });
    }

    /// A view has no storage of its own to reinterpret.
    private static <T extends RealType<T>> RandomAccessibleInterval<T> computed(
            RandomAccessibleInterval<ComplexType<?>> image, T part) {
        long[] min = image.minAsLongArray();
        long[] max = image.maxAsLongArray();
        long left = min[0];
        min[0] = 0;
        max[0] = 2 * image.dimension(0) - 1;
        FunctionRandomAccessible<T> parts = new FunctionRandomAccessible<>(
                min.length,
                () -> {
                    RandomAccess<ComplexType<?>> pixels = image.randomAccess();
                    long[] position = new long[min.length];
                    return (at, out) -> {
                        at.localize(position);
                        boolean real = position[0] % 2 == 0;
                        position[0] = left + position[0] / 2;
                        ComplexType<?> pixel = pixels.setPositionAndGet(position);
                        out.setReal(real ? pixel.getRealDouble() : pixel.getImaginaryDouble());
                    };
                },
                part::createVariable);
        return Views.interval(parts, min, max);
    }
}
