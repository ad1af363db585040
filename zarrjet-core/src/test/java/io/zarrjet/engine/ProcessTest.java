package io.zarrjet.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Selection;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Writers in other processes lose nothing, also when they are killed. `-Dzarrjet.kills=N` sets the kills in each mode.
class ProcessTest {
    @TempDir
    Path folder;

    private ZarrArray oneShard(boolean appends, int chunk, int chunks) {
        return Zarr.newArray(DataType.INT32, (long) chunk * chunks)
                .chunks(chunk)
                .shards((long) chunk * chunks)
                .compressor(Compressor.none())
                .options(ZarrOptions.readWrite().withSync(false))
                .create(folder.resolve("" + appends));
    }

    @Test
    void eightProcessesShareOneShardByRewritingItAndByAppendingToIt() throws IOException, InterruptedException {
        List<ZarrArray> arrays = List.of(oneShard(false, 1000, 12), oneShard(true, 1000, 12));
        List<Process> writers = new ArrayList<>();
        try {
            for (int i = 0; i < 8; i++) {
                writers.add(WriterProcess.start(
                        1500 * i + ":" + 1500 * (i + 1),
                        1,
                        20,
                        arrays.get(0).location(),
                        arrays.get(1).location()));
            }
            for (ZarrArray array : arrays) {
                for (Process writer : writers) {
                    assertThat(writer.inputReader().readLine()).isEqualTo("0");
                }
                for (Process writer : writers) {
                    writer.outputWriter().append('\n').flush();
                }
                for (Process writer : writers) {
                    assertThat(writer.inputReader().lines().limit(20).toList()).endsWith("20");
                }
                assertThat(array.read().toIntArray()).containsOnly(20);
            }
            for (Process writer : writers) {
                assertThat(writer.waitFor()).isZero();
            }
        } finally {
            writers.forEach(Process::destroyForcibly);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKilledWriterLeavesEveryInnerChunkOldOrNew(boolean appends) throws IOException, InterruptedException {
        int chunk = 1 << 16;
        ZarrArray array = oneShard(appends, chunk, 8);
        array.fill(Selection.all(), 1);
        Selection part = Selection.parse(chunk + ":" + 3 * chunk);
        Random random = new Random(7);
        int stored = 1;
        for (int kill = Integer.getInteger("zarrjet.kills", 2); kill > 0; kill--) {
            Process writer = WriterProcess.start(part, stored + 1, Integer.MAX_VALUE, array.location());
            try (BufferedReader reports = writer.inputReader()) {
                writer.getOutputStream().close();
                for (int lines = 2 + random.nextInt(4); lines > 0; lines--) {
                    stored = Integer.parseInt(reports.readLine());
                }
                LockSupport.parkNanos(random.nextLong(20_000_000));
                // Through the handle, which leaves the pipe open.
                writer.toHandle().destroyForcibly();
                writer.waitFor();
                stored = reports.lines().mapToInt(Integer::parseInt).max().orElse(stored);
            } finally {
                writer.destroyForcibly();
            }
            int[] values = array.read().toIntArray();
            assertThat(values[chunk]).isIn(stored, stored + 1);
            stored = values[chunk];
            int[] expected = new int[values.length];
            Arrays.fill(expected, 1);
            Arrays.fill(expected, chunk, 3 * chunk, stored);
            assertThat(Arrays.mismatch(values, expected)).isEqualTo(-1);
        }
    }
}
