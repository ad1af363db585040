package io.zarrjet.nd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.DoubleAccumulator;
import org.junit.jupiter.api.Test;

class NdArrayTest {
    @Test
    void unsignedValuesWiden() {
        assertThat(NdArray.of(new byte[] {-1}).as(DataType.UINT8).toShortArray())
                .containsExactly((short) 255);
        assertThat(NdArray.of(new short[] {-1}).as(DataType.UINT16).toIntArray())
                .containsExactly(65535);
        assertThat(NdArray.of(new int[] {-1}).as(DataType.UINT32).toLongArray()).containsExactly(4294967295L);
        assertThat(NdArray.of(new short[] {-1}).toLongArray()).containsExactly(-1);
        NdArray largest = NdArray.of(new long[] {-1}).as(DataType.UINT64);
        assertThat(largest.get(0)).isEqualTo(new BigInteger("18446744073709551615"));
        assertThat(largest.getDouble(0)).isEqualTo(0x1p64);
    }

    @Test
    void aFloatTakesInfinityAndWhatRoundsToItsLargestValue() {
        assertThat(NdArray.scalar(DataType.FLOAT16, 65519.9).getDouble()).isEqualTo(65504);
        assertThat(NdArray.scalar(DataType.FLOAT32, 3.4028235e38).get()).isEqualTo(Float.MAX_VALUE);
        assertThat(NdArray.scalar(DataType.FLOAT16, Double.NEGATIVE_INFINITY).get())
                .isEqualTo(Float.NEGATIVE_INFINITY);
    }

    @Test
    void aRefusedValueLeavesTheElementAsItWas() {
        NdArray complex = NdArray.scalar(DataType.COMPLEX64, new Complex(1, 2));
        assertThatThrownBy(() -> complex.set(new Complex(3, 1e39))).hasMessage("float32 cannot hold 1.0E39");
        assertThat(complex.get()).isEqualTo(new Complex(1, 2));
        DataType pair = DataType.struct(List.of(
                new DataType.Field("a", DataType.INT8, List.of()), new DataType.Field("b", DataType.INT8, List.of())));
        NdArray record = NdArray.scalar(pair, Map.of("a", 1, "b", 2));
        assertThatThrownBy(() -> record.set(Map.of("a", 3, "b", 300))).hasMessage("int8 cannot hold 300");
        assertThat(record.toByteArray()).containsExactly(1, 2);
    }

