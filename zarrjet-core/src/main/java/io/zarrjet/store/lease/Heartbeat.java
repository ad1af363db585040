package io.zarrjet.store.lease;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The thread that gives one holder's signs of life. It starts only when the first is due: most leases end long
/// before, and starting a thread would take longer than their work.
///
/// One timer starts them all. It makes no request, so a store that hangs delays no other holder.
final class Heartbeat implements Runnable {
    private static final ThreadFactory THREADS = Thread.ofPlatform()
            .name("zarrjet-lease")
            .daemon()
            .inheritInheritableThreadLocals(false)
            .factory();
    private static final ScheduledThreadPoolExecutor TIMER = new ScheduledThreadPoolExecutor(1, THREADS);

    // Cancelled starts stay queued. A new one then goes behind them, and need not wake the timer.
    static {
        TIMER.setKeepAliveTime(1, TimeUnit.SECONDS);
        TIMER.allowCoreThreadTimeOut(true);
    }

    private final Runnable beats;
    private @Nullable Future<?> due;
    private @Nullable Thread thread;
    private boolean stopped;

    Heartbeat(Runnable beats) {
        this.beats = beats;
    }

    synchronized void startAfter(long millis) {
        due = TIMER.schedule(this, millis, TimeUnit.MILLISECONDS);
    }

    @Override
    public synchronized void run() {
        if (!stopped) {
            thread = THREADS.newThread(beats);
            thread.start();
        }
    }

    /// Keeps the thread from starting. If it has, it is returned, and the caller must make it end.
    synchronized @Nullable Thread stop() {
        stopped = true;
        if (due != null) {
            due.cancel(false);
        }
        return thread;
    }
}
