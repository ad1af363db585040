package io.zarrjet.store.lease;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.buffer.StoreReads;
import io.zarrjet.store.key.Keys;
import java.util.ArrayDeque;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// The empty value that shows others a running writer, and its signs of life.
///
/// A sign of life is a second empty value, `NAME.N`. The holder stores the next one, then looks whether its marker
/// is still there, and deletes the one before. Whoever evicts it deletes the marker, and then lists again. So
/// either the holder learns of the eviction, or the other sees the new sign, and no conditional write is needed.
final class LeaseMarker implements Runnable, AutoCloseable {
    private static final ByteSource EMPTY = ByteSource.of(new byte[0]);
    private static final int MAX_SLOW_RENEWALS = 3;

    private final Store store;
    private final String prefix;
    private final LeaseHolder holder;
    private final String key;
    private final LeaseTiming timing = LeaseTiming.current;
    private final ReentrantLock renewing = new ReentrantLock();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Heartbeat heartbeat = new Heartbeat(this);
    private final ArrayDeque<String> signs = new ArrayDeque<>();
    private Store.@Nullable Lock lock;

    private long beats;
    private volatile boolean evicted;

    // Both clocks, because the steady one stands still while the machine sleeps.
    private volatile long confirmed = LeaseTiming.now();
    private volatile long confirmedByWall = System.currentTimeMillis();

    private LeaseMarker(Store store, String prefix, LeaseRole role) {
        this.store = store;
        this.prefix = prefix;
        holder = LeaseHolder.begin(role);
        key = prefix + Keys.WRITERS + holder.name();
    }

    static LeaseMarker put(Store store, String prefix, LeaseRole role) {
        LeaseMarker marker = new LeaseMarker(store, prefix, role);
        try {
            // Creating needs no lock otherwise, and so works where there are none.
            marker.lock = role == LeaseRole.CREATE ? null : store.lock(marker.key);
            store.put(marker.key, EMPTY, Condition.ALWAYS);
            marker.heartbeat.startAfter(marker.timing.beat());
            return marker;
        } catch (RuntimeException | Error e) {
            marker.close();
            throw e;
        }
    }

    String name() {
        return holder.name();
    }

    @Override
    public void run() {
        try {
            for (long wait = 0; !ended.await(wait, TimeUnit.MILLISECONDS) && !evicted; wait = timing.beat()) {
                try {
                    renewIfOlderThan(timing.beat() / 2);
                } catch (RuntimeException e) {
                    // If this goes on, the holder renews before its next change, and gets the failure itself.
                }
            }
        } catch (InterruptedException e) {
            // Then too, the holder renews.
        }
    }

    /// Throws unless nobody can have evicted this holder yet.
    void check() {
        for (int tries = 0; !evicted && age() > timing.validity(); tries++) {
            if (tries == MAX_SLOW_RENEWALS) {
                throw new StoreException("the store answers too slowly to keep other writers away")
                        .at(store.locate(prefix));
            }
            renewIfOlderThan(timing.validity());
        }
        if (evicted) {
            throw new StoreException("another writer has taken this place over, after this process gave no sign of"
                            + " life; if it was frozen in mid-request, check what that writer stored")
                    .at(store.locate(prefix));
        }
    }

    private long age() {
        return Math.max(LeaseTiming.now() - confirmed, System.currentTimeMillis() - confirmedByWall);
    }

    private void renewIfOlderThan(long age) {
        renewing.lock();
        try {
            if (!evicted && age() > age) {
                renew();
            }
        } finally {
            renewing.unlock();
        }
    }

    private void renew() {
        long start = LeaseTiming.now();
        long startByWall = System.currentTimeMillis();
        signs.add(key + "." + ++beats);
        store.put(signs.getLast(), EMPTY, Condition.ALWAYS);
        if (!StoreReads.exists(store, key)) {
            evicted = true;
            return;
        }
        confirmed = start;
        confirmedByWall = startByWall;
        while (signs.size() > 1) {
            remove(signs.removeFirst());
        }
    }

    private void remove(String value) {
        try {
            store.delete(value, Condition.ALWAYS);
        } catch (ZarrException e) {
            // The work has not failed, and what stays counts as dead once this process has ended, at the latest.
        }
    }

    /// Interrupts wait until it is done: a marker left by a process that goes on would keep others out.
    @Override
    public void close() {
        ended.countDown();
        boolean interrupted = Thread.interrupted();
        try (Store.Lock _ = lock) {
            Thread beating = heartbeat.stop();
            while (beating != null && beating.isAlive()) {
                try {
                    beating.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            signs.add(key);
            for (String value : signs) {
                while (!removeUnlessInterrupted(value)) {
                    interrupted = true;
                }
            }
        } finally {
            holder.end();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /// Returns false, and clears the flag, if an interrupt came meanwhile.
    private boolean removeUnlessInterrupted(String value) {
        try {
            remove(value);
        } catch (CancellationException e) {
            if (!Thread.currentThread().isInterrupted()) {
                throw e;
            }
        }
        return !Thread.interrupted();
    }
}
