package io.zarrjet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.codec.CodecSpec;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Store;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodecMistakesTest {
    private static final CodecSpec BYTES = CodecSpec.of("bytes").with("endian", "little");
    private static final CodecSpec QUANTIZE = CodecSpec.of("quantize").with("digits", 2);

    private static ArrayBuilder floats(int zarrFormat) {
        return Zarr.newArray(DataType.FLOAT32, 2).zarrFormat(zarrFormat);
    }

    private static void assertRefused(ArrayBuilder builder, String... words) {
        assertThatThrownBy(builder::metadata)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(words);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aMisspeltSettingOrTooHighALevelIsRefused(int zarrFormat) {
        CodecSpec misspelt = CodecSpec.of("zstd").with("levle", 9);
        assertRefused(floats(zarrFormat).compressor(Compressor.of(misspelt)), "levle", "level, checksum");
        assertRefused(floats(zarrFormat).codecs(List.of(BYTES, misspelt)), "levle");
        assertRefused(floats(zarrFormat).filters(QUANTIZE.with("astyp", "<f2")), "astyp");
        assertRefused(floats(zarrFormat).compressor(Compressor.zstd(23)), "zstd", "22");
        assertRefused(floats(zarrFormat).compressor(Compressor.gzip(10)), "gzip", "9");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aFilterThatWouldDestroyTheElementsIsRefused(int zarrFormat) {
        assertRefused(floats(zarrFormat).filters(QUANTIZE.with("dtype", "<f8")), "quantize", "float32");
        assertRefused(floats(zarrFormat).codecs(List.of(QUANTIZE.with("dtype", "<f8"), BYTES)), "quantize");
        CodecSpec narrow = CodecSpec.of("astype").with("encode_dtype", "<f2");
        assertRefused(floats(zarrFormat).filters(narrow, QUANTIZE.with("dtype", "<f4")), "float16");
        assertRefused(
                Zarr.newArray(DataType.UINT8, 8).zarrFormat(zarrFormat).filters(CodecSpec.of("packbits")), "uint8");
    }

    @Test
    void inV2AFilterMustHaveTheStoredByteOrder() {
        ArrayBuilder big = floats(2).byteOrder(ByteOrder.BIG_ENDIAN);
        assertRefused(big.filters(QUANTIZE.with("dtype", "<f4")), "big-endian float32");
        ZarrArray array = big.filters(QUANTIZE, CodecSpec.of("delta").with("dtype", "<u2"))
                .create(Store.memory());
        array.write(NdArray.of(new float[] {1.5f, 2.25f}));
        assertThat(array.read().toFloatArray()).containsExactly(1.5f, 2.25f);
    }

    @Test
    void scaleOffsetIsRefusedInV2() {
        assertThatThrownBy(floats(2).filters(CodecSpec.of("scale_offset"))::metadata)
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("v2", "scale_offset");
    }

    @Test
    void whatIsInheritedIsKeptButForALevelThatReadersRefuse() {
        Store store = new WatchedStore().with(".zarray", """
                {'zarr_format':2,'shape':[2],'chunks':[2],'dtype':'<f4','fill_value':0,
                 'filters':[{'id':'quantize','digits':2,'dtype':'<f8'}],'compressor':{'id':'zstd','level':99}}""");
        assertThat(Zarr.newArrayLike(Zarr.openArray(store))
                        .create(Store.memory())
                        .codecs())
                .endsWith(
                        QUANTIZE.with("digits", 2L).with("dtype", "<f8"),
                        CodecSpec.of("zstd").with("level", 22L));
    }
}
