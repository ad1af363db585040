package io.zarrjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.nd.NdArray;
import io.zarrjet.testing.LoopbackServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Every command on the [SampleSources], on the disk (`~`) and over HTTP (`^`). In a line, `@` is the source, and `%`
/// is
/// a folder for results.
class EverySourceTest {
    /// Groups with named axes, coordinates and packed values.
    private static final List<String> DATASETS = List.of(
            "~v2.zarr",
            "~v3.zarr",
            "^v3.zarr",
            "~v3.zip",
            "~3.nc",
            "~4.nc",
            "^4.nc",
            "~refs.json",
            "^refs.parq",
            "~repo",
            "^repo|icechunk://branch.main");
    /// The others with an array `t`. HTTP cannot list the members of N5.
    private static final List<String> BARE_GROUPS = List.of(
            "~plain.h5",
            "~a.n5",
            "^diags/data_0.h5/data/0/meshes",
            "~diags/data_%T.h5/data/0/meshes",
            "~series.json/data/0/meshes");

    @TempDir
    static Path folder;

    private static LoopbackServer server;

    @TempDir
    Path results;

    /// So that one run shows all lines that go wrong.
    private final List<String> problems = new ArrayList<>();

    private String source;

    @BeforeAll
    static void unpack() throws IOException {
        SampleSources.unpack(folder);
        server = LoopbackServer.serving(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    static Stream<String> datasets() {
        return DATASETS.stream();
    }

    static Stream<String> groups() {
        return Stream.concat(DATASETS.stream(), BARE_GROUPS.stream());
    }

    static Stream<String> arrays() {
        return Stream.concat(
                groups().map(group -> group + "/t"),
                Stream.of("~t.npy", "^t.npy", "~stack.tif", "^stack.ome.tif", "^a.n5/t", "~planes", "~planes/z*.tif"));
    }

    private Object[] words(String line) {
        return Stream.of(line.split(" ", -1))
                .map(word -> word.startsWith("@") ? source + word.substring(1) : word)
                .map(word -> switch (word.charAt(0)) {
                    case '~' -> folder + "/" + word.substring(1);
                    case '^' -> server.url() + "/" + word.substring(1);
                    case '%' -> results + "/" + word.substring(1);
                    default -> word;
                })
                .toArray();
    }

    /// It may warn, of packed values for example.
    private String ok(String line, String... printed) {
        Run run = line.startsWith("serve ") ? Run.untilItPrints(words(line)) : Run.of(words(line));
        expect(
                run.status() == 0
                        && run.err().lines().allMatch(each -> each.startsWith("zarrjet: warning: "))
                        && Stream.of(printed).allMatch(run.out()::contains),
                line,
                run);
        return run.out();
    }

    private void fails(String line, int status, String message) {
        Run run = Run.of(words(line));
        expect(
                run.status() == status
                        && run.err().lines().count() == 1
                        && run.err().contains(message),
                line,
                run);
    }

    private void expect(boolean right, String line, Run run) {
        if (!right) {
            problems.add(line + " gave " + run.status() + ": " + run.out() + run.err());
        }
    }

    @AfterEach
    void nothingWentWrong() {

        assertThat(problems).as(source).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("arrays")
    void everyCommandReadsAnArray(String array) {
        source = array;
        ok("info @", "int16", "[4, 5, 6]");
        ok("info @ --json", "\"shape\": [4, 5, 6]");
        ok("attrs @", "{");
        ok("explain @ --slice 1", "Shape     [5, 6]");
        ok("cat @ --slice 1,2,::2 --max-memory 1M", "43 45 47\n");
        ok("view @ --slice 1 -o %plane.png --no-sync", "from 31.0 to 60.0");
        ok("view @ --figure", "└");
        ok("serve @ --port 0", "http://127.0.0.1:");
        ok("stats @ --slice 1: --json", "\"count\": 90, \"missing\": 0, \"min\": 31, \"max\": 120, \"sum\": 6795");
        ok("reduce @ --op max --over 1,2 --format json", "[30, 60, 90, 120]");
        ok("reduce @ --op max --over 0 -o %max.zarr --no-sync");
        ok("find @ --where >119", "3,4,5\t120\n");
        ok("digest @", ok("digest ~t.npy").substring(0, 64));
        ok("diff @ ~t.npy");
        ok("verify @", "of 1 array: 0 problems");
        ok("copy @ %copy.zarr --slice 1:3 --no-sync");
        ok("cat %copy.zarr --slice 0,0,:2", "31 32\n");
        fails("copy @ %copy.zarr --no-sync", 1, "--overwrite");
        ok("copy @ %copy.zarr --overwrite --max-memory 64M --no-sync");
        ok("diff %copy.zarr ~t.npy");
        ok("pyramid @ %image.zarr --levels 2 --axes zyx --no-sync");
        ok("diff %image.zarr/0 ~t.npy");
        Run.store(results.resolve("zeros.zarr"), NdArray.of(new short[120], 4, 5, 6));
        ok("put %zeros.zarr %copy.zarr --no-sync");
        ok("cat %copy.zarr --slice 0,0,:2", "0 0\n");
        ok("put @ %copy.zarr --no-sync");
        ok("diff %copy.zarr ~t.npy");
        ok("bench read @", "Decoded in");
        ok("bench read @ --read_all", "Decoded in");
        ok("bench write @ %written.zarr --no-sync");
        ok("diff %written.zarr ~t.npy");
    }

    @ParameterizedTest
    @MethodSource("groups")
    void everyCommandReadsAGroupOrSaysThatItNeedsAnArray(String group) {
        source = group;
        ok("info @", "t  int16 [4, 5, 6]");
        ok("attrs @", "{");
        ok("serve @ --port 0", "http://127.0.0.1:");
        ok("stats @ --vars t --json", "\"t\": {\"count\": 120");
        ok("digest @", ok("digest @/t"));
        ok("verify @", ": 0 problems");
        ok("copy @ %copy.zarr --no-sync");
        ok("diff @ %copy.zarr");
        for (String line : List.of(
                "cat @", "explain @", "view @ --figure", "find @ --where >0", "reduce @ --op max", "bench read @")) {
            fails(line, 1, "this is a group, not an array");
        }
        for (String line : List.of("info @/nil", "cat @/nil", "stats @/nil", "digest @/nil", "copy @/nil %no.zarr")) {
            fails(line, 1, "nil");
        }
    }

    @ParameterizedTest
    @MethodSource("datasets")
    void aSelectionMeansTheSameInEveryCommand(String dataset) {
        source = dataset;
        String part = " --sel y=10:30 --slice z=2:,x=[0,5] --decode";
        ok("cat @/t --format json" + part, "[[[133.5, 136.0],", "[154.5, 157.0]]]");
        ok("explain @/t" + part, "Shape     [2, 3, 2]");
        ok("stats @/t --json" + part, "\"count\": 12", "\"min\": 133.5, \"max\": 157.0");
        ok(
                "stats @ --vars t --json" + part,
                "\"t\": " + ok("stats @/t --json" + part).strip());
        ok("reduce @/t --op max --format json" + part, "157.0");
        ok("find @/t --where >156" + part, "1,2,1\tz=30.0,y=30.0,x=50.0\t157.0\n");
        ok("view @/t -o %plane.png --no-sync" + part, "from 148.5 to 157.0");
        ok("cat @/t -o %part.npy --no-sync" + part);
        ok("digest @/t" + part, ok("digest %part.npy").substring(0, 64));
        ok("diff @ ~4.nc --vars t" + part);
        ok("copy @ %part.zarr --vars t --no-sync" + part);
        ok("diff %part.zarr/t %part.npy");
        fails("info %part.zarr/u", 1, "/u");
        ok("pyramid @/t %image.zarr --levels 1 --sel y=10:30 --decode --no-sync");
        ok("cat %image.zarr/0 --slice 2,0,0", "133.5");
    }

    @ParameterizedTest
    @MethodSource("arrays")
    void whatChangesAZarrRefusesAnythingElseAndSaysWhy(String array) {
        source = array;
        if (!array.matches("~v[23]\\.(zarr|zip)/t")) {
            for (String line :
                    List.of("index @", "compact @", "attrs @ --set a=b", "put ~t.npy @", "bench update @ --count 1")) {
                fails(
                        line,
                        1,
                        array.matches(".(v[23]|repo|refs.parq).*")
                                ? "read-only"
                                : " cannot be changed; copy it to a Zarr first");
            }
        }

        ok("diff @ ~t.npy");
    }

    @ParameterizedTest
    @CsvSource({"v2.zarr, 2", "v3.zarr, 3", "v3.zip, 3"})
    void everyCommandChangesAZarr(String name, int format) {
        source = "%" + name;
        ok("copy ~4.nc @ --zarr-format " + format + " --no-sync");
        ok("attrs @/t --set units=K --no-sync");
        ok("attrs @/t", "\"units\": \"K\"");
        ok("put ~4.nc/u @/t --no-sync");
        ok("index @ --no-sync", "/t: read ");
        ok("find @/t --where <0 --count", "30\n");
        ok("compact @ --no-sync", "Freed");
        ok("verify @ --repair --no-sync", ": 0 problems");
    }

    @ParameterizedTest
    @CsvSource({"3.nc, /t", "4.nc, /t", "plain.h5, /t", "stack.tif, ''", "planes, ''"})
    void referencesReadAsTheirFile(String name, String member) {
        source = "~" + name;
        ok("refs @ -o ~" + name + ".json --no-sync");
        ok("digest ~" + name + ".json" + member, ok("digest ~t.npy").substring(0, 64));
        fails("log @", 1, "Icechunk");
    }

    @ParameterizedTest
    @ValueSource(strings = {"~repo", "^repo", "~repo|icechunk://branch.main"})
    void aRepositoryHasALog(String repository) {
        source = repository;
        ok("log @", "(branch.main)");
        ok("log @ --json", "\"branches\": [\"main\"]");
    }

    @ParameterizedTest
    @MethodSource("datasets")
    void datasetsOfAnyFormatAreJoined(String dataset) {
        source = dataset;
        ok("copy ~3.nc %later.zarr --no-sync");
        Run.store(results.resolve("z.zarr"), NdArray.of(new double[] {40, 50, 60, 70}, 4));
        ok("put %z.zarr %later.zarr/z --no-sync");
        ok("copy %later.zarr @ %joined.zarr --concat z --no-sync");
        ok("cat %joined.zarr/t --slice 3:5,0,0", "91 1\n");
    }

    @Test
    void aPyramidOfADecodedImageKeepsItsScale() {
        source = "%image.zarr";
        ok("pyramid ~t.npy @ --scale 3,0.5,0.5 --levels 1 --no-sync");
        ok("pyramid @ %again.zarr --decode --levels 1 --no-sync");
        ok("info %again.zarr", "pixels of [3, 0.5, 0.5]");
    }
}
