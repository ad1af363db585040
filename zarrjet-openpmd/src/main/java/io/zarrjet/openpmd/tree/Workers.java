package io.zarrjet.openpmd.tree;

import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// Spreads numbered tasks over the caller's thread and a pool of one less thread than there are cores.
///
/// The caller waits only for helpers that have started, so tasks may nest. No task outlives the call.
public final class Workers {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final long MIN_SHARED_BYTES = 1 << 19;

    private final long count;
    private final LongConsumer task;
    private final AtomicLong next = new AtomicLong();
    private int helping;
    private @Nullable Throwable failure;

    private Workers(long count, LongConsumer task) {
        this.count = count;
        this.task = task;
    }

    /// Runs tasks that write to `out`: on this thread alone if it is small, or confined to this thread.
    public static void fill(NdArray out, long count, LongConsumer task) {
        if (count > 1 && out.size() * out.dataType().itemSize() >= MIN_SHARED_BYTES && isShared(out)) {
            forEach(count, task);
        } else {
            new Workers(count, task).run(0);
        }
    }

    public static void forEach(long count, LongConsumer task) {
        new Workers(count, task).run(Math.min(count, CORES) - 1);
    }

    public static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("interrupted");
        }
    }

    private static boolean isShared(NdArray out) {
        if (out.dataType().isVariableLength()) {
            return false;
        }
        long[] ones = new long[out.rank()];
        Arrays.fill(ones, 1);
        return out.view(Region.ofShape(ones)).segment().isAccessibleBy(Pool.STRANGER);
    }

    private void run(long helpers) {
        for (long i = 0; i < helpers; i++) {
            Pool.THREADS.execute(this::help);
        }
        work();
        boolean interrupted = false;
        Throwable failed;
        synchronized (this) {
            while (helping > 0) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            failed = failure;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (failed instanceof Error error) {
            throw error;
        }
        if (failed instanceof RuntimeException exception) {
            throw exception;
        }
    }

    private void help() {
        synchronized (this) {
            helping++;
        }
        work();
        synchronized (this) {
            helping--;
            notifyAll();
        }
    }

    private void work() {
        try {
            for (long index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                checkInterrupt();
                task.accept(index);
            }
        } catch (RuntimeException | Error e) {
            next.set(count);
            synchronized (this) {
                failure = failure == null ? e : failure;
            }
        }
    }

    private static final class Pool {
        static final Thread STRANGER = Thread.ofPlatform().unstarted(() -> {});
        static final ExecutorService THREADS = Executors.newFixedThreadPool(
                Math.max(1, CORES - 1),
                Thread.ofPlatform().daemon().name("zarrjet-openpmd-", 0).factory());
    }
}
