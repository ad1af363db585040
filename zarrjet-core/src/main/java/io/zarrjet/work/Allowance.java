package io.zarrjet.work;

import java.util.concurrent.CancellationException;

/// A number of bytes that jobs share. A job that needs more than all of it runs when no other holds any.
public final class Allowance {
    private final long limit;
    private long used;

    Allowance(long limit) {
        this.limit = limit;
    }

    /// Waits for room.
    public synchronized Share take(long bytes) {
        try {
            while (used > 0 && bytes > limit - used) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
        used += bytes;
        return new Share(bytes);
    }

    public final class Share implements AutoCloseable {
        private long bytes;

        private Share(long bytes) {
            this.bytes = bytes;
        }

        /// Corrects an estimate, without waiting.
        public void resize(long actual) {
            synchronized (Allowance.this) {
                used += actual - bytes;
                bytes = actual;
                Allowance.this.notifyAll();
            }
        }

        @Override
        public void close() {
            resize(0);
        }
    }
}
