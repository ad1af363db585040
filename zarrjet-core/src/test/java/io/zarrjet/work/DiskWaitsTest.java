package io.zarrjet.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

/// The bounds are the whole process's.
@Isolated
@Timeout(60)
class DiskWaitsTest {
    private final Semaphore done = new Semaphore(0);

    private static DiskWaits newCall() {
        return new DiskWaits(new CallControl(null));
    }

    @Test
    void smallJobsWaitForTheirBatchAndALargeOneForNothing() throws InterruptedException {
        try (DiskWaits waits = newCall()) {
            for (int job = 0; job < DiskWaits.BATCH_PLACES - 1; job++) {
                waits.add(done::release, 100);
            }
            assertThat(done.availablePermits()).isZero();
            waits.add(done::release, 100);
            done.acquire(DiskWaits.BATCH_PLACES);
            waits.add(done::release, DiskWaits.BATCH_PLACES * DiskWaits.PLACE_BYTES);
            done.acquire();
            waits.add(done::release, 100);
        }
        assertThat(done.availablePermits()).isOne();
    }

    @Test
    void allCallsTogetherHoldBackABoundedNumber() throws InterruptedException {
        for (int round = 0; round < 2; round++) {
            List<DiskWaits> calls = new ArrayList<>();
            for (int call = 0; call < 300; call++) {
                calls.add(newCall());
                calls.getLast().add(done::release, 1);
            }
            done.acquire(300 - DiskWaits.MAX_PLACES);
            assertThat(done.availablePermits()).isZero();
            calls.forEach(DiskWaits::finish);
            assertThat(done.drainPermits()).isEqualTo(DiskWaits.MAX_PLACES);
        }
    }

    @Test
    void slowJobsFromManyThreadsDoNotPileUp() {
        int adders = 40;
        AtomicInteger open = new AtomicInteger();
        AtomicInteger peak = new AtomicInteger();
        try (DiskWaits waits = newCall();
                ExecutorService pool = Executors.newFixedThreadPool(adders)) {
            for (int job = 0; job < 4000; job++) {
                pool.execute(() -> {
                    peak.accumulateAndGet(open.incrementAndGet(), Math::max);
                    waits.add(
                            () -> {
                                LockSupport.parkNanos(2_000_000);
                                open.decrementAndGet();
                            },
                            1);
                });
            }
        }
        assertThat(open).hasValue(0);
        assertThat(peak)
                .hasValueBetween(DiskWaits.BATCH_PLACES, DiskWaits.MAX_PLACES + DiskWaits.MAX_JOBS + 2 * adders);
    }

    /// A job that never ran would leave its file open.
    @Test
    void everyJobRunsOnceWhateverFails() {
        AtomicInteger runs = new AtomicInteger();
        DiskWaits waits = newCall();
        IntStream.range(0, 1000)
                .parallel()
                .forEach(job -> waits.add(
                        () -> {
                            runs.incrementAndGet();
                            if (job % 7 == 0) {
                                throw new IllegalStateException("no room");
                            }
                        },
                        job % 100 == 0 ? 1 << 30 : 1));
        assertThatThrownBy(waits::finish).hasMessage("no room");
        assertThat(runs).hasValue(1000);
    }
}
