package io.zarrjet.testing;

import io.zarrjet.nd.DataType;
import java.util.List;
import java.util.stream.Stream;

/// The types whose values have an order.
public final class NumericTypes {
    public static final List<DataType> INTEGERS = List.of(
            DataType.INT8,
            DataType.UINT8,
            DataType.INT16,
            DataType.UINT16,
            DataType.INT32,
            DataType.UINT32,
            DataType.INT64,
            DataType.UINT64);
    public static final List<DataType> FLOATS =
            List.of(DataType.FLOAT16, DataType.BFLOAT16, DataType.FLOAT32, DataType.FLOAT64);
    public static final List<DataType> NUMBERS =
            Stream.concat(INTEGERS.stream(), FLOATS.stream()).toList();
    public static final List<DataType> WITH_BOOL =
            Stream.concat(Stream.of(DataType.BOOL), NUMBERS.stream()).toList();

    private NumericTypes() {}
}
