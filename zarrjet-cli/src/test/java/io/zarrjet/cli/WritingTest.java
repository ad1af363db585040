package io.zarrjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.syntax.Arguments;
import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.io.Counters;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WritingTest {
    @TempDir
    Path folder;

    @Test
    void putWritesAFileThatCatSavedAndCompactFreesWhatAppendingLeft() {
        Path volume = Run.volume(folder.resolve("volume"));
        Path tile = folder.resolve("tile.npy");
        Run.ok("cat", volume, "--slice", "0, :2, :2", "-o", tile);
        Run.ok("put", tile, volume, "--at", "1,1,4", "--append", "--no-sync", "--single-writer");
        assertThat(Run.ok("cat", volume, "--slice", "1, 1:3, 3:7")).isEqualTo("53 1 2 56\n60 8 9 63\n");
        String digest = Run.ok("digest", volume);
        assertThat(Run.ok("compact", volume, "--no-sync")).isEqualTo("Freed 196 B\n");
        assertThat(Run.ok("compact", volume, "--no-sync")).isEqualTo("Freed 0 B\n");
        assertThat(Run.ok("digest", volume)).isEqualTo(digest);
    }

    @Test
    void whatWritesTakesThePromiseOfASingleWriter() {
        for (String name : List.of("put", "compact", "verify", "copy", "bench write", "bench update", "demo")) {
            Arguments arguments = Arguments.parse(CommandTable.named(name).syntax(), "--single-writer");
            Terminal silent = new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), false);
            assertThat(new Invocation(arguments, silent, Counters.create())
                            .writeOptions()
                            .store()
                            .singleWriter())
                    .as(name)
                    .isTrue();
        }
    }

    @Test
    void copyPrintsItsWarnings() throws IOException {
        Path plate = Files.createDirectory(folder.resolve("plate"));
        Files.writeString(plate.resolve(".zgroup"), "{\"zarr_format\": 2}");
        Files.writeString(
                plate.resolve(".zattrs"), "{\"multiscales\": [{\"version\": \"0.4\", \"datasets\": [{\"path\": 7}]}]}");
        Run run = Run.of("copy", plate, folder.resolve("new"), "--zarr-format", "3", "--no-sync");
        assertThat(run.status()).isZero();
        assertThat(run.err())
                .startsWith("zarrjet: warning: /: the OME metadata")
                .hasLineCount(1);
    }

    @Test
    void putRefusesWhatDoesNotFitAndChangesNothing() {
        Path volume = Run.volume(folder.resolve("volume"));
        Path all = folder.resolve("all.npy");
        Run.ok("cat", volume, "-o", all);
        for (String at : List.of("0,0,1", "-1,0,0", "0,0", "0,0,9223372036854775807")) {
            assertThat(Run.of("put", all, volume, "--at", at).status()).isEqualTo(2);
        }
        Path unsigned = Run.store(folder.resolve("unsigned"), NdArray.allocate(DataType.UINT16, 5, 6, 7));
        assertThat(Run.of("put", all, unsigned).err()).contains("holds int16", "holds uint16");
        assertThat(Run.ok("diff", all, volume)).isEmpty();
    }

    @Test
    void benchWriteMakesAnEqualArrayAndNeverOverwrites() {
        Path volume = Run.volume(folder.resolve("volume"));
        Path copy = folder.resolve("copy");
        assertThat(Run.ok("bench", "write", volume, copy, "--no-sync")).matches("Encoded in \\d+\\.\\d\\dms\n");
        assertThat(copy.resolve("c/1/1/0")).hasSameBinaryContentAs(volume.resolve("c/1/1/0"));
        assertThat(Run.ok("diff", volume, copy)).isEmpty();
        assertThat(Run.of("bench", "write", volume, copy).status()).isEqualTo(1);
    }

    @Test
    void benchUpdateWritesEvery37thInnerChunk() {
        Path line = Run.store(
                folder,
                NdArray.of(new int[] {9, 9, 9, 9, 9, 9, 9, 9, 9, 9}),
                b -> b.chunks(2).shards(10));
        Run run = Run.of("bench", "update", line, "--count", 2, "--no-sync", "--stats");
        assertThat(run.out()).matches("Updated in \\d+\\.\\d\\dms\n");
        assertThat(run.err()).contains("\"store_writes\": 2,");
        assertThat(Run.ok("cat", line)).isEqualTo("0 1 9 9 0 1 9 9 9 9\n");
    }

    @Test
    void verifyListsProblemsAndRepairKeepsWhatIsNotItsOwn() throws IOException {
        Path volume = Run.volume(folder);
        assertThat(Run.ok("verify", volume)).isEqualTo("Decoded 18 chunks of 1 array: 0 problems\n");
        Path leftover = Files.writeString(volume.resolve("c/.zarrjet-1f.tmp"), "half");
        Path notes = Files.writeString(volume.resolve("notes.txt"), "mine");
        Run run = Run.of("verify", volume);
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out())
                .contains(leftover + ": leftover", notes + ": stray file", "2 problems, of which --repair can fix 1");
        assertThat(Run.of("verify", volume, "--repair").out()).contains("(repaired)", "1 problem, 1 repaired");
        assertThat(leftover).doesNotExist();
        assertThat(notes).exists();
    }
}
