package io.zarrjet.openpmd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.zarrjet.ZarrArray;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Compares with openPMD-viewer, on series that openPMD-api writes.
@Tag("peers")
class ViewerComparisonTest {
    private static final String SAMPLES = System.getenv("ZARRJET_OPENPMD_SAMPLES");

    @TempDir
    static Path folder;

    private static List<String[]> cases;
    private static DoubleBuffer expected;

    @BeforeAll
    static void write() throws Exception {
        Peer.run("viewer_cases.py", folder, SAMPLES == null ? new String[0] : new String[] {SAMPLES});
        cases = Files.readAllLines(folder.resolve("cases.tsv")).stream()
                .map(line -> line.split("\t"))
                .toList();
        expected = ByteBuffer.wrap(Files.readAllBytes(folder.resolve("expected.bin")))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asDoubleBuffer();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "h5",
                "h5/data_%T.h5",
                "groups.h5",
                "json",
                "json/data_%T.json",
                "groups.json",
                "bp4",
                "bp4/data_%T.bp4",
                "groups.bp4",
                "steps.bp4",
                "bp5",
                "bp5/data_%T.bp5",
                "groups.bp5",
                "steps.bp5"
            })
    void valuesEqualTheViewers(String location) {
        compare(location, folder.resolve(location));
    }

    @ParameterizedTest
    @ValueSource(strings = {"example-femm-3d.h5", "example-femm-thetaMode.h5"})
    void valuesEqualTheViewersOnRealFiles(String name) {
        assumeTrue(SAMPLES != null, "ZARRJET_OPENPMD_SAMPLES names no folder of openPMD's example files");
        compare(Path.of(SAMPLES, name).toString(), Path.of(SAMPLES, name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"h5", "groups.json", "bp4", "groups.bp4", "steps.bp4", "groups.bp5", "steps.bp5"})
    void openingListingAndShapesReadNoArrayData(String location) {
        try (Series series = open(location)) {
            assertThat(series.nearest(1).number()).isEqualTo(100);
            assertThat(series.iteration(5).meshNames()).contains("early");
            Iteration last = series.iteration(100);
            assertThat(last.meshNames()).doesNotContain("early");
            assertThat(last.field("E/y").slice("y", 0).shape()).containsExactly(6, 9);
            assertThat(last.field("B/x").volume().shape()).containsExactly(12, 12, 8);
            assertThat(last.field("E/y").dataType()).isEqualTo(DataType.FLOAT32);
            assertThat(last.species("ions").size()).isEqualTo(300);
            assertThat(last.species("ions").quantities())
                    .containsExactly("charge", "id", "mass", "ux", "uy", "uz", "w", "x", "y", "z");
            assertThat(series.counts()).isEqualTo(new ReadCounts(0, 0));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"bp4", "groups.bp4", "steps.bp4", "bp5", "groups.bp5", "steps.bp5"})
    void aSliceReadsOnlyTheBlocksThatItMeetsEachOnce(String location) {
        try (Series series = open(location)) {
            Field sparse = series.iteration(100).field("sparse");
            sparse.slice("x", 0).read();
            assertThat(series.counts()).isEqualTo(new ReadCounts(1, 2 * 4 * 8));
            assertThat(sparse.slice("y", 0.2).read().toDoubleArray()).containsOnly(Double.NaN);
            assertThat(series.counts().blocks()).isEqualTo(1);
            sparse.read();
            assertThat(series.counts().blocks()).isEqualTo(1 + 3);
            series.iteration(100).field("guarded").read();
            assertThat(series.counts().blocks()).isEqualTo(1 + 3 + 2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"large.h5", "large.bp4", "large.bp5", "large.zip.bp5"})
    void aFilterReadsEachByteOnceAndSkipsBlocksWithoutAMatch(String location) {
        try (Series series = open(location)) {
            Particles few = series.iteration(0).species("beam").read(List.of("w", "x"), Range.between("x", 9.5, 12.5));
            assertThat(few.column("x").toDoubleArray()).containsExactly(10, 11, 12);
            assertThat(few.column("w").toDoubleArray()).containsExactly(-10, -11, -12);
            assertThat(series.counts().bytes()).isEqualTo(8L * (200_000 + (location.endsWith("h5") ? 32_768 : 50_000)));
        }
    }

    @ParameterizedTest
    @CsvSource({"bp4, data.0", "bp4, md.0", "bp4, md.idx", "bp5, data.0", "bp5, md.0", "bp5, md.idx", "bp5, mmd.0"})
    void aTruncatedBpFileIsNamed(String format, String part, @TempDir Path copy) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("large." + format))) {
            for (Path file : files.toList()) {
                byte[] bytes = Files.readAllBytes(file);
                Files.write(
                        copy.resolve(file.getFileName()),
                        file.endsWith(part) ? Arrays.copyOf(bytes, bytes.length * 3 / 4 - 3) : bytes);
            }
        }
        assertThatThrownBy(() -> {
                    try (Series series = Series.open(copy.toString())) {
                        series.iteration(0).species("beam").read(List.of("x", "w"));
                    }
                })
                .isInstanceOf(CorruptDataException.class)
                .hasMessageContainingAll(copy.toString(), "truncated");
    }

    @Test
    void aConvertedSeriesEqualsTheViewersAndLeavesUnwrittenChunksAbsent() throws IOException {
        Path target = folder.resolve("converted.zarr");
        ZarrArray sparse = ConversionTest.copy(
                        folder.resolve("bp5"), target, CopyOptions.defaults().withChunks("x=3,y=4"))
                .array("data/5/meshes/sparse");
        assertThat(sparse.fillValue().getDouble()).isNaN();
        assertThat(target.resolve("data/5/meshes/sparse/c/0/0/0")).exists();
        assertThat(target.resolve("data/5/meshes/sparse/c/0/1/0")).doesNotExist();
        compare("bp5", target);
    }

    private static Series open(String location) {
        return Series.open(folder.resolve(location).toString());
    }

    private static void compare(String key, Path location) {
        List<String[]> own = cases.stream().filter(line -> line[0].equals(key)).toList();
        assertThat(own).hasSizeGreaterThan(80);
        try (Series series = Series.open(location.toString())) {
            for (String[] line : own) {
                NdArray found = answer(series, Long.parseLong(line[1]), line[2].split(" "));
                double[] wanted = new double[Integer.parseInt(line[5])];
                expected.get(Integer.parseInt(line[4]), wanted);
                String name = String.join(" ", line);
                assertThat(Arrays.toString(found.shape())).as(name).isEqualTo(line[3]);
                // Particle columns differ in scale, so there each value is its own measure.
                boolean each = line[2].startsWith("particles");
                double scale = each
                        ? 0
                        : Arrays.stream(wanted)
                                .filter(Double::isFinite)
                                .map(Math::abs)
                                .max()
                                .orElse(0);
                double tolerance = found.dataType().equals(DataType.FLOAT32) ? 2e-7 : 1e-13;
                double[] values = found.toDoubleArray();
                for (int i = 0; i < wanted.length; i++) {
                    if (!(Math.abs(values[i] - wanted[i]) <= tolerance * Math.max(scale, Math.abs(wanted[i])))) {
                        assertThat((Double) values[i])
                                .as("%s, element %d", name, i)
                                .isEqualTo((Double) wanted[i]);
                    }
                }
            }
        }
    }

    private static NdArray answer(Series series, long number, String[] words) {
        return switch (words[0]) {
            case "iterations" -> NdArray.of(series.iterations());
            case "times" -> NdArray.of(series.times());
            case "time" ->
                NdArray.scalar(
                        DataType.FLOAT64,
                        series.iteration(number).mesh(words[1]).time());
            case "field" -> field(series.iteration(number), words, 1).read();
            case "axis" ->
                NdArray.of(field(series.iteration(number), words, 2).axes().stream()
                        .filter(axis -> axis.name().equals(words[1]))
                        .findFirst()
                        .orElseThrow()
                        .coordinates());
            default -> {
                List<String> names = List.of(words[2].split(","));
                Range[] ranges = Arrays.stream(words).skip(3).map(Range::parse).toArray(Range[]::new);
                Particles particles = series.iteration(number).species(words[1]).read(names, ranges);
                double[] table = names.stream()
                        .flatMapToDouble(
                                name -> Arrays.stream(particles.column(name).toDoubleArray()))
                        .toArray();
                yield NdArray.of(table, names.size(), particles.size());
            }
        };
    }

    private static Field field(Iteration iteration, String[] words, int first) {
        Field field = iteration.field(words[first]);
        for (int i = first + 1; i < words.length; i++) {
            String[] pair = words[i].split("=");
            field = switch (pair[0]) {
                case "m" -> pair[1].equals("all") ? field : field.mode(Integer.parseInt(pair[1]));
                case "theta" ->
                    field.modes() == 0
                            ? field
                            : pair[1].equals("None") ? field.volume() : field.theta(Double.parseDouble(pair[1]));
                default -> field.slice(pair[0], Double.parseDouble(pair[1]));
            };
        }
        return field;
    }
}
