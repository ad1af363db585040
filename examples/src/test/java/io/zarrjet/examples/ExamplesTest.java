package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    @TempDir
    Path folder;

    private String place(String name) {
        return folder.resolve(name).toString();
    }

    private String volume() {
        short[] values = new short[4 * 300 * 520];
        for (int i = 0; i < values.length; i++) {
            values[i] = (short) (i + 1);
        }
        Zarr.newArray(DataType.UINT16, 4, 300, 520)
                .chunks(4, 128, 128)
                .create(place("volume.zarr"))
                .write(NdArray.of(values, 4, 300, 520));
        return place("volume.zarr");
    }

    @Test
    void aTileAtTheEdgeIsPaddedWithBlackAndTheNextPlaneReadsNothing() {
        short[] pixels = new short[256 * 256];
        try (TileReader tiles = new TileReader(volume())) {
            tiles.read(0, 0, 0, pixels);
            tiles.read(1, 1, 2, pixels);
            long reads = tiles.storeReads();
            tiles.read(2, 1, 2, pixels);
            assertThat(tiles.storeReads()).isEqualTo(reads).isEqualTo(5);
        }
        short[] expected = new short[256 * 256];
        for (int y = 0; y < 44; y++) {
            for (int x = 0; x < 8; x++) {
                expected[y * 256 + x] = (short) ((2 * 300 + 256 + y) * 520 + 512 + x + 1);
            }
        }
        assertThat(pixels).isEqualTo(expected);
    }

    @Test
    void aTileIsSavedAsAnImage() throws IOException {
        TileReader.main(new String[] {volume(), "0", "0", "1", place("tile.pgm")});
        assertThat(Files.readAllBytes(folder.resolve("tile.pgm")))
                .hasSize(17 + 2 * 256 * 256)
                .startsWith("P5 256 256 65535\n\1\1\1\2".getBytes(StandardCharsets.US_ASCII));
    }

    @Test
    void aRecordingHoldsEveryFrameAndItsTime() {
        CameraStream.main(new String[] {place("camera.zarr"), "70"});
        ZarrGroup recording = Zarr.openGroup(place("camera.zarr"));
        assertThat(recording.attributes()).containsEntry("exposures", 70L);
        assertThat(recording.array("frames").shape()).containsExactly(70, 120, 160);
        assertThat(recording.array("frames").read(":, 2, 5").toIntArray())
                .isEqualTo(IntStream.range(325, 395).toArray());
        NdArray times = recording.array("times").read();
        assertThat(Duration.between(times.getInstant(0), times.getInstant(69))).hasMillis(69 * 40);
    }

    @Test
    void monthlyMeansComeFromTheNearestCellAndSkipGaps() {
        try (ZarrGroup climate = ClimateSeries.create(place("climate.zarr"))) {
            NdArray maps = NdArray.allocate(DataType.FLOAT32, 4, 36, 72);
            maps.view(":, 29, 38").copyFrom(NdArray.of(new float[] {270, 274, Float.NaN, 280}));
            ClimateSeries.append(climate, LocalDate.of(2024, 1, 30), maps);
        }
        assertThat(ClimateSeries.monthlyMeans(Zarr.openGroup(place("climate.zarr")), 59.9, 10.7))
                .isEqualTo(Map.of(YearMonth.of(2024, 1), 272.0, YearMonth.of(2024, 2), 280.0));
    }

    @Test
    void aSimulatedYearHasItsNorthernSummerInJuly() {
        ClimateSeries.main(new String[] {place("year.zarr"), "59.9", "10.7"});
        ZarrGroup climate = Zarr.openGroup(place("year.zarr"));
        assertThat(climate.array("temperature").shape()).containsExactly(366, 36, 72);
        Map<YearMonth, Double> means = ClimateSeries.monthlyMeans(climate, 59.9, 10.7);
        assertThat(means).hasSize(12).containsEntry(YearMonth.of(2024, 7), Collections.max(means.values()));
    }

    @Test
    void anArrayWithOurOwnCodecOpensLikeAnyOtherAndItsDamageIsNamed() throws IOException {
        RunLengthCodec.main(new String[] {place("labels.zarr")});
        ZarrArray labels = Zarr.openArray(place("labels.zarr"));
        assertThat(labels.codecs().getLast().name()).isEqualTo(RunLengthCodec.NAME);
        long[] expected = new long[600 * 500];
        Arrays.setAll(expected, i -> label(i / 500, i % 500));
        assertThat(labels.read().toLongArray()).isEqualTo(expected);

        Path chunk = folder.resolve("labels.zarr/c/0/0");
        assertThat(Files.size(chunk)).isLessThan(256 * 256 * 4 / 50);
        Files.write(chunk, new byte[] {1, 2, 3});
        assertThatThrownBy(labels::read)
                .isInstanceOf(CorruptDataException.class)
                .hasMessageContainingAll(chunk.toString(), "cut short");
    }

    private static long label(int y, int x) {
        if (y >= 350 && x >= 200 && x < 480) {
            return 4_000_000_000L;
        }
        return y >= 100 && y < 400 && x >= 50 && x < 300 ? 17 : 0;
    }
}
