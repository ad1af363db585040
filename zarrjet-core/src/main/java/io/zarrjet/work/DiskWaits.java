package io.zarrjet.work;

import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// A call's jobs that only wait for a disk, and so run beside the computing threads. A disk does many syncs at once
/// in little more time than one. They have platform threads, since a system call holds a virtual thread's carrier.
///
/// Jobs are gathered, and started in batches. Each sync also writes blocks that neighbouring files share,
/// and has less to write if no file has been made since the last.
public final class DiskWaits implements AutoCloseable {
    /// How many jobs run in the background in the whole process. Each may hold a file open.
    public static final int MAX_JOBS = 16;

    /// How many more may wait for a thread in the whole process. A job takes one place, and one more for each
    /// [#PLACE_BYTES].
    static final int MAX_PLACES = Math.min(OpenFiles.SHARE, 256);

    static final long PLACE_BYTES = 128 << 10;
    static final int BATCH_PLACES = MAX_PLACES / 2;

    private static final Semaphore SLOTS = new Semaphore(MAX_JOBS);
    private static final Semaphore PLACES = new Semaphore(MAX_PLACES);
    private static final Executor THREADS = Executors.newCachedThreadPool(DiskWaits::newThread);

    private final CallControl control;
    private final AtomicInteger started = new AtomicInteger();
    private final Semaphore ended = new Semaphore(0);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /// The jobs that no thread has taken yet, of which the last `gathered` wait for their batch. It guards the counts.
    private final ArrayDeque<Job> waiting = new ArrayDeque<>();

    private int gathered;
    private int gatheredPlaces;

    /// The threads in the background that will look for another job before they end.
    private int takers;

    private record Job(Runnable task, int places) {}

    public DiskWaits(CallControl control) {
        this.control = control;
    }

    private static Thread newThread(Runnable jobs) {
        Thread thread = new Thread(null, jobs, "zarrjet-disk", 0, false);
        thread.setDaemon(true);
        return thread;
    }

    /// Adds a job that syncs so many bytes. It runs by the end of [#close] at the latest. Where it finds neither a
    /// place nor a thread, the caller runs it. So nobody waits for another call's jobs.
    public void add(Runnable task, long bytes) {
        long places = 1 + bytes / PLACE_BYTES;
        if (places >= BATCH_PLACES || !PLACES.tryAcquire((int) places)) {
            startBatch();
            if (!recruit(task)) {
                run(task);
            }
        } else if (gather(new Job(task, (int) places))) {
            startBatch();
        }
    }

    /// Returns whether the batch is full.
    private boolean gather(Job job) {
        synchronized (waiting) {
            waiting.add(job);
            gathered++;
            gatheredPlaces += job.places();
            return gatheredPlaces >= BATCH_PLACES;
        }
    }

    private void startBatch() {
        int lacking;
        synchronized (waiting) {
            lacking = gathered;
            gathered = 0;
            gatheredPlaces = 0;
        }
        while (lacking > 0 && (recruit(null) || (!hasTakers() && runNext(false)))) {
            lacking--;
        }
    }

    private boolean hasTakers() {
        synchronized (waiting) {
            return takers > 0;
        }
    }

    /// @param first a job for the new thread, ahead of those that wait
    private boolean recruit(@Nullable Runnable first) {
        if (SLOTS.tryAcquire()) {
            try {
                // Under the lock, so that the thread is counted before it can end.
                synchronized (waiting) {
                    THREADS.execute(() -> runInBackground(first));
                    takers++;
                }
                started.incrementAndGet();
                return true;
            } catch (OutOfMemoryError noMoreThreads) {
                SLOTS.release();
            }
        }
        return false;
    }

    private void runInBackground(@Nullable Runnable first) {
        try {
            control.enter();
            if (first != null) {
                run(first);
            }
            while (runNext(true)) {}
        } finally {
            control.leave();
            SLOTS.release();
            ended.release();
        }
    }

    /// Returns false if no job is due.
    private boolean runNext(boolean inBackground) {
        Job job;
        synchronized (waiting) {
            if (waiting.size() == gathered) {
                takers -= inBackground ? 1 : 0;
                return false;
            }
            job = waiting.remove();
        }
        PLACES.release(job.places());
        run(job.task());
        return true;
    }

    private void run(Runnable task) {
        try {
            task.run();
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        }
    }

    /// Throws the first failure of a job, if there has been one.
    public void check() {
        JobLoop.rethrow(failure.get());
    }

    /// Waits for all jobs, and then does as [#check].
    public void finish() {
        close();
        check();
    }

    /// Waits for all jobs, which no thread may be adding just now.
    @Override
    public void close() {
        startBatch();
        while (runNext(false)) {}
        ended.acquireUninterruptibly(started.getAndSet(0));
    }
}
