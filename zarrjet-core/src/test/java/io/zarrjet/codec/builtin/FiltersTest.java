package io.zarrjet.codec.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import org.junit.jupiter.api.Test;

class FiltersTest {
    private static byte[] encode(NdArray values, String name, Object... settings) {
        Codec codec = Codecs.create(Sample.spec(name, settings), values.dataType(), 3);
        return Sample.encode(codec, values.segment().toArray(Layouts.BYTE));
    }

    private static void assertRefused(NdArray values, String name, Object... settings) {
        assertThatThrownBy(() -> encode(values, name, settings))
                .isInstanceOf(ZarrException.class)
                .hasMessageContainingAll(name, "cannot encode", "element 1");
    }

    @Test
    void aValueThatDoesNotFitIsRefusedAndNeverWrapped() {
        for (double unfit : new double[] {25.6, -0.1, Double.NaN, Double.POSITIVE_INFINITY}) {
            assertRefused(
                    NdArray.of(new double[] {25.5, unfit}, 2),
                    "fixedscaleoffset",
                    "offset",
                    0,
                    "scale",
                    10,
                    "astype",
                    "u1");
        }
        assertRefused(NdArray.of(new int[] {127, 128}, 2), "astype", "encode_dtype", "i1");
        assertRefused(NdArray.of(new long[] {0, -1}, 2), "astype", "encode_dtype", "u8");
        assertRefused(NdArray.of(new double[] {1, 1e300}, 2), "astype", "encode_dtype", "f4");
        assertRefused(NdArray.of(new int[] {100, 300}, 2), "delta", "astype", "i1");
        assertRefused(NdArray.of(new float[] {Float.NaN, 1}, 2), "delta");
        assertRefused(NdArray.of(new short[] {1, 20_000}, 2), "scale_offset", "scale", 2);
    }

    @Test
    void deltaWrapsWhereTheSumWrapsBack() {
        assertThat(encode(NdArray.of(new byte[] {-128, 127, -128}, 3), "delta")).containsExactly(-128, -1, 1);
    }

    @Test
    void largeIntegersNeverPassThroughADouble() {
        long base = (1L << 62) + 1;
        NdArray values = NdArray.of(new long[] {base, base + 3}, 2);
        assertThat(encode(values, "fixedscaleoffset", "offset", base, "scale", 2, "astype", "u1"))
                .containsExactly(0, 6);
        assertThat(encode(values, "scale_offset", "offset", base)[8]).isEqualTo((byte) 3);
    }

    @Test
    void roundingKeepsNansAndTheLargestNumbers() {
        NdArray values = NdArray.of(new float[] {Float.NaN, Float.MAX_VALUE, Float.NEGATIVE_INFINITY}, 3);
        byte[] same = values.segment().toArray(Layouts.BYTE);
        assertThat(encode(values, "bitround", "keepbits", 0)).isEqualTo(same);
        assertThat(encode(values, "quantize", "digits", 2)).isEqualTo(same);
    }

    @Test
    void bitRoundFollowsTheStoredByteOrder() {
        Codec codec = Codecs.create(Sample.spec("bitround", "keepbits", 7), DataType.FLOAT32, 2, true);
        assertThat(Sample.encode(codec, new byte[] {0x3f, 0x01, 0x12, 0x34})).containsExactly(0x3f, 0x01, 0, 0);
    }

    @Test
    void deltaRefusesAnInfinityThatWouldComeBackAsNan() {
        assertRefused(NdArray.of(new double[] {Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY}), "delta");
        assertRefused(NdArray.of(new double[] {Double.NaN, Double.NEGATIVE_INFINITY}), "delta");
    }

    @Test
    void aCastBetweenUnitsOfTimeIsRefused() {
        CodecSpec cast = Sample.spec("astype", "decode_dtype", "<M8[ms]", "encode_dtype", "<M8[s]");
        DataType type = DataType.datetime("ms", 1);
        assertThatThrownBy(() -> Codecs.create(cast, type, 2)).isInstanceOf(UnsupportedFeatureException.class);
        assertThat(Codecs.create(cast.with("encode_dtype", "<i4"), type, 2).maxEncodedSize(8))
                .isEqualTo(4);
    }

    @Test
    void scaleOffsetRefusesARemainderAndUnknownSettings() {
        Codec codec = Codecs.create(Sample.spec("scale_offset", "scale", 2), DataType.INT8, 3);
        assertThatThrownBy(() -> Sample.decode(codec, new byte[] {3}, 1)).isInstanceOf(CorruptDataException.class);
        assertThatThrownBy(() -> Codecs.create(Sample.spec("scale_offset", "shift", 2), DataType.INT8, 3))
                .isInstanceOf(InvalidMetadataException.class)
                .hasMessageContaining("shift");
    }
}
