package io.zarrjet.store.remote;

import io.zarrjet.io.ByteRange;
import io.zarrjet.store.common.Held;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// Lets threads that want adjoining ranges of one value at the same moment share a request, as a viewer's threads do
/// with the inner chunks of a shard.
///
/// 1. The first thread waits as long as [Patience] allows, and others that come meanwhile add their ranges.
/// 2. It then cuts the ranges into runs without a gap, so no byte is fetched that nobody wants.
/// 3. The thread with the last range of a run makes the request, and hands each range over as it arrives.
/// 4. Whoever is left unserved, for whatever reason, makes a request of its own. Only the first attempt is shared.
///
/// Nobody joins a request that is under way, so nobody gets a version from before its call.
final class Gatherings {
    /// A longer run would arrive sooner over several connections.
    static final long MAX_RUN_BYTES = 1 << 20;

    private final Downloads downloads;
    private final Patience patience;
    private final LongConsumer pause;
    private final Map<String, List<Wish>> open = new HashMap<>();

    /// @param pause waits for some nanoseconds
    Gatherings(Downloads downloads, Patience patience, LongConsumer pause) {
        this.downloads = downloads;
        this.patience = patience;
        this.pause = pause;
    }

    /// Returns the value with that range in hand, or null if the caller is to fetch it alone.
    ///
    /// @param location the URL for messages
    @Nullable
    RemoteSnapshot share(String key, String location, ByteRange range) {
        if (range.isSuffix() || range.length() == 0 || range.length() > MAX_RUN_BYTES / 2) {
            return null;
        }
        long nanos = patience.arrival(key, range, System.nanoTime());
        Wish wish = new Wish(range);
        List<Wish> wishes;
        boolean first;
        synchronized (open) {
            first = !open.containsKey(key);
            if (first && nanos == 0) {
                return null;
            }
            wishes = open.getOrDefault(key, new ArrayList<>());
            wishes.add(wish);
            open.put(key, wishes);
        }
        if (first) {
            lead(key, wishes, nanos);
        }
        Turn turn = wish.await(location);
        if (turn.others().isEmpty()) {
            return turn.served();
        }
        try {
            return downloads.requests().<@Nullable RemoteSnapshot>run(location, () -> fetch(key, turn, range));
        } finally {
            turn.abandon();
        }
    }

    private void lead(String key, List<Wish> wishes, long nanos) {
        try {
            try {
                pause.accept(nanos);
            } finally {
                synchronized (open) {
                    open.remove(key);
                }
            }
            dispatch(wishes);
        } catch (Throwable e) {
            wishes.forEach(wish -> wish.give(Turn.ALONE));
            throw e;
        }
    }

    private void dispatch(List<Wish> wishes) {
        wishes.sort((a, b) -> Long.compare(a.range().start(), b.range().start()));
        int runs = 0;
        for (int first = 0, last = 0; first < wishes.size(); first = ++last, runs++) {
            while (last + 1 < wishes.size() && continues(wishes.get(first), wishes.get(last), wishes.get(last + 1))) {
                last++;
            }
            wishes.get(last).give(new Turn(null, wishes.subList(first, last)));
        }
        if (runs == wishes.size()) {
            patience.waitedInVain();
        }
    }

    private static boolean continues(Wish first, Wish last, Wish next) {
        return Patience.precedes(last.range(), next.range())
                && next.range().start() - first.range().start()
                        <= MAX_RUN_BYTES - next.range().length();
    }

    /// Returns null on any reply but the very bytes asked for: [Downloads] knows what each of those means.
    private @Nullable RemoteSnapshot fetch(String key, Turn turn, ByteRange own) throws IOException {
        List<Wish> others = turn.others();
        int next = 0;
        while (next < others.size() && !others.get(next).isWaiting()) {
            next++;
        }
        long start = next < others.size() ? others.get(next).range().start() : own.start();
        long length = own.start() - start + own.length();
        try (Reply reply = downloads.origin().get(key, ContentRange.request(start, length), null)) {
            BusyException.check(reply);
            ContentRange sent = ContentRange.statusOf(reply) == 206 ? ContentRange.ofBody(reply) : null;
            if (sent == null || sent.start() != start || sent.end() - start != length) {
                return null;
            }
            for (Wish wish : others.subList(next, others.size())) {
                wish.give(new Turn(take(key, reply, sent, wish.range()), List.of()));
            }
            return take(key, reply, sent, own);
        } finally {
            turn.abandon();
        }
    }

    private RemoteSnapshot take(String key, Reply reply, ContentRange sent, ByteRange range) throws IOException {
        return new RemoteSnapshot(
                downloads, key, reply, sent.size(), Held.read(range.start(), reply.body(), range.length()));
    }

    /// What a thread is woken with: its range, or the others that it fetches for, or neither.
    private record Turn(@Nullable RemoteSnapshot served, List<Wish> others) {
        static final Turn ALONE = new Turn(null, List.of());

        void abandon() {
            if (served != null) {
                served.close();
            }
            for (Wish other : others) {
                other.give(ALONE);
            }
        }
    }

    /// A wish gets one turn. Any other is abandoned, as is one that its thread does not stay for.
    ///
    /// It is no future: waiting for one in a fork-join pool runs other tasks, which may need this thread.
    private record Wish(ByteRange range, AtomicReference<@Nullable Turn> turn, CountDownLatch given) {
        Wish(ByteRange range) {
            this(range, new AtomicReference<>(), new CountDownLatch(1));
        }

        boolean isWaiting() {
            return turn.get() == null;
        }

        void give(Turn offered) {
            if (turn.compareAndSet(null, offered)) {
                given.countDown();
            } else {
                offered.abandon();
            }
        }

        Turn await(String location) {
            Turn taken = null;
            try {
                given.await();
                taken = Objects.requireNonNull(turn.get());
                return taken;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException(location + ": interrupted");
            } finally {
                if (taken == null) {
                    Objects.requireNonNullElse(turn.getAndSet(Turn.ALONE), Turn.ALONE)
                            .abandon();
                }
            }
        }
    }
}
