package io.zarrjet.cf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.format.json.Json;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PackingTest {
    private static List<String> missing(Packing numbers) {
        return numbers.missingValues().stream().map(Object::toString).toList();
    }

    @Test
    void unsignedTurnsTheTypeAndItsMarksEitherWay() {
        Packing signed =
                Packing.of(DataType.UINT8, Json.of("_Unsigned", "false", "_FillValue", 255L, "missing_value", -2L));
        assertThat(signed.type()).isEqualTo(DataType.INT8);
        assertThat(missing(signed)).containsExactly("-1", "-2");
        Packing unsigned = Packing.of(DataType.INT64, Json.of("_Unsigned", "true", "_FillValue", -1L));
        assertThat(unsigned.type()).isEqualTo(DataType.UINT64);
        assertThat(unsigned.missingValues()).containsExactly(new BigInteger("18446744073709551615"));
        assertThat(Packing.of(DataType.INT8, Json.of("_Unsigned", "false")).type())
                .isEqualTo(DataType.INT8);
    }

    @Test
    void inV2TheFillValueOfNamedAxesHidesTheAttribute() {
        var plain = Json.of("_FillValue", 1L, "missing_value", List.of(2L, 3L));
        var named = Json.with(plain, "_ARRAY_DIMENSIONS", List.of("x"));
        assertThat(missing(Packing.ofZarrV2(DataType.INT16, named, 9))).containsExactly("9", "2", "3");
        assertThat(missing(Packing.ofZarrV2(DataType.INT16, named, null))).containsExactly("1", "2", "3");
        assertThat(missing(Packing.ofZarrV2(DataType.INT16, plain, 9))).containsExactly("1", "2", "3");
    }

    @Test
    void aMarkThatIsNoNumberIsNamed() {
        assertThatThrownBy(() -> Packing.of(DataType.INT16, Json.of("missing_value", "none")))
                .isInstanceOf(InvalidMetadataException.class)
                .hasMessageContaining("missing_value");
    }

    private static double[] read(ArraySource source) {
        NdArray out = NdArray.allocate(source.dataType(), source.shape());
        source.readInto(Region.ofShape(source.shape()), out);
        return out.toDoubleArray();
    }

    @Test
    void everyShortIsUnpackedInPlaceAndPackedAgain() {
        short[] all = new short[65_536];
        double[] physical = new double[all.length];
        for (int i = 0; i < all.length; i++) {
            all[i] = (short) i;
            physical[i] = i == 65_535 ? Double.NaN : i * -0.01 + 270;
        }
        Packing packing = Packing.of(
                DataType.INT16,
                Json.of("_Unsigned", "true", "_FillValue", -1L, "scale_factor", -0.01, "add_offset", 270L));
        ArraySource decoded = packing.decode(NdArray.of(all));
        assertThat(Arrays.mismatch(read(decoded), physical)).isEqualTo(-1);
        assertThat(Arrays.mismatch(
                        read(packing.encode(decoded)), NdArray.of(all).toDoubleArray()))
                .isEqualTo(-1);
    }

    @Test
    void marksAreComparedInTheArraysOwnType() {
        Packing wide = Packing.of(DataType.INT64, Json.of("_FillValue", Long.MAX_VALUE));
        assertThat(read(wide.decode(NdArray.of(new long[] {Long.MAX_VALUE - 1, Long.MAX_VALUE}))))
                .containsExactly(0x1p63, Double.NaN);
        Packing single = Packing.of(DataType.FLOAT32, Json.of("missing_value", 1e20, "_FillValue", "AAAAAAAA+H8="));
        assertThat(read(single.decode(NdArray.of(new float[] {1e20f, 2})))).containsExactly(Double.NaN, 2);
        assertThat(Packing.of(DataType.INT8, Json.of("_FillValue", 300L, "missing_value", 0.5))
                        .isIdentity())
                .isTrue();
    }

    @Test
    void whatAPackingCannotHoldIsRefused() {
        Packing packing = Packing.of(DataType.INT8, Json.of("_FillValue", 0L, "scale_factor", 0.5));
        for (double value : new double[] {64, -64.5, 0.1, Double.POSITIVE_INFINITY}) {
            assertThatThrownBy(() -> read(packing.encode(NdArray.of(new double[] {value}))))
                    .hasMessageContaining("cannot hold " + value);
        }
        for (double value : new double[] {0.5, Double.NaN}) {
            assertThatThrownBy(
                            () -> read(Packing.of(DataType.INT8, Json.of()).encode(NdArray.of(new double[] {value}))))
                    .hasMessageContaining("cannot hold " + value);
        }
    }

    @Test
    void bothZerosAreRefusedWhereOneIsAMark() {
        for (double mark : new double[] {0.0, -0.0}) {
            Packing packing = Packing.of(DataType.FLOAT32, Json.of("_FillValue", mark));
            for (double value : new double[] {0.0, -0.0}) {
                assertThatThrownBy(() -> read(packing.encode(NdArray.of(new double[] {value}))))
                        .hasMessageContaining("would read as missing");
            }
        }
    }
}
