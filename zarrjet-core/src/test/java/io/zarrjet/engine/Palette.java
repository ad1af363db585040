package io.zarrjet.engine;

import io.zarrjet.nd.Complex;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/// 256 values of one type. A model keeps a value's number in their place, and number 0 is the fill value.
final class Palette {
    static final List<DataType> TYPES = List.of(
            DataType.BOOL,
            DataType.INT8,
            DataType.INT16,
            DataType.INT32,
            DataType.INT64,
            DataType.UINT8,
            DataType.UINT16,
            DataType.UINT32,
            DataType.UINT64,
            DataType.FLOAT16,
            DataType.FLOAT32,
            DataType.FLOAT64,
            DataType.COMPLEX64,
            DataType.COMPLEX128,
            DataType.STRING,
            DataType.BYTES,
            DataType.fixedString(3),
            DataType.fixedBytes(5),
            DataType.raw(3),
            DataType.datetime("ms", 1),
            DataType.timedelta("s", 10),
            DataType.struct(List.of(
                    new DataType.Field("a", DataType.INT16),
                    new DataType.Field("b", DataType.UINT8),
                    new DataType.Field("c", DataType.INT64))));

    final DataType type;
    private final byte[][] values = new byte[256][];

    Palette(DataType type, Random random) {
        this.type = type;
        for (int i = 0; i < values.length; i++) {
            String text = "aé€😀z".substring(0, new int[] {0, 1, 2, 3, 5}[random.nextInt(5)]) + (i % 7 == 1 ? "" : i);
            NdArray value = NdArray.allocate(type);
            switch (type.kind()) {
                case BOOL -> value.set(random.nextBoolean());
                case STRING, BYTES -> value.set(text);
                case FIXED_STRING -> value.set("😀" + i % 100);
                case FLOAT -> value.set(random.nextGaussian());
                case COMPLEX -> value.set(new Complex(random.nextGaussian(), i));
                default -> {
                    byte[] bytes = new byte[type.itemSize()];
                    random.nextBytes(bytes);
                    value.segment().copyFrom(MemorySegment.ofArray(bytes));
                }
            }
            values[i] = type.isVariableLength() ? value.getBytes() : value.toByteArray();
        }
    }

    NdArray fill() {
        return array(new byte[1], new long[0]);
    }

    byte[] value(byte number) {
        return values[number & 0xff];
    }

    NdArray array(byte[] numbers, long[] shape) {
        if (!type.isVariableLength()) {
            return NdArray.wrap(type, MemorySegment.ofArray(bytes(numbers)), shape);
        }
        return NdArray.of(strings(numbers)).reshape(shape).as(type);
    }

    byte[] bytes(byte[] numbers) {
        int size = type.itemSize();
        byte[] bytes = new byte[numbers.length * size];
        for (int i = 0; i < numbers.length; i++) {
            System.arraycopy(value(numbers[i]), 0, bytes, i * size, size);
        }
        return bytes;
    }

    String[] strings(byte[] numbers) {
        String[] strings = new String[numbers.length];
        Arrays.setAll(strings, i -> new String(value(numbers[i]), StandardCharsets.UTF_8));
        return strings;
    }

    /// The position of the first element that is not the numbered value, or -1.
    int mismatch(byte[] numbers, NdArray actual) {
        if (type.isVariableLength()) {
            return Arrays.mismatch(strings(numbers), actual.toStringArray());
        }
        return Math.floorDiv(Arrays.mismatch(bytes(numbers), actual.toByteArray()), type.itemSize());
    }
}
