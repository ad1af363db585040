package io.zarrjet.engine;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/// Loads that several threads share through a cache of futures.
///
/// A load that fails completes with null, which drops the entry. Those who waited then load for themselves, and so
/// get their own errors and are untouched by another call's cancellation.
final class SharedLoads {
    private SharedLoads() {}

    @SuppressWarnings({"unchecked", "NullAway"})
    static <T> CompletableFuture<T> mayComeToNothing(CompletableFuture<@Nullable T> load) {
        return load;
    }

    /// Unlike the future's own waits, this runs no other task of a fork-join pool on top of the caller.
    static <T> @Nullable T await(CompletableFuture<T> load) {
        try {
            if (!load.isDone()) {
                CountDownLatch done = new CountDownLatch(1);
                var _ = load.whenComplete((_, _) -> done.countDown());
                done.await();
            }
            return load.resultNow();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }
}
