package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.WritableDataset;
import io.zarrjet.ZarrOptions;
import io.zarrjet.dataset.Variable;
import io.zarrjet.image.OmeImage;
import io.zarrjet.io.ZarrException;
import io.zarrjet.kerchunk.Kerchunk;
import io.zarrjet.nd.NdArray;
import io.zarrjet.ome.metadata.ImageAxis;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The examples that start from other formats.
class WholeJobsTest {
    private static final short MISSING = -32767;

    @TempDir
    Path folder;

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(printed, true, StandardCharsets.UTF_8);

    private List<String> lines() {
        return printed.toString(StandardCharsets.UTF_8).lines().toList();
    }

    /// The last point of the second row is always missing.
    private static double kelvins(YearMonth month, int day, int row, int column) {
        return row == 1 && column == 2
                ? Double.NaN
                : 260 + 10 * (month.getYear() - 2020) + 3 * month.getMonthValue() + day / 4.0 - 20 * row + column;
    }

    /// A month on two latitudes and three longitudes, whose days count from its first.
    private String write(YearMonth month, double offset) {
        short[][][] packed = new short[month.lengthOfMonth()][2][3];
        for (int day = 0; day < packed.length; day++) {
            for (int point = 0; point < 6; point++) {
                double value = kelvins(month, day, point / 3, point % 3);
                packed[day][point / 3][point % 3] = Double.isNaN(value) ? MISSING : (short) (4 * (value - offset));
            }
        }
        Path path = folder.resolve(month + ".nc");
        try (WritableHdfFile file = HdfFile.write(path)) {
            add(file, "time", IntStream.range(0, packed.length).toArray(), "days since " + month.atDay(1), "time");
            add(file, "lat", new double[] {0, 60}, "degrees_north", "lat");
            add(file, "lon", new double[] {0, 120, 240}, "degrees_east", "lon");
            WritableDataset t2m = add(file, "t2m", packed, "K", "time", "lat", "lon");
            t2m.putAttribute("scale_factor", 0.25);
            t2m.putAttribute("add_offset", offset);
            t2m.putAttribute("_FillValue", MISSING);
        }
        return path.toString();
    }

    private static WritableDataset add(WritableHdfFile file, String name, Object values, String units, String... axes) {
        WritableDataset dataset = file.putDataset(name, values);
        dataset.putAttribute("DIMENSION_LABELS", axes);
        dataset.putAttribute("units", units);
        return dataset;
    }

    @Test
    void filesOfDifferingPackingBecomeTheMeanOfEachMonthOverAllItsDays() {
        List<YearMonth> months = IntStream.range(0, 14)
                .mapToObj(YearMonth.of(2020, 1)::plusMonths)
                .toList();
        months.forEach(month -> write(month, 250 + month.getMonthValue()));
        String result = folder.resolve("climatology.zarr").toString();

        Climatology.create(folder + "/*.nc", "t2m", result);
        Climatology.printAreaMeans(result, "t2m", out);

        double[] expected = new double[12 * 6];
        Arrays.setAll(
                expected,
                i -> months.stream()
                        .filter(month -> month.getMonthValue() == i / 6 + 1)
                        .flatMapToDouble(month -> IntStream.range(0, month.lengthOfMonth())
                                .mapToDouble(day -> kelvins(month, day, i % 6 / 3, i % 3)))
                        .average()
                        .orElseThrow());
        try (Variable maps = Variable.open(result + "/t2m")) {
            assertThat(maps.dimensionNames()).containsExactly("month", "lat", "lon");
            assertThat(maps.attributes()).containsEntry("units", "K").doesNotContainKey("scale_factor");
            assertThat(NdArray.read(maps.values()).toDoubleArray()).containsExactly(expected, within(1e-9));
        }
        // In March the equator has 272.75, 273.75 and 274.75, and 60 degrees, at half the weight, 252.75 and 253.75.
        assertThat(lines()).hasSize(12).contains("month  3  268.63");
    }

    @Test
    void aSearchOfAnArchiveNamesEachHitAndReadsOnlyTheFilesOfItsSelection() throws IOException {
        List<String> files = new ArrayList<>();
        for (int month = 7; month <= 9; month++) {
            files.add(write(YearMonth.of(2020, month), 270));
        }
        try (OutputStream json = Files.newOutputStream(folder.resolve("summer.json"))) {
            assertThat(Kerchunk.writeConcatenated(List.of(folder + "/*.nc"), "time", ZarrOptions.readOnly(), json))
                    .singleElement()
                    .asString()
                    .contains("moved to one epoch");
        }
        Files.delete(Path.of(files.getLast()));
        String t2m = folder + "/summer.json/t2m";

        assertThat(ArchiveSearch.search(t2m, "time=2020-07-30:2020-08-01,lat=30:90", "<265.5", out))
                .isEqualTo(2);
        assertThat(ArchiveSearch.search(t2m, "time=2020-07,lat=0", ">=290.25", out))
                .isEqualTo(2);

        assertThat(lines())
                .containsExactly(
                        "time=2020-08-01T00:00:00 lat=60.0 lon=0.0 264.0",
                        "time=2020-08-01T00:00:00 lat=60.0 lon=120.0 265.0",
                        "time=2020-07-30T00:00:00 lon=240.0 290.25",
                        "time=2020-07-31T00:00:00 lon=240.0 290.5");
        assertThatThrownBy(() -> ArchiveSearch.search(t2m, "time=2020-09", ">0", out))
                .isInstanceOf(ZarrException.class)
                .hasMessageContaining("2020-09.nc");
    }

    @Test
    void aStackBecomesAPyramidAndAProjectionWithItsPixelSize() throws IOException {
        int depth = 5;
        int height = 30;
        int width = 1100;
        byte[] pixels = new byte[depth * height * width];
        new Random(21).nextBytes(pixels);
        TiffSamples.write(folder.resolve("stack.tif"), pixels, height, width, "stack");
        int[] values =
                IntStream.range(0, pixels.length).map(i -> pixels[i] & 255).toArray();

        StackProjection.main(
                new String[] {folder + "/stack.tif", "2", "0.5", folder + "/all.zarr", folder + "/max.zarr"});

        try (OmeImage image = OmeImage.open(folder + "/all.zarr")) {
            assertThat(NdArray.read(image.level(0)).toIntArray()).isEqualTo(values);
            assertThat(image.metadata().levels().get(1).scale()).containsExactly(2.0, 1.0, 1.0);
            assertThat(NdArray.read(image.level(1), "0, 0, 1").getDouble())
                    .isEqualTo(Math.rint((values[2] + values[3] + values[width + 2] + values[width + 3]) / 4.0));
        }
        int[] brightest = new int[height * width];
        for (int i = 0; i < values.length; i++) {
            brightest[i % brightest.length] = Math.max(brightest[i % brightest.length], values[i]);
        }
        try (OmeImage image = OmeImage.open(folder + "/max.zarr")) {
            assertThat(NdArray.read(image.level(0)).toIntArray()).isEqualTo(brightest);
            assertThat(image.metadata().axes())
                    .containsExactly(ImageAxis.named("y", "micrometer"), ImageAxis.named("x", "micrometer"));
            assertThat(image.metadata().levels().get(1).scale()).containsExactly(1.0, 1.0);
        }
    }
}
