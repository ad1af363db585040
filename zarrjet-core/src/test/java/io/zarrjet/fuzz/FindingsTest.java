package io.zarrjet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The smallest forms of the inputs on which the core's fuzz targets have failed.
class FindingsTest {
    private static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    }

    @Test
    void aReferenceThatFailsInAListingNamesItsFile() {
        byte[] references = json("{'templates':{'u':'a'},'refs':{'.zgroup':{'zarr_format':2},'x/y':['{{v}}']}}");
        assertThat(ReferencesFuzzer.read(references).refusals())
                .singleElement()
                .asString()
                .contains("refs.json", "v is not defined");
    }

    /// The root ends with its one page: two indices, a digest and bounds. The first cell of page 2^62 wraps to 0.
    @ParameterizedTest
    @ValueSource(longs = {-1, 1L << 62, Long.MAX_VALUE})
    void anIndexWithAPageOutsideAnyGridIsPassedOver(long page) {
        byte[] root = ChunkIndexFuzzer.seedOf("root", ChunkIndexFuzzer.UNLISTED);
        ByteBuffer.wrap(root).order(ByteOrder.LITTLE_ENDIAN).putLong(root.length - 48, page);
        List<String> warnings = new ArrayList<>();
        ChunkIndexFuzzer.use(root, warnings::add);
        assertThat(warnings).singleElement().asString().contains("root", "malformed");
    }
}
