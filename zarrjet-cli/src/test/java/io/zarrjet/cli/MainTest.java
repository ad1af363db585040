package io.zarrjet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrGroup;
import io.zarrjet.cli.syntax.ByteSizes;
import io.zarrjet.cli.terminal.QuantityText;
import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.nd.DataType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    @TempDir
    Path folder;

    @Test
    void everyCommandHasHelpWithAnExampleAndIsCompleted() {
        String overview = Run.ok("--help");
        String completion = Run.ok("completion");
        for (String name : CommandTable.NAMES) {
            assertThat(overview).contains("  " + name + " ");
            assertThat(Run.ok((Object[]) (name + " --help").split(" ")))
                    .contains("Usage: zarrjet " + name, "--stats")
                    .containsPattern("\nExamples?:\n  .*zarrjet " + name);
            assertThat(completion)
                    .contains("_picocli_zarrjet_" + name.replace(' ', '_').replace("-", ""));
        }
        assertThat(completion).contains("--repair", "\"csv\"");
        assertThat(Run.ok("help", "bench", "read")).contains("--read-all");
        assertThat(Run.ok("--version")).startsWith("zarrjet ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            frobnicate | no command "frobnicate"
            bench fly | no command "bench fly"
            info | PATH is missing
            info a b | too many: "b"
            info a --nope=secret | no option --nope (
            info a --json=1 | takes no value
            info a --header secret | 'NAME: VALUE'
            info a --json=true | --json takes no value
            info a --no_list=secret | takes no value
            info -5 | no option -5
            info -- -5 -6 | too many: "-6"
            info a -x | no option -x
            info a http://me:secret@host/b?secret | too many: "http://host/b"
            info -- a --json | too many: "--json"
            cat a -ob | no option -ob
            cat a --slice --stats | --slice:
            cat a --slice | needs a value
            cat a --slice 1:x | --slice:
            cat a --format xml | one of text, json
            view a | --output FILE is missing
            view a -o b --range 2:1 | two rising numbers
            view a -o b.jpg | must end in .png
            openpmd field a E --range 0:1 | need -o FILE.png
            openpmd particles a e x -o b.png | must end in .csv or .npy
            bench read a --concurrent_chunks 0 | between 1 and
            bench update a | --count N is missing
            """)
    void misuseIsOneLineAndStatusTwo(String line, String message) {
        Run run = Run.of((Object[]) line.split(" "));
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1).contains(message).doesNotContain("secret");
    }

    @Test
    void argumentsAreTakenAsTheyStandAndTheLastValueCounts() throws IOException {
        Path volume = Run.volume(folder.resolve("${user.name} \"a\""));
        assertThat(Run.ok(
                        "cat",
                        "--slice=0",
                        "--forbidden_as-absent",
                        volume,
                        "--slice",
                        "-1,-1,-1:",
                        "--no-sync",
                        "--no-sync",
                        "-o",
                        "-"))
                .isEqualTo("210\n");
        Path words = Files.writeString(folder.resolve("words"), "--help");
        assertThat(Run.of("info", "@" + words).err()).contains("the files of a pattern or a list");
        assertThat(Run.of("info", "").err()).contains("an argument is empty");
    }

    @Test
    void countersAreTheLastLineAlsoAfterAFailure() {
        Run run = Run.of("info", folder.resolve("absent"), "--stats");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err())
                .hasLineCount(2)
                .contains("absent: no Zarr")
                .endsWith(
                        "{\"store_reads\": 0, \"store_writes\": 0, \"bytes_read\": 0, \"bytes_written\": 0, \"bytes_copied\": 0,"
                                + " \"peak_scratch_bytes\": 0}\n");
    }

    @Test
    void controlCharactersNeverReachTheTerminal() {
        String name = "a\u001b[2J\n\u009b\u202eb";
        try (ZarrGroup group = Zarr.createGroup(folder)) {
            group.updateAttributes(Map.of(name, name));
            Zarr.newArray(DataType.STRING, 1).fillValue(name).create(group, "a\u001b[2Jb");
        }
        Path array = folder.resolve("a\u001b[2Jb");
        String all = Run.ok("info", folder)
                + Run.ok("info", folder, "--json")
                + Run.ok("info", array)
                + Run.ok("digest", array)
                + Run.ok("cat", array)
                + Run.ok("cat", array, "--format=csv")
                + Run.of("cat", array.resolve("none")).err()
                + Run.of(name).err();
        assertThat(all).contains("a\\u001b[2J\\n\\u009b\\u202eb").doesNotContain("\u001b", "\u009b", "\u202e");
    }

    @ParameterizedTest
    @CsvSource({"Broken pipe, 141, 0", "No space left on device, 1, 1"})
    void aClosedPipeIsSilentButAFullDiskIsNot(String failure, int status, int lines) {
        OutputStream failing = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException(failure);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                write(0);
            }
        };
        String path = Run.volume(folder).toString();
        for (String format : List.of("text", "csv", "npy", "raw")) {
            java.io.ByteArrayOutputStream err = new java.io.ByteArrayOutputStream();
            assertThat(Main.run(new Terminal(failing, err, false), "cat", path, "--format", format))
                    .isEqualTo(status);
            assertThat(err.toString(StandardCharsets.UTF_8).lines()).hasSize(lines);
        }
    }

    @Test
    void anInterruptStopsACommandAndLeavesNoFile() {
        Path path = Run.volume(folder.resolve("a"));
        Thread.currentThread().interrupt();
        Run run = Run.of("cat", path, "-o", folder.resolve("out.npy"));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(run.status()).isEqualTo(130);
        assertThat(folder.toFile().list()).containsExactly("a");
    }

    @Test
    void everyCommandOfTheTrainingRunSucceeds() throws IOException {
        assertThat(Training.runBriefly(
                        new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), false)))
                .isZero();
        assertThat(Training.run(new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), false)))
                .isZero();
    }

    @Test
    void theHelpGroupsTheCommandsByJobAndTheBareNameSaysWhereToStart() {
        assertThat(Run.ok("--help"))
                .containsSubsequence("\nLook at data:\n  info ", "\nConvert:\n  copy ", "\nCheck:\n");
        assertThat(Run.ok("bench", "--help"))
                .contains("\nMeasure:\n  bench read ")
                .doesNotContain("explain ", "Check:");
        Run alone = Run.of();
        assertThat(alone.status()).isEqualTo(2);
        assertThat(alone.err()).contains("Start with", "zarrjet demo ", "zarrjet --help ");
    }

    @Test
    void sizesAreReadAndShownInPowersOf1024() {
        assertThat(Stream.of("4096", "512M", "1.5g", "2GiB", "1KB").map(ByteSizes::parse))
                .containsExactly(4096L, 512L << 20, 3L << 29, 2L << 30, 1024L);
        assertThatThrownBy(() -> ByteSizes.parse("-1M")).hasMessageContaining("not a size");
        assertThat(QuantityText.size(1023) + "," + QuantityText.size(1075) + "," + QuantityText.millis(123_454_000))
                .isEqualTo("1023 B,1.05 KiB,123.45ms");
    }
}
