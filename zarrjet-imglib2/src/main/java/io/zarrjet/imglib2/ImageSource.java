package io.zarrjet.imglib2;

import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.util.Arrays;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.blocks.PrimitiveBlocks;
import net.imglib2.converter.Converters;
import net.imglib2.img.cell.AbstractCellImg;
import net.imglib2.type.BooleanType;
import net.imglib2.type.NativeType;
import net.imglib2.type.logic.NativeBoolType;
import net.imglib2.type.numeric.IntegerType;
import net.imglib2.type.numeric.integer.UnsignedByteType;
import net.imglib2.type.numeric.integer.UnsignedIntType;
import net.imglib2.type.numeric.integer.UnsignedLongType;
import net.imglib2.type.numeric.integer.UnsignedShortType;
import net.imglib2.util.Cast;
import org.jspecify.annotations.Nullable;

/// An image's pixels as elements. ImgLib2's block copier moves whole rows out of array, planar and cell images, also
/// through views that shift, permute, flip, slice or extend them.
final class ImageSource implements ArraySource {
    /// The copier fills only Java arrays. One of this size stays in the processor's cache on its way to the caller.
    private static final int TILE_BYTES = 256 << 10;

    private final DataType type;
    private final long[] shape;
    private final long[] min;
    private final long @Nullable [] cellShape;
    private final PrimitiveBlocks<?> blocks;

    private ImageSource(RandomAccessibleInterval<?> image, DataType type, PrimitiveBlocks<?> blocks) {
        this.type = type;
        this.blocks = blocks;
        shape = Axes.reversed(image.dimensionsAsLongArray());
        min = image.minAsLongArray();
        cellShape = image instanceof AbstractCellImg<?, ?, ?, ?> cells
                ? Axes.reversed(Axes.longs(cells.getCellGrid().getCellDimensions()))
                : null;
    }

    static ImageSource of(RandomAccessibleInterval<?> image) {
        DataType type = PixelTypes.dataTypeOf(image.getType());
        if (type == null) {
            return of(unpacked(image));
        }
        boolean complex = type.kind() == DataType.Kind.COMPLEX;
        return new ImageSource(image, type, blocksOf(complex ? ComplexParts.of(image, type) : image));
    }

    private static <T extends NativeType<T>> PrimitiveBlocks<T> blocksOf(RandomAccessibleInterval<?> image) {
        RandomAccessibleInterval<T> typed = Cast.unchecked(image);
        return PrimitiveBlocks.of(typed, PrimitiveBlocks.OnFallback.ACCEPT);
    }

    /// Pixels of a few bits each, widened to the next whole type.
    private static RandomAccessibleInterval<?> unpacked(RandomAccessibleInterval<?> image) {
        Object pixel = image.getType();
        if (pixel instanceof BooleanType<?>) {
            RandomAccessibleInterval<BooleanType<?>> bits = Cast.unchecked(image);
            return Converters.convert2(bits, (in, out) -> out.set(in.get()), NativeBoolType::new);
        }
        if (pixel instanceof IntegerType<?> integer && integer.getMinValue() == 0 && integer.getBitsPerPixel() <= 64) {
            int bits = integer.getBitsPerPixel();
            if (bits <= 16) {
                return bits <= 8 ? widened(image, new UnsignedByteType()) : widened(image, new UnsignedShortType());
            }
            return bits <= 32 ? widened(image, new UnsignedIntType()) : widened(image, new UnsignedLongType());
        }
        throw new IllegalArgumentException("no Zarr data type matches pixels of "
                + pixel.getClass().getName() + "; convert them with net.imglib2.converter.Converters");
    }

    private static <T extends IntegerType<T>> RandomAccessibleInterval<T> widened(
            RandomAccessibleInterval<?> image, T wide) {
        RandomAccessibleInterval<IntegerType<?>> narrow = Cast.unchecked(image);
        return Converters.convert2(narrow, (in, out) -> out.setInteger(in.getIntegerLong()), wide::createVariable);
    }

    @Override
    public DataType dataType() {
        return type;
    }

    @Override
    public long[] shape() {
        return shape.clone();
    }

    @Override
    public long @Nullable [] blockShape() {
        return cellShape == null ? null : cellShape.clone();
    }

    @Override
    public void readInto(Region region, NdArray out) {
        if (!Region.ofShape(shape).contains(region)) {
            throw new IndexOutOfBoundsException("[" + region + "] is outside the shape " + Arrays.toString(shape));
        }
        if (!Arrays.equals(region.shape(), out.shape())) {
            throw new IllegalArgumentException(
                    "[" + region + "] does not fit an array of shape " + Arrays.toString(out.shape()));
        }
        if (region.isEmpty()) {
            return;
        }
        PrimitiveBlocks<?> copier = blocks.independentCopy();
        long[] tileShape = Axes.atMost(region.shape(), TILE_BYTES / type.itemSize());
        Object storage = Storage.allocate(type, (int) Axes.size(tileShape));
        for (Region tile : Region.ofShape(region.shape()).tiles(tileShape)) {
            long[] from = Axes.reversed(tile.shifted(region.start()).start());
            Arrays.setAll(from, axis -> from[axis] + min[axis]);
            int[] size = Axes.ints(Axes.reversed(tile.shape()));
            if (type.kind() == DataType.Kind.COMPLEX) {
                from[0] = 2 * (from[0] - min[0]);
                size[0] *= 2;
            }
            copier.copy(from, storage, size);
            out.view(tile).copyFrom(Storage.elements(storage, type, tile.shape()));
        }
    }
}
