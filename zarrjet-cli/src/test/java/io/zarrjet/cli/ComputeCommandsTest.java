package io.zarrjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.NdArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ComputeCommandsTest {
    @TempDir
    Path folder;

    private Path group;
    private Path plain;

    @BeforeEach
    void storeArrays() {
        group = folder.resolve("g");
        Zarr.createGroup(group).close();
        Run.store(
                group.resolve("t"),
                NdArray.of(new int[] {0, 1, 70}),
                builder -> builder.dimensionNames("t").attributes(Map.of("units", "days since 2020-01-01")));
        Run.store(
                group.resolve("a"),
                NdArray.of(new short[] {2, 4, 6, -1, 8, 10}, 3, 2),
                builder -> builder.chunks(1, 2)
                        .dimensionNames("t", "x")
                        .attributes(Map.of("scale_factor", 0.5, "_FillValue", -1)));
        Run.store(group.resolve("words"), NdArray.of(new String[] {"a"}));
        plain = Run.store(
                folder.resolve("plain"),
                NdArray.of(new float[] {1, 3, Float.NaN, 2}, 2, 2),
                builder -> builder.chunks(1, 2).dimensionNames("y", "x"));
    }

    @Test
    void statisticsComeAsTextAndAsJson() {
        assertThat(Run.ok("stats", plain, "--slice", "0", "--bins", 2, "--quantiles", "1"))
                .isEqualTo("""
                count    2
                missing  0
                min      1.0
                max      3.0
                sum      4.0
                mean     2.0
                std      1.0

                quantile  value  error at most
                1.0       3.0    0.0

                bin  from  to   count
                0    1.0   2.0  1
                1    2.0   3.0  1
                """);
        assertThat(Run.ok("stats", plain, "--slice", "1, 0", "--json")).isEqualTo("""
                {"count": 0, "missing": 1, "min": null, "max": null, "sum": 0.0, "mean": null, "std": null}
                """);
        assertThat(Run.of("stats", group.resolve("a")).err()).contains("warning", "add --decode");
    }

    @Test
    void aGroupGetsARowForEachNumericArrayAlsoIfOneIsDamaged() throws IOException {
        assertThat(Run.ok("stats", group, "--decode").lines())
                .hasSize(3)
                .anyMatch(line -> line.matches("a +5 +1 +1.0 +5.0 +15.0 +3.0 +1.414.*"))
                .anyMatch(line -> line.matches("t +3 +0 +2020-01-01T00:00:00 +2020-03-11T00:00:00 +- .*"));
        assertThat(Run.ok("stats", group, "--decode", "--sel", "t=2020-03")).containsPattern("a +2 +0 +4.0 +5.0 ");
        Files.writeString(group.resolve("a/c/1/0"), "damaged");
        Run run = Run.of("stats", group, "--json");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("\"a\": {\"error\": ", "\"sum\": 71");
        assertThat(run.err()).contains("a/c/1/0");
    }

    @Test
    void aResultKeepsItsNamesAndCoordinates() throws IOException {
        assertThat(Run.ok("reduce", plain, "--op", "mean", "--over", "y")).isEqualTo("1.0 2.5\n");
        Run.ok("reduce", plain, "--op", "count", "--over", "-1", "-o", folder.resolve("count"));
        try (ZarrArray counts = Zarr.openArray(folder.resolve("count"))) {
            assertThat(counts.dimensionNames()).containsExactly("y");
            assertThat(counts.read().toLongArray()).containsExactly(2, 1);
        }
        Path table = folder.resolve("months.csv");
        Run.ok("reduce", group.resolve("a"), "--decode", "--op", "sum", "--over", "x", "--every", "month", "-o", table);
        assertThat(Files.readString(table)).isEqualTo("""
                t,a
                2020-01-01T00:00:00,6.0
                2020-02-01T00:00:00,NaN
                2020-03-01T00:00:00,9.0
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.npy", "out.csv", "out.zarr", "out.zip"})
    void aDamagedChunkLeavesNoResult(String name) throws IOException {
        Files.writeString(group.resolve("a/c/2/0"), "damaged");
        Run run = Run.of("reduce", group.resolve("a"), "--op", "max", "--over", "x", "-o", folder.resolve(name));
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("a/c/2/0");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("g", "plain");
    }

    @Test
    void neitherTheSourceNorAnOlderResultIsOverwrittenByMistake() {
        String before = Run.ok("digest", plain, group.resolve("a"));
        assertThat(Run.of("reduce", plain, "--op", "max", "-o", plain, "--overwrite")
                        .status())
                .isNotZero();
        assertThat(Run.of("reduce", group.resolve("a"), "--op", "max", "-o", group, "--overwrite")
                        .status())
                .isNotZero();
        assertThat(Run.of("reduce", plain, "--op", "max", "-o", group).status()).isEqualTo(1);
        assertThat(Run.ok("digest", plain, group.resolve("a"))).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reduce plain --op max --over z                     | has no axis "z"; its axes are y (0), x (1)
            reduce plain --op max --over 2                     | has no axis 2; its axes are y (0), x (1)
            reduce plain --op max --over x,1                   | is given twice
            reduce plain --over x                              | --op
            reduce plain --op mean --by month                  | has no axis of dates
            reduce plain --op mean --weights coslat            | has no axis of latitudes
            reduce plain --op mean -o x.nc                     | the formats are text, json, csv, npy, zarr
            reduce g/a --op mean --by day --every day          | not both
            reduce g/words --op sum                            | such as float32 or int16
            stats g/words                                      | such as float32 or int16
            stats plain --quantiles 50                         | as in 0.01,0.5
            stats plain --bins 9999999                         | up to 1048576 bins
            """)
    void misuseSaysWhatWouldWork(String line, String message) {
        Object[] words =
                Arrays.stream(line.split(" ", -1)).map(Object.class::cast).toArray();
        words[1] = folder.resolve(words[1].toString());
        Run run = Run.of(words);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }
}
