package io.zarrjet.engine;

import static io.zarrjet.engine.WriteCostTest.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.ArrayWriter;
import io.zarrjet.ChunkCache;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.StoreException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Writers in one process lose nothing, whatever they share.
class ConcurrentWriteTest {
    @TempDir
    Path folder;

    private Store store(String kind) {
        return switch (kind) {
            case "memory" -> Store.memory();
            case "remote" -> FaultyStore.remote();
            default -> Store.open(folder.toString(), StoreOptions.defaults().withSync(false));
        };
    }

    private static ArrayBuilder layout(String kind, boolean sharded, long length) {
        return (sharded ? bytes(length).chunks(8).shards(64) : bytes(length).chunks(64))
                .options(ZarrOptions.readWrite().withAppendToShards(kind.equals("appended")));
    }

    private static void inParallel(int threads, java.util.function.IntConsumer job) {
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            IntStream.range(0, threads)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> job.accept(i), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    private static NdArray repeated(int value, long length) {
        return NdArray.scalar(DataType.INT8, value).broadcastTo(length);
    }

    @ParameterizedTest
    @CsvSource({"memory,false", "memory,true", "remote,false", "remote,true", "file,false", "file,true", "appended,true"
    })
    void writersToPartsOfOneValueAllTakeEffect(String kind, boolean sharded) {
        ZarrArray shared = layout(kind, sharded, 60).create(store(kind));
        inParallel(6, thread -> {
            ZarrArray array = thread < 3 ? shared : WriteCostTest.fresh(shared);
            Region own = Region.of(new long[] {10L * thread}, new long[] {10});
            for (int round = 1; round <= 12; round++) {
                array.write(own, round % 2 == 0 ? repeated(round, 10) : new CountingSource(repeated(round, 10)));
                assertThat(array.read(own).toByteArray()).containsOnly(round);
            }
        });
        assertThat(shared.read().toByteArray()).containsOnly(12);
    }

    @ParameterizedTest
    @CsvSource({"memory,false", "memory,true", "remote,false", "remote,true", "file,false", "file,true", "appended,true"
    })
    void concurrentAppendsEachKeepTheirRange(String kind, boolean sharded) {
        ZarrArray shared = layout(kind, sharded, 0).create(store(kind));
        byte[] expected = new byte[4 * 8 * 5];
        inParallel(4, thread -> {
            ZarrArray array = thread < 2 ? shared : WriteCostTest.fresh(shared);
            for (int round = 1; round <= 8; round++) {
                NdArray values = repeated(10 * thread + round, 5);
                int start = (int) array.append(0, thread % 2 == 0 ? values : new CountingSource(values));
                Arrays.fill(expected, start, start + 5, (byte) (10 * thread + round));
            }
        });
        assertThat(WriteCostTest.fresh(shared).read().toByteArray()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"memory,false", "memory,true", "remote,false", "remote,true", "file,false", "file,true", "appended,true"
    })
    void anAppendThatIsOvertakenKeepsTheOtherOnesValues(String kind, boolean sharded) {
        ZarrArray slow = layout(kind, sharded, 0).create(store(kind));
        CountingSource source = new CountingSource(repeated(1, 3));
        source.beforePull = _ -> WriteCostTest.fresh(slow).append(0, repeated(2, 7));
        slow.append(0, source);
        assertThat(WriteCostTest.fresh(slow).read().toByteArray()).containsExactly(1, 1, 1, 2, 2, 2, 2, 2, 2, 2);
    }

    @ParameterizedTest
    @CsvSource({"memory,false", "memory,true", "remote,false", "remote,true", "file,false", "file,true", "appended,true"
    })
    void paddingNeverErasesWhatWasAppendedMeanwhile(String kind, boolean sharded) {
        ZarrArray array = layout(kind, sharded, 8).create(store(kind));
        ZarrArray stale = WriteCostTest.fresh(array);
        ZarrArray staleToo = WriteCostTest.fresh(array);
        try (ArrayWriter writer = WriteCostTest.fresh(array).writer()) {
            writer.write(":4", repeated(1, 4));
            array.append(0, repeated(2, 2));
            writer.write("4:", repeated(1, 4));
        }
        assertThat(array.read("6:").toByteArray()).containsExactly(1, 1, 2, 2);
        stale.write(repeated(3, 8));
        assertThat(array.read("6:").toByteArray()).containsExactly(3, 3, 2, 2);
        staleToo.write(new CountingSource(repeated(4, 8)));
        assertThat(array.read("6:").toByteArray()).containsExactly(4, 4, 2, 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriterThatHasPaddedAnInnerChunkFailsRatherThanEraseAnAppend(boolean complete) {
        ZarrArray array = layout("file", true, 11).create(store("file"));
        ArrayWriter writer = WriteCostTest.fresh(array).writer();
        writer.write("8:", repeated(1, 3));
        array.append(0, repeated(2, 2));
        assertThatThrownBy(complete ? () -> writer.write(":8", repeated(1, 8)) : writer::close)
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("c/0", "grown");
        writer.close();
        assertThat(array.read("10:").toByteArray()).containsExactly(0, 2, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "remote", "file", "appended"})
    void aReaderSeesEachChunkOldOrNew(String kind) {
        int chunk = 8192;
        ZarrArray array = bytes(4L * chunk)
                .chunks(chunk)
                .shards(4L * chunk)
                .options(ZarrOptions.readWrite().withAppendToShards(kind.equals("appended")))
                .create(store(kind));
        AtomicInteger written = new AtomicInteger();
        AtomicBoolean ended = new AtomicBoolean();
        inParallel(3, thread -> {
            if (thread == 0) {
                try {
                    for (int round = 1; round <= 100; round++) {
                        array.write(chunk + ":" + 3 * chunk, repeated(round, 1));
                        written.set(round);
                    }
                } finally {
                    ended.set(true);
                }
            }
            ZarrArray reader = Zarr.openArray(
                    array.store(),
                    thread == 1
                            ? ZarrOptions.readOnly()
                            : ZarrOptions.readOnly().withCache(ChunkCache.ofBytes(1 << 20)));
            do {
                int least = written.get();
                byte[] seen = reader.read(chunk + ":" + 3 * chunk).toByteArray();
                for (int at = 0; at < seen.length; at += chunk) {
                    assertThat(Arrays.mismatch(seen, at, at + chunk - 1, seen, at + 1, at + chunk))
                            .isEqualTo(-1);
                    assertThat((int) seen[at]).isGreaterThanOrEqualTo(least);
                }
            } while (!ended.get());
        });
    }
}
