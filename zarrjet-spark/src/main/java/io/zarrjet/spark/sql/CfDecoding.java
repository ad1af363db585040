package io.zarrjet.spark.sql;

import io.zarrjet.cf.Packing;
import io.zarrjet.cf.TimeUnits;
import io.zarrjet.dataset.Variable;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/// Applies the CF conventions to an array of numbers, in xarray's order: missing values, then packing, then times.
final class CfDecoding {
    private final ColumnArray array;
    private final ReadOptions options;
    private final Packing packing;
    private final DataType type;
    private final boolean real;
    private final long[] missingIntegers;
    private final double[] missingReals;

    CfDecoding(ColumnArray array, ReadOptions options) {
        this.array = array;
        this.options = options;
        try {
            packing = options.maskAndScale()
                    ? Variable.of(array.node(), array.location()).packing()
                    : Packing.of(array.dataType(), Map.of());
        } catch (InvalidMetadataException e) {
            throw new InvalidMetadataException(e.problem() + "; set the option maskAndScale to false", e)
                    .at(array.location());
        }
        type = packing.type();
        real = type.kind() == DataType.Kind.FLOAT;
        missingIntegers =
                packing.missingValues().stream().mapToLong(Number::longValue).toArray();
        missingReals = packing.missingValues().stream()
                .mapToDouble(Number::doubleValue)
                .toArray();
    }

    Packing packing() {
        return packing;
    }

    Decoder decoder() {
        Decoder plain = Decoder.plain(type, options);
        boolean nullable = real ? options.maskAndScale() : missingIntegers.length > 0;
        Function<NdArray, ColumnValues> masked = block -> {
            Object data = plain.decode().apply(block.as(type)).data();
            return new ColumnValues(data, nullable ? missing(data) : null);
        };
        Decoder numbers = new Decoder(plain.type(), nullable, masked);
        boolean packed = packing.isScaled();
        TimeUnits clock = options.decodeTimes() ? SparkTimes.units(array.attributes()) : null;
        if (packed || (clock != null && real)) {
            numbers = new Decoder(DataTypes.DoubleType, nullable, unpacking(masked));
        } else if (clock != null) {
            numbers = new Decoder(
                    DataTypes.LongType,
                    nullable,
                    block -> new ColumnValues(
                            block.as(type).toLongArray(), masked.apply(block).nulls()));
        }
        return clock == null ? numbers : SparkTimes.decoder(numbers, clock, options);
    }

    private Function<NdArray, ColumnValues> unpacking(Function<NdArray, ColumnValues> masked) {
        return block -> {
            double[] values = block.as(type).toDoubleArray();
            Arrays.setAll(values, i -> packing.unpack(values[i]));
            return new ColumnValues(values, masked.apply(block).nulls());
        };
    }

    private boolean @Nullable [] missing(Object data) {
        return switch (data) {
            case float[] values -> ColumnValues.where(values.length, i -> isMissingReal(values[i]));
            case double[] values -> ColumnValues.where(values.length, i -> isMissingReal(values[i]));
            case byte[] values -> ColumnValues.where(values.length, i -> isMissingInteger(values[i]));
            case short[] values -> ColumnValues.where(values.length, i -> isMissingInteger(values[i]));
            case int[] values -> ColumnValues.where(values.length, i -> isMissingInteger(values[i]));
            default -> {
                long[] values = (long[]) data;
                yield ColumnValues.where(values.length, i -> isMissingInteger(values[i]));
            }
        };
    }

    /// NaN counts as missing, so that aggregates pass over it as xarray's do.
    private boolean isMissingReal(double value) {
        for (double missing : missingReals) {
            if (value == missing) {
                return true;
            }
        }
        return Double.isNaN(value);
    }

    private boolean isMissingInteger(long value) {
        for (long missing : missingIntegers) {
            if (value == missing) {
                return true;
            }
        }
        return false;
    }
}
