package io.zarrjet.engine;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/// Loads that several threads share through a cache of futures.
///
/// A load that fails completes with null, which drops the entry. Those who waited then load for themselves, and so get
/// their own errors and are untouched by another call's cancellation.
final class Caches {
    private Caches() {}

    @SuppressWarnings({"unchecked", "NullAway"})
    static <T> CompletableFuture<T> mayComeToNothing(CompletableFuture<@Nullable T> load) {
        return load;
    }

    static <T> @Nullable T await(CompletableFuture<T> load) {
        try {
            return load.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        } catch (ExecutionException e) {
            throw new IllegalStateException("a shared load never fails", e);
        }
    }
}
