package io.zarrjet.engine;

import static io.zarrjet.engine.WriteCostTest.bytes;
import static io.zarrjet.engine.WriteCostTest.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.zarrjet.AsyncArray;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Store;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AsyncTest {
    @Test
    void progressRisesToTheNumberOfElements() {
        ZarrArray array = bytes(1000, 700).chunks(100, 100).shards(200, 200).create(Store.memory());
        List<Long> done = new ArrayList<>();
        AsyncArray async = array.async().withProgress((now, total) -> {
            assertThat(total).isEqualTo(700_000);
            done.add(now);
        });
        List<Runnable> calls = List.of(
                () -> async.write(Selection.all(), noise(1000, 700)).join(),
                () -> async.write(Selection.all(), new CountingSource(noise(1000, 700)))
                        .join(),
                () -> async.read(Selection.all()).join());
        for (Runnable call : calls) {
            done.clear();
            call.run();
            assertThat(done).isSorted().doesNotHaveDuplicates().endsWith(700_000L);
        }
    }

    @ParameterizedTest
    @CsvSource({"false,false", "true,false", "false,true", "true,true"})
    void cancellingWaitsUntilTheCallHasStopped(boolean remote, boolean lazy) throws InterruptedException {
        FaultyStore store = remote ? FaultyStore.remote() : new FaultyStore(Store.memory());
        ZarrArray array = bytes(100_000).chunks(10).create(store);
        CountDownLatch started = new CountDownLatch(3);
        store.before = (_, _) -> {
            started.countDown();
            LockSupport.parkNanos(5_000_000);
        };
        CompletableFuture<Void> write =
                array.async().write(Selection.all(), lazy ? new CountingSource(noise(100_000)) : noise(100_000));
        started.await();
        write.cancel(true);
        long steps = store.steps();
        assertThat(store.held).hasValue(0);
        assertThat(array.counters().scratchBytes()).isZero();
        assertThat(write).isCancelled();
        Thread.sleep(20);
        assertThat(store.steps()).isEqualTo(steps);
        assertThat(array.counters().storeWrites()).isLessThan(10_000);
    }

    @Test
    void aListenerMayCancelItsOwnCall() {
        ZarrArray array = bytes(1000).chunks(10).create(Store.memory());
        CompletableFuture<Future<?>> self = new CompletableFuture<>();
        AtomicLong reads = new AtomicLong(-1);
        CompletableFuture<NdArray> read = array.async()
                .withProgress((_, _) -> {
                    reads.compareAndSet(-1, array.counters().storeReads());
                    self.join().cancel(true);
                })
                .read(Selection.all());
        self.complete(read);
        assertThatThrownBy(read::join).isInstanceOf(CancellationException.class);
        // The future is done before the call has stopped, and a cancel from outside waits for that.
        read.cancel(true);
        assertThat(array.counters().storeReads()).isEqualTo(reads.get()).isLessThan(100);
    }

    @Test
    void anInterruptEndsABlockingCallAndStaysSet(@TempDir Path folder) {
        ZarrArray array = bytes(100).chunks(10).create(folder);
        array.fill(Selection.all(), 1);
        for (Runnable call : List.<Runnable>of(
                array::read,
                () -> array.fill(Selection.parse("3"), 2),
                () -> array.write(new CountingSource(noise(100))))) {
            Thread.currentThread().interrupt();
            Throwable thrown = catchThrowable(call::run);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(thrown).isInstanceOf(CancellationException.class);
        }
        assertThat(array.read().toByteArray()).containsOnly(1);
    }

    @Test
    void confinedMemoryIsRefusedAtOnce() {
        ZarrArray array = bytes(10).create(Store.memory());
        try (Arena arena = Arena.ofConfined()) {
            NdArray out = NdArray.wrap(DataType.INT8, arena.allocate(10), 10);
            assertThatThrownBy(() -> array.async().readInto(Selection.all(), out))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }
}