    @Test
    void valuesAndAccessorsThatDoNotSuitTheTypeAreRefused() {
        List<Runnable> wrong = List.of(
                () -> NdArray.scalar(DataType.UINT8, 256),
                () -> NdArray.scalar(DataType.UINT8, -1),
                () -> NdArray.scalar(DataType.INT8, 128),
                () -> NdArray.scalar(DataType.INT32, 1.5),
                () -> NdArray.scalar(DataType.INT64, Double.NaN),
                () -> NdArray.scalar(DataType.INT64, 0x1p63),
                () -> NdArray.scalar(DataType.INT32, new DoubleAccumulator(Double::sum, 1.5)),
                () -> NdArray.scalar(DataType.FLOAT16, 65520),
                () -> NdArray.scalar(DataType.BFLOAT16, Float.MAX_VALUE),
                () -> NdArray.allocate(DataType.FLOAT32, 2).fill(-1e39),
                () -> NdArray.allocate(DataType.FLOAT64).set(new BigDecimal("1e400")),
                () -> NdArray.scalar(DataType.FLOAT64, BigInteger.TWO.pow(1024)),
                () -> NdArray.scalar(DataType.COMPLEX64, 1e39),
                () -> NdArray.scalar(DataType.COMPLEX64, new Complex(0, 1e39)),
                () -> NdArray.scalar(DataType.BOOL, 1),
                () -> NdArray.scalar(DataType.fixedString(1), "ab"),
                () -> NdArray.scalar(DataType.STRING, "\ud800"),
                () -> NdArray.scalar(DataType.datetime("s", 1), Instant.ofEpochMilli(1)),
                () -> NdArray.scalar(DataType.timedelta("M", 1), 1).getDuration(),
                () -> NdArray.scalar(DataType.datetime("M", 1), Instant.MAX),
                () -> NdArray.scalar(DataType.datetime("ns", 1), Instant.MIN),
                () -> NdArray.scalar(DataType.timedelta("s", 1), Duration.ofSeconds(Long.MIN_VALUE)),
                () -> NdArray.of(new long[1]).toIntArray(),
                () -> NdArray.of(new float[1]).getLong(0),
                () -> NdArray.of(new int[1]).getString(0),
                () -> NdArray.of(new int[4], 3),
                () -> NdArray.of(new int[4]).as(DataType.INT8),
                () -> NdArray.allocate(DataType.INT8, -1),
                () -> NdArray.allocate(DataType.INT8, 1L << 40, 1L << 40),
                () -> NdArray.of(new int[4]).view(Selection.parse("[0, 2]")));
        for (Runnable call : wrong) {
            assertThatThrownBy(call::run, "call %d", wrong.indexOf(call)).isInstanceOf(IllegalArgumentException.class);
        }
        assertThatThrownBy(() -> NdArray.of(new int[4], 2, 2).get(0, 2)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void halfPrecisionRoundsOnceToTheNearestEvenValue() {
        assertThat(NdArray.scalar(DataType.FLOAT16, 1 + 0x1p-11).getDouble()).isEqualTo(1);
        assertThat(NdArray.scalar(DataType.FLOAT16, 1 + 0x1p-11 + 0x1p-40).getDouble())
                .isEqualTo(1 + 0x1p-10);
        assertThat(NdArray.scalar(DataType.BFLOAT16, 1 + 0x1p-8 + 0x1p-40).get())
                .isEqualTo(1 + 0x1p-7f);
        assertThat(NdArray.scalar(DataType.BFLOAT16, -2).toByteArray()).containsExactly(0, 0xc0);
        assertThat(NdArray.scalar(DataType.BFLOAT16, Double.NaN).getDouble()).isNaN();
    }

    @Test
    void aComplexElementGivesBothParts() {
        NdArray value = NdArray.scalar(DataType.COMPLEX64, new Complex(1.5, -2));
        assertThat(value.get()).isEqualTo(new Complex(1.5, -2));
        assertThat(value.toFloatArray()).containsExactly(1.5f, -2);
        assertThat(value.toDoubleArray()).containsExactly(1.5, -2);
    }

    @Test
    void timesConvertExactly() {
        assertThat(NdArray.scalar(DataType.datetime("M", 1), -1).getInstant()).isEqualTo("1969-12-01T00:00:00Z");
        assertThat(NdArray.scalar(DataType.datetime("Y", 2), Instant.parse("1966-01-01T00:00:00Z"))
                        .getLong())
                .isEqualTo(-2);
        assertThat(NdArray.scalar(DataType.datetime("ns", 1), -1).getInstant())
                .isEqualTo("1969-12-31T23:59:59.999999999Z");
        assertThat(NdArray.scalar(DataType.datetime("s", 1), Long.MIN_VALUE).getInstant())
                .isNull();
        assertThat(NdArray.scalar(DataType.timedelta("ms", 10), -150).getDuration())
                .isEqualTo(Duration.ofMillis(-1500));
    }

    @Test
    void textLosesOnlyItsPadding() {
        assertThat(NdArray.scalar(DataType.fixedString(4), "😀\0a").getString()).isEqualTo("😀\0a");
        assertThat(NdArray.scalar(DataType.fixedBytes(4), new byte[] {0, 1}).getBytes())
                .containsExactly(0, 1);
        assertThat(NdArray.scalar(DataType.raw(3), new byte[] {1, 0, 0}).getBytes())
                .containsExactly(1, 0, 0);
        assertThat(NdArray.of(new String[] {"a", "", "é", "d"}, 2, 2)
                        .transpose(1, 0)
                        .toStringArray())
                .containsExactly("a", "é", "", "d");
    }

    @Test
    void aRecordsFieldsAreViews() {
        DataType type = DataType.struct(List.of(
                new DataType.Field("id", DataType.UINT8), new DataType.Field("at", DataType.FLOAT32, List.of(2L))));
        NdArray records = NdArray.allocate(type, 2);
        records.set(Map.of("id", 200, "at", List.of(1, 2)), 1);
        records.field("at").set(7, 0, 1);
        assertThat(records.field("id").toIntArray()).containsExactly(0, 200);
        assertThat(records.field("at").toFloatArray()).containsExactly(0, 7, 1, 2);
        assertThat(records.get(1)).isEqualTo(Map.of("id", 200L, "at", List.of(1f, 2f)));
    }

    @Test
    void aCopyBetweenOverlappingViewsSeesTheOldValues() {
        int[] values = {1, 2, 3, 4, 5, 6, 7, 8, 9};
        NdArray.of(values, 3, 3).copyFrom(NdArray.of(values, 3, 3).transpose(1, 0));
        assertThat(values).containsExactly(1, 4, 7, 2, 5, 8, 3, 6, 9);
        NdArray words = NdArray.of(new String[] {"a", "b", "c"});
        words.copyFrom(words.view(Selection.parse("::-1")));
        assertThat(words.toStringArray()).containsExactly("c", "b", "a");
    }

    @Test
    void closingALargeArrayEndsItsViews() {
        NdArray large = NdArray.allocate(DataType.INT64, 1 << 20);
        NdArray view = large.view(Selection.parse("-1"));
        assertThat(view.getLong()).isZero();
        large.close();
        assertThatThrownBy(view::getLong).isInstanceOf(IllegalStateException.class);
    }
}
