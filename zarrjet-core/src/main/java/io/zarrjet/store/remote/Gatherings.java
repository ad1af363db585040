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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// Lets threads that want adjoining ranges of one value at the same moment share a request, as a viewer's threads do
/// with the inner chunks of a shard.
///
/// 1. The first thread waits as long as [Patience] allows, and others that come meanwhile add their ranges.
/// 2. It then cuts the ranges into runs without a gap, so no byte is fetched that nobody wants.
/// 3. The thread with the last range of a run makes the request, and hands each range over as it arrives.
/// 4. Whoever is left unserved, for whatever reason, makes a request of its own.
///
/// Nobody joins a request that is under way, so nobody gets a version from before its call.
final class Gatherings {
    /// A longer run would arrive sooner over several connections.
    static final long MAX_RUN_BYTES = 1 << 20;

    private final Downloads downloads;
    private final Patience patience;
    private final LongConsumer pause;
    private final Map<String, List<Wish>> open = new HashMap<>();

    /// @param pause waits for some nanoseconds, and throws nothing
    Gatherings(Downloads downloads, Patience patience, LongConsumer pause) {
        this.downloads = downloads;
        this.patience = patience;
        this.pause = pause;
    }

    /// Returns the value with that range in hand, or null if the caller is to fetch it alone.
    @Nullable
    RemoteSnapshot share(String key, ByteRange range) {
        if (range.isSuffix() || range.length() == 0 || range.length() > MAX_RUN_BYTES / 2) {
            return null;
        }
        long nanos = patience.arrival(key, range, System.nanoTime());
        Wish wish = new Wish(range, new CompletableFuture<>());
        boolean first;
        synchronized (open) {
            first = !open.containsKey(key);
            if (first && nanos == 0) {
                return null;
            }
            open.computeIfAbsent(key, _ -> new ArrayList<>()).add(wish);
        }
        if (first) {
            pause.accept(nanos);
            dispatch(key);
        }
        String location = downloads.origin().locate(key);
        Turn turn = wish.await(location);
        if (turn.others().isEmpty()) {
            return turn.served();
        }
        try {
            return downloads.requests().<@Nullable RemoteSnapshot>run(location, () -> fetch(key, turn.others(), range));
        } finally {
            turn.abandon();
        }
    }

    private void dispatch(String key) {
        List<Wish> wishes;
        synchronized (open) {
            wishes = Objects.requireNonNull(open.remove(key));
        }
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
    private @Nullable RemoteSnapshot fetch(String key, List<Wish> others, ByteRange own) throws IOException {
        int next = 0;
        while (next < others.size() && others.get(next).turn().isDone()) {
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
    private record Wish(ByteRange range, CompletableFuture<Turn> turn) {
        void give(Turn given) {
            if (!turn.complete(given)) {
                given.abandon();
            }
        }

        Turn await(String location) {
            try {
                return turn.get();
            } catch (InterruptedException e) {
                give(Turn.ALONE);
                turn.join().abandon();
                Thread.currentThread().interrupt();
                throw new CancellationException(location + ": interrupted");
            } catch (ExecutionException e) {
                throw new IllegalStateException("a turn never fails", e);
            }
        }
    }
}
