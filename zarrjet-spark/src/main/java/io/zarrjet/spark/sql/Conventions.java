package io.zarrjet.spark.sql;

import io.zarrjet.ZarrArray;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/// Applies the CF conventions to an array of numbers, in xarray's order: missing values, then packing, then times.
final class Conventions {
    private final ZarrArray array;
    private final ReadOptions options;
    private final Map<String, @Nullable Object> attributes;
    private final DataType type;
    private final boolean real;
    private final long[] missingIntegers;
    private final double[] missingReals;

    Conventions(ZarrArray array, ReadOptions options) {
        this.array = array;
        this.options = options;
        attributes = options.maskAndScale() ? array.attributes() : Map.of();
        boolean unsigned = array.dataType().kind() == DataType.Kind.INT
                && "true".equalsIgnoreCase(String.valueOf(attributes.get("_Unsigned")));
        type = unsigned ? unsigned(array.dataType().itemSize()) : array.dataType();
        real = type.kind() == DataType.Kind.FLOAT;
        List<Number> missing = missingValues();
        long bits = unsigned ? -1L >>> (64 - 8 * type.itemSize()) : -1L;
        missingIntegers = missing.stream()
                .filter(value -> !real && value.doubleValue() == Math.rint(value.doubleValue()))
                .mapToLong(value -> value.longValue() & bits)
                .toArray();
        missingReals = missing.stream().mapToDouble(this::rounded).toArray();
    }

    private static DataType unsigned(int size) {
        return List.of(DataType.UINT8, DataType.UINT16, DataType.UINT32, DataType.UINT64)
                .get(Integer.numberOfTrailingZeros(size));
    }

    /// An attribute is a double, but the elements that stand for it are only as near as their type allows.
    private double rounded(Number value) {
        if (type.equals(DataType.FLOAT16)) {
            return Float.float16ToFloat(Float.floatToFloat16(value.floatValue()));
        }
        return type.itemSize() == 8 ? value.doubleValue() : value.floatValue();
    }

    private List<Number> missingValues() {
        List<Number> values = new ArrayList<>();
        for (String name : List.of("_FillValue", "missing_value")) {
            Object value = attributes.get(name);
            if (value instanceof List<?> list) {
                list.forEach(item -> values.add(number(name, item)));
            } else if (value != null) {
                values.add(number(name, value));
            }
        }
        // In Zarr v2, xarray keeps _FillValue as the array's own fill value.
        if (array.zarrFormat() == 2
                && attributes.containsKey("_ARRAY_DIMENSIONS")
                && array.metadata().get("fill_value") != null) {
            values.add((Number) array.fillValue().get());
        }
        return values;
    }

    private Number number(String name, @Nullable Object value) {
        if (value instanceof Number number) {
            return number;
        }
        if (value instanceof List<?> list && list.size() == 1) {
            return number(name, list.getFirst());
        }
        try {
            String text = String.valueOf(value);
            // In Zarr v3, xarray writes a real _FillValue as the eight bytes of a double, in Base64.
            return text.length() == 12 && text.endsWith("=") && !text.endsWith("==")
                    ? ByteBuffer.wrap(Base64.getDecoder().decode(text))
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .getDouble()
                    : Double.parseDouble(text.equalsIgnoreCase("nan") ? "NaN" : text);
        } catch (IllegalArgumentException e) {
            throw new InvalidMetadataException(
                            "the attribute " + name + " is no number; set the option maskAndScale to false", e)
                    .at(array.location());
        }
    }

    Decoder decoder() {
        Decoder plain = Decoder.plain(type, options);
        boolean nullable = real ? options.maskAndScale() : missingIntegers.length > 0;
        Function<NdArray, Values> masked = block -> {
            Object data = plain.decode().apply(block.as(type)).data();
            return new Values(data, nullable ? missing(data) : null);
        };
        Decoder numbers = new Decoder(plain.type(), nullable, masked);
        boolean packed = attributes.get("scale_factor") != null || attributes.get("add_offset") != null;
        CfClock clock = options.decodeTimes() ? CfClock.of(array.attributes()) : null;
        if (packed || (clock != null && real)) {
            numbers = new Decoder(DataTypes.DoubleType, nullable, unpacking(masked));
        } else if (clock != null) {
            numbers = new Decoder(
                    DataTypes.LongType,
                    nullable,
                    block -> new Values(
                            block.as(type).toLongArray(), masked.apply(block).nulls()));
        }
        return clock == null ? numbers : Times.decoder(numbers, clock, options);
    }

    private Function<NdArray, Values> unpacking(Function<NdArray, Values> masked) {
        double scale = numberOr("scale_factor", 1);
        double offset = numberOr("add_offset", 0);
        return block -> {
            double[] values = block.as(type).toDoubleArray();
            Arrays.setAll(values, i -> values[i] * scale + offset);
            return new Values(values, masked.apply(block).nulls());
        };
    }

    private double numberOr(String name, double otherwise) {
        Object value = attributes.get(name);
        return value == null ? otherwise : number(name, value).doubleValue();
    }

    private boolean @Nullable [] missing(Object data) {
        return switch (data) {
            case float[] values -> Values.where(values.length, i -> isMissingReal(values[i]));
            case double[] values -> Values.where(values.length, i -> isMissingReal(values[i]));
            case byte[] values -> Values.where(values.length, i -> isMissingInteger(values[i]));
            case short[] values -> Values.where(values.length, i -> isMissingInteger(values[i]));
            case int[] values -> Values.where(values.length, i -> isMissingInteger(values[i]));
            default -> {
                long[] values = (long[]) data;
                yield Values.where(values.length, i -> isMissingInteger(values[i]));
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
