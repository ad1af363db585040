package io.zarrjet.imglib2;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.util.Arrays;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.basictypeaccess.DataAccess;
import net.imglib2.img.cell.Cell;
import net.imglib2.img.cell.CellGrid;
import net.imglib2.img.cell.LazyCellImg;
import net.imglib2.type.NativeType;
import net.imglib2.util.Cast;

/// The cells of a lazy image. With the axes reversed a chunk in C order already is a cell, so it is read straight into
/// the cell's array.
final class CachedCells implements LazyCellImg.Get<Cell<DataAccess>> {
    /// A cell grid keeps a table with two to the power of the rank entries.
    private static final int MAX_RANK = 16;

    private static final long MAX_CELL_BYTES = 1 << 30;
    private static final long UNCHUNKED_CELL_BYTES = 1 << 20;
    private static final int CELL_OVERHEAD_BYTES = 256;

    private final ArraySource array;
    private final DataType held;
    private final CellGrid grid;
    private final Cache<Long, Cell<DataAccess>> cache;

    private CachedCells(ArraySource array, long cacheBytes) {
        long[] shape = array.shape();
        if (shape.length == 0 || shape.length > MAX_RANK || Arrays.stream(shape).anyMatch(extent -> extent == 0)) {
            throw new IllegalArgumentException("an image needs 1 to " + MAX_RANK
                    + " axes and at least one pixel, but the array's shape is " + Arrays.toString(shape));
        }
        if (cacheBytes < 1) {
            throw new IllegalArgumentException("a cache cannot hold " + cacheBytes + " bytes");
        }
        this.array = array;
        held = PixelTypes.held(array.dataType());
        grid = new CellGrid(Axes.reversed(shape), Axes.ints(Axes.reversed(cellShape(shape))));
        try {
            Axes.size(grid.getGridDimensions());
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException("the shape " + Arrays.toString(shape) + " has over 2^63 cells", e);
        }
        int itemSize = held.itemSize();
        cache = Caffeine.newBuilder()
                // A load locks its bin of the table, so a wide table keeps loads of different cells apart.
                .initialCapacity(1024)
                .executor(Runnable::run)
                .maximumWeight(cacheBytes)
                .<Long, Cell<DataAccess>>weigher((_, cell) -> (int) cell.size() * itemSize + CELL_OVERHEAD_BYTES)
                .build();
    }

    static <T extends NativeType<T>> RandomAccessibleInterval<T> image(ArraySource array, long cacheBytes) {
        T type = Cast.unchecked(PixelTypes.pixelFor(array.dataType()));
        return image(array, type, cacheBytes);
    }

    static <T extends NativeType<T>> RandomAccessibleInterval<T> image(ArraySource array, T type, long cacheBytes) {
        NativeType<?> matching = PixelTypes.pixelFor(array.dataType());
        if (!PixelTypes.held(array.dataType()).equals(PixelTypes.dataTypeOf(type))) {
            throw new IllegalArgumentException("an array of " + array.dataType() + " has pixels of "
                    + matching.getClass().getSimpleName() + ", not "
                    + type.getClass().getSimpleName());
        }
        CachedCells cells = new CachedCells(array, cacheBytes);
        return new LazyCellImg<>(cells.grid, type, cells);
    }

    private long[] cellShape(long[] shape) {
        long[] block = array.blockShape();
        if (block == null) {
            return Axes.atMost(shape, UNCHUNKED_CELL_BYTES / held.itemSize());
        }
        long[] cell = new long[shape.length];
        Arrays.setAll(cell, axis -> Math.min(block[axis], shape[axis]));
        return Axes.atMost(cell, MAX_CELL_BYTES / held.itemSize());
    }

    @Override
    public Cell<DataAccess> get(long index) {
        return cache.get(index, this::load);
    }

    private Cell<DataAccess> load(long index) {
        long[] min = new long[grid.numDimensions()];
        CellGrid.CellDimensionsAndSteps extents = grid.getCellDimensions(index, min);
        Region region = Region.of(Axes.reversed(min), Axes.reversed(Axes.longs(extents.dimensions())));
        return new Cell<>(extents, min, Storage.readOnly(read(region)));
    }

    private Object read(Region region) {
        DataType type = array.dataType();
        if (type.equals(DataType.BOOL) || type.itemSize() != held.itemSize()) {
            try (NdArray stored = NdArray.allocate(type, region.shape())) {
                array.readInto(region, stored);
                return type.equals(DataType.BOOL) ? stored.toBooleanArray() : stored.toFloatArray();
            }
        }
        Object storage = Storage.allocate(held, (int) region.size());
        array.readInto(region, Storage.elements(storage, type, region.shape()));
        return storage;
    }
}
