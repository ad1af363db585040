package io.zarrjet.imglib2;

import io.zarrjet.nd.DataType;
import java.util.List;
import net.imglib2.type.NativeType;
import net.imglib2.type.logic.NativeBoolType;
import net.imglib2.type.numeric.ARGBType;
import net.imglib2.type.numeric.complex.ComplexDoubleType;
import net.imglib2.type.numeric.complex.ComplexFloatType;
import net.imglib2.type.numeric.integer.ByteType;
import net.imglib2.type.numeric.integer.IntType;
import net.imglib2.type.numeric.integer.LongType;
import net.imglib2.type.numeric.integer.ShortType;
import net.imglib2.type.numeric.integer.UnsignedByteType;
import net.imglib2.type.numeric.integer.UnsignedIntType;
import net.imglib2.type.numeric.integer.UnsignedLongType;
import net.imglib2.type.numeric.integer.UnsignedShortType;
import net.imglib2.type.numeric.real.DoubleType;
import net.imglib2.type.numeric.real.FloatType;
import org.jspecify.annotations.Nullable;

/// Which pixel type goes with which data type.
final class PixelTypes {
    /// Types with the same bits. The first match wins in either direction.
    private static final List<Match> MATCHES = List.of(
            new Match(DataType.BOOL, new NativeBoolType()),
            new Match(DataType.INT8, new ByteType()),
            new Match(DataType.UINT8, new UnsignedByteType()),
            new Match(DataType.INT16, new ShortType()),
            new Match(DataType.UINT16, new UnsignedShortType()),
            new Match(DataType.INT32, new IntType()),
            new Match(DataType.UINT32, new UnsignedIntType()),
            new Match(DataType.UINT32, new ARGBType()),
            new Match(DataType.INT64, new LongType()),
            new Match(DataType.UINT64, new UnsignedLongType()),
            new Match(DataType.FLOAT32, new FloatType()),
            new Match(DataType.FLOAT64, new DoubleType()),
            new Match(DataType.COMPLEX64, new ComplexFloatType()),
            new Match(DataType.COMPLEX128, new ComplexDoubleType()));

    private record Match(DataType data, NativeType<?> pixel) {}

    private PixelTypes() {}

    /// The type in which an image holds such elements: half floats widen, and times are their counts.
    static DataType held(DataType type) {
        return switch (type.kind()) {
            case FLOAT -> type.itemSize() == 2 ? DataType.FLOAT32 : type;
            case DATETIME, TIMEDELTA -> DataType.INT64;
            default -> type;
        };
    }

    static NativeType<?> pixelFor(DataType type) {
        for (Match match : MATCHES) {
            if (match.data.equals(held(type))) {
                return match.pixel.createVariable();
            }
        }
        throw new IllegalArgumentException("ImgLib2 has no pixel type for " + type);
    }

    /// The data type with a pixel's bits, or null.
    static @Nullable DataType dataTypeOf(Object pixel) {
        for (Match match : MATCHES) {
            if (match.pixel.getClass().isInstance(pixel)) {
                return match.data;
            }
        }
        return null;
    }
}
