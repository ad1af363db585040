package io.zarrjet.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.nd.DataType;
import io.zarrjet.spark.testing.Bucket;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.testing.LoopbackServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopyCommandTest {
    @TempDir
    Path folder;

    private final SparkConf conf = new SparkConf(false);
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    private int run(List<String> words) {
        PrintStream out = new PrintStream(printed, true, UTF_8);
        return CopyCommand.run(words, conf, out, out);
    }

    @Test
    void theOptionsAreThoseOfASingleMachineCopy() {
        CopyArguments parsed = CopyArguments.parse(
                List.of(("a --chunks=time=5 --shards none b --compressor gzip:5 --zarr-format 2 --slice -5:"
                                + " --max-memory 1.5G --reencode --no-sync --single-writer --header X-Key:1 --spill /s")
                        .split(" ")),
                StoreOptions.defaults());
        assertThat(parsed.options())
                .hasToString(CopyOptions.defaults()
                        .withChunks("time=5")
                        .withShards("none")
                        .withCompressor(Compressor.gzip(5))
                        .withZarrFormat(2)
                        .withSlice("-5:")
                        .withMaxMemory(1536L << 20)
                        .withReencode(true)
                        .toString());
        assertThat(parsed.destination()).isEqualTo("b");
        assertThat(parsed.options().spill()).isEqualTo("/s");
        assertThat(parsed.options().store().sync()).isFalse();
        assertThat(parsed.options().store().singleWriter()).isTrue();
    }

    @Test
    void anEmptyDestinationIsNotTakenForTheWorkingFolder() {
        Zarr.newArray(DataType.INT32, 4).create(folder.resolve("a"));
        assertThat(run(List.of(folder.resolve("a").toString(), "", "--dry-run")))
                .isEqualTo(2);
    }

    @Test
    void aPatternThatIsNoStackAsksForADimension() {
        Zarr.newArray(DataType.INT32, 4).create(folder.resolve("a1.zarr"));
        assertThat(run(List.of(folder + "/a*.zarr", folder + "/b", "--dry-run")))
                .isEqualTo(2);
        assertThat(printed.toString(UTF_8)).contains("--concat time");
    }

    @Test
    void aHeaderGoesToTheSourceAlone() {
        Zarr.newArray(DataType.INT32, 4).create(folder.resolve("a"));
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            List<String> words =
                    List.of(server.url() + "/a", folder.resolve("b").toString(), "--header", "X-Key: 1", "--dry-run");
            assertThat(run(words)).isZero();
            assertThat(server.requests())
                    .isNotEmpty()
                    .allMatch(request -> "1".equals(request.headers().get("x-key")));
            assertThat(CopyArguments.parse(words, StoreOptions.defaults())
                            .options()
                            .store()
                            .headers())
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "a, 2, needs a SOURCE and a DESTINATION",
        "a b --chunk 1, 2, there is no option --chunk",
        "a b --chunks, 2, --chunks needs a value",
        "a b --overwrite=false, 2, --overwrite takes no value",
        "a b --max-memory lots, 2, --max-memory: \"lots\" is not a size",
        "a b.zip, 2, cannot write one zip file",
        "absent.zarr b, 1, absent.zarr"
    })
    void aBadCommandEndsWithOneLineBeforeSparkStarts(String words, int status, String message) {
        assertThat(run(List.of(words.split(" ")))).isEqualTo(status);
        assertThat(printed.toString(UTF_8)).contains(message).hasLineCount(1);
    }

    @Test
    void theManualShowsThePlannersOwnPlanFor100Terabytes() throws IOException {
        Path source = folder.resolve("hourly.zarr");
        Zarr.newArray(DataType.FLOAT32, 964_800, 3600, 7200)
                .chunks(1, 1800, 3600)
                .create(source);
        String manual = Files.readString(Path.of("..", "docs", "spark.md"));
        String options = manual.lines()
                .filter(line -> line.contains("--dry-run --slots"))
                .findFirst()
                .orElseThrow();
        List<String> words = new ArrayList<>(List.of(source.toString(), "s3://bucket/series.zarr"));
        words.addAll(List.of(options.strip().split(" ")));
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            Bucket.at(server.url())
                    .properties()
                    .forEach((name, value) -> conf.set("spark.datasource.zarr." + name, value));

            assertThat(run(words)).as(() -> printed.toString(UTF_8)).isZero();

            assertThat(server.requests()).isEmpty();
        }
        assertThat(printed.toString(UTF_8)).isNotEmpty().isSubstringOf(manual);
    }
}
