package io.zarrjet.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.ByteRange;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.ForwardingStore;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreTraits;
import io.zarrjet.work.ProcessBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Calls that run at once share one bound on scratch, and no call waits for ever for its part of it.
@Timeout(120)
class ProcessBudgetTest {
    private static final int THREADS = 32;

    /// A job holds up to two chunks, so that all threads together would hold several times the budget.
    private static final int CHUNK = (int) (ProcessBudget.DEFAULT_BYTES / 8);

    private static ZarrArray array(Store store, int chunks) {
        return Zarr.newArray(DataType.UINT8, (long) chunks * CHUNK)
                .chunks(CHUNK)
                .create(store);
    }

    private static Store store(boolean remote) {
        return new ForwardingStore(Store.memory()) {
            @Override
            public StoreTraits traits() {
                return remote ? StoreTraits.remote(8, 1024) : super.traits();
            }
        };
    }

    private static void atOnce(String kind, IntConsumer call) throws Exception {
        atOnce(kind, THREADS, call);
    }

    private static void atOnce(String kind, int count, IntConsumer call) throws Exception {
        CountDownLatch start = new CountDownLatch(1);
        List<Future<?>> calls = new ArrayList<>();
        try (ExecutorService threads = switch (kind) {
            case "virtual" -> Executors.newVirtualThreadPerTaskExecutor();
            case "fork-join" -> new ForkJoinPool(THREADS);
            default -> Executors.newFixedThreadPool(THREADS);
        }) {
            for (int i = 0; i < count; i++) {
                int number = i;
                calls.add(threads.submit(() -> {
                    start.await();
                    call.accept(number);
                    return null;
                }));
            }
            start.countDown();
        }
        for (Future<?> done : calls) {
            done.get();
        }
    }

    private static void assertBounded(ZarrArray array) {
        assertThat(array.counters().peakScratchBytes()).isLessThanOrEqualTo(2 * ProcessBudget.DEFAULT_BYTES);
        assertThat(array.counters().scratchBytes()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"platform,false", "platform,true", "virtual,false", "fork-join,false"})
    void writersAndReadersShareOneBound(String kind, boolean remote) throws Exception {
        ZarrArray array = array(store(remote), THREADS);
        atOnce(kind, i -> {
            Region two = Region.of(new long[] {(long) i * CHUNK}, new long[] {2});
            array.fill(two, i + 1);
            assertThat(array.read(two).getLong(1)).isEqualTo(i + 1);
        });
        assertBounded(array);
    }

    @Test
    void lazySourcesThatReadOtherArraysShareOneBound() throws Exception {
        ZarrArray from = array(Store.memory(), 1);
        from.fill(":3", 7);
        ZarrArray to = array(Store.memory(), THREADS);
        ArraySource source = new ArraySource() {
            @Override
            public DataType dataType() {
                return DataType.UINT8;
            }

            @Override
            public long[] shape() {
                return from.shape();
            }

            @Override
            public void readInto(Region region, NdArray out) {
                from.readInto(region, out);
            }
        };
        atOnce("platform", i -> to.write(Region.of(new long[] {(long) i * CHUNK}, from.shape()), source));
        assertBounded(to);
        assertThat(to.read("::" + CHUNK).toLongArray()).hasSize(THREADS).containsOnly(7);
    }

    @Test
    void storesThatWaitForOtherReadsAreNoDeadlock() throws Exception {
        ZarrArray other = array(Store.memory(), 1);
        other.fill(":1", 5);
        AtomicInteger served = new AtomicInteger();
        Store waiting = new ForwardingStore(Store.memory()) {
            @Override
            public @Nullable Snapshot open(String key, ByteRange hint) {
                if (key.startsWith("c/")) {
                    CompletableFuture<NdArray> read = other.async().read(Selection.parse(":1"));
                    served.addAndGet((int) read.join().getLong(0));
                }
                return super.open(key, hint);
            }
        };
        ZarrArray array = array(waiting, 1);
        // Each reader is found to be stalled by itself, which takes a while. These are twice as many as fit.
        int readers = 16;
        atOnce("platform", readers, _ -> array.read(":1"));
        assertThat(served).hasValue(5 * readers);
    }

    @Test
    void longStringsFromALazySourceKeepToTheBudget() {
        ZarrArray from = Zarr.newArray(DataType.STRING, 4000).chunks(50).create(Store.memory());
        from.fill(":", "abcdefghij".repeat(1000));
        ZarrArray to = Zarr.newArray(DataType.STRING, 4000)
                .chunks(40)
                .shards(2000)
                .compressor(Compressor.none())
                .options(ZarrOptions.readWrite().withMemoryBudget(4 << 20))
                .create(Store.memory());
        to.write(from);
        assertThat(to.counters().peakScratchBytes()).isLessThanOrEqualTo(6 << 20);
        assertThat(to.counters().scratchBytes()).isZero();
        assertThat(to.read().toStringArray()).containsOnly("abcdefghij".repeat(1000));
    }
}
