package io.zarrjet.store.remote;

import io.zarrjet.io.StoreException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.StoreTraits;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Runs one store's requests: a bounded number at a time, each repeated with growing pauses while it fails in a way
/// that may pass.
public final class Requests {
    // A name that does not resolve, or a closed port, is usually a typing error: say so soon.
    private static final int MAX_RETRIES_UNREACHABLE = 3;

    private final StoreOptions options;
    private final Semaphore slots;
    private final Set<Thread> holders = ConcurrentHashMap.newKeySet();

    public Requests(StoreOptions options) {
        this.options = options;
        this.slots = new Semaphore(options.maxConcurrentRequests());
    }

    /// The traits of a store that makes its requests here. A round trip takes about as long as a megabyte.
    public StoreTraits traits() {
        return StoreTraits.remote(options.maxConcurrentRequests(), 1 << 20);
    }

    /// Returns what the first attempt returns that throws no [IOException].
    ///
    /// @param location the URL for messages
    /// @throws StoreException if the attempts run out
    /// @throws CancellationException if the thread is interrupted
    public <T extends @Nullable Object> T run(String location, Attempt<T> attempt) {
        long firstFailure = 0;
        try {
            for (int failures = 0; ; failures++) {
                IOException failure;
                try {
                    return inSlot(attempt);
                } catch (IOException e) {
                    failure = e;
                }
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                firstFailure = failures == 0 ? System.nanoTime() : firstFailure;
                Thread.sleep(pause(failure, failures, (System.nanoTime() - firstFailure) / 1_000_000));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException(location + ": interrupted");
        } catch (ZarrException e) {
            throw e.at(location);
        }
    }

    /// Whether this thread is within an attempt.
    boolean holdsSlot() {
        return holders.contains(Thread.currentThread());
    }

    /// An upload may read its body from this same store. That read shares the upload's slot, or it could wait for
    /// one forever.
    private <T extends @Nullable Object> T inSlot(Attempt<T> attempt) throws IOException, InterruptedException {
        if (holdsSlot()) {
            return attempt.run();
        }
        Thread thread = Thread.currentThread();
        slots.acquire();
        try {
            holders.add(thread);
            return attempt.run();
        } finally {
            holders.remove(thread);
            slots.release();
        }
    }

    /// How many milliseconds to wait. Throws where it is time to give up.
    private long pause(IOException failure, int earlierFailures, long spentMillis) {
        if (failure.getCause() instanceof CertificateException refused) {
            throw new StoreException(
                    "the server's certificate is not accepted: " + refused.getMessage()
                            + "; check the host's name, or name a trust store with -Djavax.net.ssl.trustStore",
                    failure);
        }
        int retries = options.retries();
        if (failure instanceof UnknownHostException || failure instanceof ConnectException) {
            retries = Math.min(retries, MAX_RETRIES_UNREACHABLE);
        }
        long longest = options.retryDelay().toMillis() << Math.min(earlierFailures, 6);
        long asked = failure instanceof BusyException busy ? busy.waitMillis() : 0;
        // Random, so that requests that failed together do not come back together.
        long pause = Math.max(asked, ThreadLocalRandom.current().nextLong(longest / 2, longest + 1));
        if (earlierFailures < retries
                && spentMillis + pause <= options.retryWindow().toMillis()) {
            return pause;
        }
        throw new StoreException(
                describe(failure) + (asked > 0 ? ", with a request to wait " + asked / 1000 + " s" : "")
                        + "; gave up after " + (earlierFailures == 0 ? "1 attempt" : earlierFailures + 1 + " attempts"),
                failure);
    }

    private static String describe(IOException failure) {
        return switch (failure) {
            case UnknownHostException _ -> "the host name is not known";
            case SocketTimeoutException _ -> "timed out waiting for the server";
            default -> failure.getMessage() == null ? failure.toString() : failure.getMessage();
        };
    }

    /// One try, which throws [IOException] if another may succeed.
    public interface Attempt<T extends @Nullable Object> {
        T run() throws IOException;
    }
}
