package io.zarrjet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.nd.NdArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    private static final Pattern WORD = Pattern.compile("'[^']*'|\"[^\"]*\"|\\S+");

    @TempDir
    Path folder;

    @Test
    void itRunsAgainInItsOwnFolderAndAllThatItSuggestsWorks() throws IOException {
        Path own = folder.resolve("my [1] demo");
        Run.store(own.resolve("year.zarr"), NdArray.of(new int[] {1}));
        Files.writeString(own.resolve("made-by-zarrjet-demo.txt"), "");

        Run demo = Run.of("demo", own, "--no-sync", "--single-writer", "--stats");

        assertThat(demo.status()).isZero();
        assertThat(demo.err()).hasLineCount(1).containsPattern("\"bytes_written\": \\d{8},");
        assertThat(demo.out()).contains("t2m  int16 [366, 121, 240], chunks [366, 16, 16]");
        assertThat(own.resolve("july.png")).isNotEmptyFile();
        List<String> printed = demo.out()
                .substring(demo.out().indexOf("Try next"))
                .lines()
                .filter(line -> line.startsWith("    "))
                .map(DemoTest::follow)
                .toList();
        assertThat(printed).hasSize(5);
        assertThat(printed.get(0)).contains("Made-up air temperature");
        assertThat(printed.get(1)).hasLineCount(13).startsWith("time,lat,lon,t2m\n");
        assertThat(printed.get(2)).hasLineCount(5).contains("time=2020-07-");
        assertThat(printed.get(3)).startsWith("http://127.0.0.1:");
        assertThat(printed.get(4)).startsWith("Usage:");
    }

    private static String follow(String line) {
        boolean serves = line.contains(" serve ");
        Object[] words = WORD.matcher(serves ? line + " --port 0" : line)
                .results()
                .skip(1)
                .map(word -> word.group().replaceAll("^['\"]|['\"]$", ""))
                .toArray();
        return serves ? Run.untilItPrints(words).out() : Run.ok(words);
    }

    @Test
    void itLeavesAFolderThatIsNotItsOwnAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("july.png"), "mine");
        for (Path taken : List.of(folder, file)) {
            Run demo = Run.of("demo", taken);
            assertThat(demo.status()).isEqualTo(2);
            assertThat(demo.err()).contains("is in use");
        }
        assertThat(folder.toFile().list()).containsExactly("july.png");
        assertThat(file).hasContent("mine");
    }
}
