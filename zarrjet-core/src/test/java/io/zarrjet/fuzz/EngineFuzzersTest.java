package io.zarrjet.fuzz;

import static org.assertj.core.api.Assertions.assertThatCode;
/// Runs the fuzz targets on seeded mutations of valid inputs.

import io.zarrjet.ZarrArray;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Snapshot;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class EngineFuzzersTest {
    private final Random random = new Random(1);

    @Test
    void damagedShardsGiveOnlyTypedErrors() {
        for (int layout : new int[] {0, 1, 2, 3, 4, 5, 0x12}) {
            ZarrArray array = ShardIndexFuzzer.array(layout);
            array.write(NdArray.of(new short[] {1, 2, 0, 0, 3, 4, 5, 6}));
            mutate(layout, array, ShardIndexFuzzer::fuzzerTestOneInput);
        }
    }

    @Test
    void damagedStringsGiveOnlyTypedErrors() {
        ZarrArray array = VariableLengthFuzzer.array(2);
        array.write(NdArray.of(new String[] {"one", "", "três"}));
        mutate(2, array, VariableLengthFuzzer::fuzzerTestOneInput);
    }

    @Test
    void anyTextIsASelectionOrRefused() {
        String[] words = {
            ":",
            ":",
            ",",
            ",",
            "1",
            "-2",
            "4",
            "...",
            "[1,0,1]",
            "[",
            "]",
            "-",
            " ",
            "9223372036854775807",
            "-9223372036854775808",
            "-9223372036854775807"
        };
        for (int i = 0; i < 5000; i++) {
            String text = random.ints(random.nextInt(8), 0, words.length)
                    .mapToObj(word -> words[word])
                    .collect(Collectors.joining());
            assertThatCode(() -> SelectionFuzzer.fuzzerTestOneInput(text.getBytes(StandardCharsets.UTF_8)))
                    .as(text)
                    .doesNotThrowAnyException();
        }
    }

    private void mutate(int layout, ZarrArray array, Consumer<byte[]> target) {
        try (Snapshot stored = array.shards().readBytes(0)) {
            byte[] valid = ByteBuffer.allocate(1 + (int) stored.size())
                    .put((byte) layout)
                    .put(stored.toByteArray())
                    .array();
            for (int i = 0; i < 100; i++) {
                byte[] input = Arrays.copyOf(valid, i % 8 == 0 ? 2 + random.nextInt(valid.length + 8) : valid.length);
                input[1 + random.nextInt(input.length - 1)] =
                        (byte) (random.nextBoolean() ? random.nextInt(-1, 8) : random.nextInt());
                assertThatCode(() -> target.accept(input))
                        .as(HexFormat.of().formatHex(input))
                        .doesNotThrowAnyException();
            }
        }
    }
}
