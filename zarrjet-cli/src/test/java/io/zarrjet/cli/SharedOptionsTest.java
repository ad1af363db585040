package io.zarrjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// An option has one meaning, and its misuse one message. In a line, `~` is the folder of the [SampleSources].
class SharedOptionsTest {
    /// What each command that selects needs besides its source, which is `@`.
    private static final Map<String, String> SELECTING = Map.of(
            "cat", "@",
            "view", "@ --figure",
            "explain", "@",
            "stats", "@",
            "reduce", "@ --op max",
            "find", "@ --where >0",
            "digest", "@",
            "diff", "@ @",
            "copy", "@ ~never.zarr",
            "pyramid", "@ ~never.zarr");

    @TempDir
    static Path folder;

    @BeforeAll
    static void unpack() throws IOException {
        SampleSources.unpack(folder);
    }

    private static Run run(String line) {
        return Run.of(Stream.of(line.split(" ", -1))
                .map(word -> word.replace("~", folder + "/"))
                .toArray());
    }

    private static List<String> commandsWith(String option) {
        return Stream.of(CommandTable.NAMES)
                .filter(name ->
                        CommandTable.named(name).syntax().options.stream().anyMatch(each -> each.name.equals(option)))
                .toList();
    }

    @Test
    void whatSelectsIsTakenByTheSameCommands() {
        for (String option : List.of("--sel", "--slice", "--decode")) {
            assertThat(commandsWith(option)).containsExactlyInAnyOrderElementsOf(SELECTING.keySet());
        }
        assertThat(commandsWith("--vars")).containsExactlyInAnyOrder("stats", "digest", "diff", "copy");
        assertThat(commandsWith("--max-memory")).containsAll(commandsWith("--fail-on-missing"));
        assertThat(commandsWith("--no-sync"))
                .containsAll(commandsWith("--output"))
                .containsAll(commandsWith("--single-writer"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4.nc/t      | --slice 1:x     | 2 | --slice:
            4.nc/t      | --slice z=1,z=2 | 2 | --slice: cannot read the slice "z=1,z=2"
            4.nc/t      | --slice w=1     | 2 | "w"
            t.npy       | --slice w=1     | 2 | "w"
            4.nc/t      | --slice 9       | 2 | index 9 is outside axis 0 of extent 4
            4.nc/t      | --sel w=1       | 2 | "w" is no coordinate
            4.nc/t      | --sel z         | 2 | NAME=VALUE
            4.nc/t      | --max-memory 0  | 2 | --max-memory: "0" is not a size
            4.nc/t      | --max-memory x  | 2 | --max-memory: "x" is not a size
            4.nc        | --vars w        | 2 | there is no variable "w"
            4.nc/t      | --vars t        | 2 | is one array
            none        | --decode        | 1 | none: no Zarr
            [34].nc     | --decode        | 2 | --concat time
            *.nc/t      | --decode        | 1 | no Zarr
            *.none      | --decode        | 1 | no Zarr
            """)
    void aMistakeGetsTheSameStatusAndWords(String source, String options, int status, String message) {
        assertThat(commandsWith(options.split(" ", 2)[0]))
                .filteredOn(SELECTING::containsKey)
                .map(name -> run(name + " " + SELECTING.get(name).replace("@", "~" + source) + " " + options))
                .map(run -> run.status() + " " + run.out() + run.err())
                .allMatch(text -> text.startsWith(status + " ") && text.lines().count() == 1 && text.contains(message));
        assertThat(folder.resolve("never.zarr")).doesNotExist();
    }

    @Test
    void aSliceOfAGroupMustNameItsAxes() {
        for (String name : commandsWith("--vars")) {
            Run run = run(name + " " + SELECTING.get(name).replace("@", "~4.nc") + " --slice 1");
            assertThat(run.status()).as(name).isEqualTo(2);
            assertThat(run.err()).contains("the source is a group, so a slice must name its axes");
        }
    }

    @Test
    void aListMayBeGivenInParts() {
        assertThat(run("digest ~4.nc --vars u --vars z").out())
                .hasLineCount(4)
                .isEqualTo(run("digest ~4.nc --vars u,z").out());
    }

    @ParameterizedTest
    @CsvSource({"cat ~t.npy", "find ~t.npy --where >0", "reduce ~t.npy --op max --over 0"})
    void theOutputIsWhatItsNameSays(String command, @TempDir Path results) throws IOException {
        String line = command + " --no-sync -o ";
        Run refused = run(line + results.resolve("a.nc"));
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("the output cannot be a .nc file; the formats are text, ");
        Run remote = run(line + "http://127.0.0.1:1/a.csv?secret");
        assertThat(remote.status()).isEqualTo(2);
        assertThat(remote.err()).contains("only a Zarr can be stored at a URL").doesNotContain("secret");
        assertThat(run(line + results + " --format csv").err()).contains("this is a folder");
        assertThat(run(line).err()).contains("--output: the name is empty");
        assertThat(results).isEmptyDirectory();

        assertThat(run(line + results.resolve("a.CSV")).status()).isZero();
        assertThat(run(line + results.resolve("a.nc") + " --format csv").status())
                .isZero();
        assertThat(Files.readString(results.resolve("a.CSV")))
                .contains(",120")
                .isEqualTo(Files.readString(results.resolve("a.nc")))
                .isEqualTo(run(line + "- --format csv").out())
                .isEqualTo(run(line + "/proc/self/fd/1 --format csv").out());
    }

    @Test
    void aReductionTakesTheLayoutOfACopy(@TempDir Path results) {
        assertThat(run("reduce ~t.npy --op max --over 0 --chunks 1,3 --shards 2,6 --no-sync -o " + results)
                        .err())
                .isEmpty();
        assertThat(Zarr.openArray(results).shardShape()).containsExactly(2, 6);
    }

    @Test
    void putKeepsTheMeaningOfPackedNumbers(@TempDir Path results) {
        run("copy ~4.nc/t " + results + " --no-sync");
        run("put ~4.nc/u " + results + " --at 1,0,0 --no-sync");
        assertThat(run("cat " + results + " --slice :2,0,0").out()).isEqualTo("1 -1\n");
        assertThat(run("put ~3.nc/t " + results + " --no-sync").err()).isEmpty();
        assertThat(run("cat " + results + " --slice :2,0,0").out()).isEqualTo("1 31\n");

        run("attrs " + results + " --set-json add_offset=0 --no-sync");
        Run refused = run("put ~3.nc/t " + results);
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("would change their meaning");
    }
}
