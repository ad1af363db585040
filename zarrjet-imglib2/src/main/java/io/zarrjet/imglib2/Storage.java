package io.zarrjet.imglib2;

import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import net.imglib2.img.basictypeaccess.DataAccess;
import net.imglib2.img.basictypeaccess.volatiles.array.VolatileBooleanArray;
import net.imglib2.img.basictypeaccess.volatiles.array.VolatileByteArray;
import net.imglib2.img.basictypeaccess.volatiles.array.VolatileDoubleArray;
import net.imglib2.img.basictypeaccess.volatiles.array.VolatileFloatArray;
import net.imglib2.img.basictypeaccess.volatiles.array.VolatileIntArray;
import net.imglib2.img.basictypeaccess.volatiles.array.VolatileLongArray;
import net.imglib2.img.basictypeaccess.volatiles.array.VolatileShortArray;

/// The primitive arrays in which ImgLib2 keeps pixels, as each side sees them.
final class Storage {
    private Storage() {}

    /// An array for that many elements of a type that has a pixel type's bits.
    static Object allocate(DataType type, int elements) {
        int size = type.itemSize();
        return switch (type.kind()) {
            case BOOL -> new boolean[elements];
            case FLOAT -> size == 4 ? new float[elements] : new double[elements];
            case COMPLEX -> size == 8 ? new float[2 * elements] : new double[2 * elements];
            default ->
                switch (size) {
                    case 1 -> new byte[elements];
                    case 2 -> new short[elements];
                    case 4 -> new int[elements];
                    default -> new long[elements];
                };
        };
    }

    /// The start of an array, as elements. Booleans are copied, and all others viewed.
    static NdArray elements(Object storage, DataType type, long[] shape) {
        if (storage instanceof boolean[] values) {
            return NdArray.of(Arrays.copyOf(values, (int) Axes.size(shape)), shape);
        }
        MemorySegment memory = switch (storage) {
            case byte[] values -> MemorySegment.ofArray(values);
            case short[] values -> MemorySegment.ofArray(values);
            case int[] values -> MemorySegment.ofArray(values);
            case long[] values -> MemorySegment.ofArray(values);
            case float[] values -> MemorySegment.ofArray(values);
            default -> MemorySegment.ofArray((double[]) storage);
        };
        return NdArray.wrap(type, memory, shape);
    }

    /// A cell's data. It refuses changes, which would vanish when the cell left the cache.
    static DataAccess readOnly(Object storage) {
        return switch (storage) {
            case boolean[] values ->
                new VolatileBooleanArray(values, true) {
                    @Override
                    public void setValue(int index, boolean value) {
                        throw refusal();
                    }
                };
            case byte[] values ->
                new VolatileByteArray(values, true) {
                    @Override
                    public void setValue(int index, byte value) {
                        throw refusal();
                    }
                };
            case short[] values ->
                new VolatileShortArray(values, true) {
                    @Override
                    public void setValue(int index, short value) {
                        throw refusal();
                    }
                };
            case int[] values ->
                new VolatileIntArray(values, true) {
                    @Override
                    public void setValue(int index, int value) {
                        throw refusal();
                    }
                };
            case long[] values ->
                new VolatileLongArray(values, true) {
                    @Override
                    public void setValue(int index, long value) {
                        throw refusal();
                    }
                };
            case float[] values ->
                new VolatileFloatArray(values, true) {
                    @Override
                    public void setValue(int index, float value) {
                        throw refusal();
                    }
                };
            default ->
                new VolatileDoubleArray((double[]) storage, true) {
                    @Override
                    public void setValue(int index, double value) {
                        throw refusal();
                    }
                };
        };
    }

    private static UnsupportedOperationException refusal() {
        return new UnsupportedOperationException(
                "this image is read-only; change a copy, and store it with array.write(ZarrImages.source(copy))");
    }
}
