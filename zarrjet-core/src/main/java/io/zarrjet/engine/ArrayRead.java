package io.zarrjet.engine;

import io.zarrjet.codec.chain.ChunkCodec;
import io.zarrjet.codec.chain.ShardCodec;
import io.zarrjet.codec.chain.ShardIndex;
import io.zarrjet.codec.chain.Strips;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.ValueChangedException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.store.Snapshot;
import io.zarrjet.work.Allowance;
import io.zarrjet.work.Work;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One read call.
public final class ArrayRead {
    /// How often a chunk that keeps being replaced is opened again.
    private static final int ATTEMPTS = 20;

    private static final int LANES = Runtime.getRuntime().availableProcessors();

    private final StoredArray array;
    private final Work work;

    /// The most bytes that opening a chunk has fetched in this call, and 0 before the first.
    private volatile long largestFetch;

    public ArrayRead(StoredArray array, Work work) {
        this.array = array;
        this.work = work;
    }

    public void run(Piece piece) {
        Piece.Split split = piece.split(array.grid());
        long count = split.size();
        if (count == 1 || work.isRemote()) {
            work.forEachRequest(count, array.jobBytes(), number -> read(split, number));
            return;
        }
        // Neighbouring chunks share pages and cache lines of the result. So a job is a run of them, and jobs that run
        // together come from far apart: two threads that fault on one huge page would both clear it.
        long run = Math.clamp((2L << 20) / array.chunkBytes(), 1, Math.clamp(count / (8L * LANES), 1, 256));
        long runsInLane = Math.ceilDiv(Math.ceilDiv(count, run), LANES);
        work.forEach(runsInLane * LANES, run * array.jobBytes(), job -> {
            long first = (job % LANES * runsInLane + job / LANES) * run;
            read(split, first, (int) Math.min(count - first, run));
        });
    }

    private void read(Piece.Split split, long first, int count) {
        ChunkCodec codec =
                count > 1 && array.grid().isRegular() && array.settings().cache() == null
                        ? array.codec(split.cell(first))
                        : null;
        if (codec == null || !Strips.suit(codec)) {
            for (int i = 0; i < count; i++) {
                read(split, first + i);
            }
            return;
        }
        Piece[] pieces = new Piece[count];
        long elements = 0;
        for (int i = 0; i < count; i++) {
            pieces[i] = split.piece(first + i);
            elements += pieces[i].size();
        }
        Strips.decode(pieces, codec.layout(), work, (i, piece) -> read(split.cell(first + i), piece));
        work.control().advance(elements);
    }

    private void read(Piece.Split split, long number) {
        long[] cell = split.cell(number);
        Piece piece = split.piece(number);
        DecodedCache cache = array.settings().cache();
        if (cache == null) {
            read(cell, piece);
        } else {
            cache.read(array, cell, piece, work, part -> read(cell, part));
        }
        work.control().advance(piece.size());
    }

    /// Reads a piece of one stored value. A repeat overwrites all of the piece, so two versions never mix.
    ///
    /// @return whether the value is stored
    public boolean read(long[] cell, Piece piece) {
        String key = array.key(cell);
        for (int attempt = 1; ; attempt++) {
            work.control().check();
            try {
                return attempt(cell, key, piece);
            } catch (ZarrException e) {
                if (!(e instanceof ValueChangedException) || attempt == ATTEMPTS) {
                    throw e.at(array.store().locate(key));
                }
            }
        }
    }

    private boolean attempt(long[] cell, String key, Piece piece) {
        ChunkCodec codec = array.codec(cell);
        if (!(codec instanceof ShardCodec shard)) {
            return fetch(codec, key, piece, codec.firstRead(piece, work), null);
        } else if (shard.isReadWhole(piece, array.bounds(cell), work)) {
            return fetch(codec, key, piece, ByteRange.ALL, null);
        } else if (!work.isRemote() && shard.index().size() < IndexCache.MIN_LOCAL_BYTES) {
            return fetch(codec, key, piece, shard.index().range(), null);
        } else {
            try (IndexCache.Lookup lookup = IndexCache.find(array, cell)) {
                ShardIndex known = lookup.index();
                return fetch(
                        codec,
                        key,
                        piece,
                        known == null ? shard.index().range() : shard.firstRead(piece, known, work),
                        lookup);
            }
        }
    }

    private boolean fetch(
            ChunkCodec codec, String key, Piece piece, ByteRange hint, IndexCache.@Nullable Lookup lookup) {
        long expected = Math.min(
                hint.length(), largestFetch > 0 ? largestFetch : codec.layout().byteSize());
        try (Allowance.Share share = work.isRemote() ? work.admitted().take(expected) : null;
                StoredChunk stored = array.open(key, hint, work)) {
            if (stored == null) {
                codec.layout().readAbsent(piece, work);
                return false;
            }
            if (share != null) {
                share.resize(stored.hintSize());
                largestFetch = Math.max(largestFetch, hint.length() == Long.MAX_VALUE ? stored.hintSize() : 0);
            }
            if (lookup != null) {
                lookup.attach(stored);
            }
            try {
                codec.decode(stored, piece, work);
                return true;
            } catch (CorruptDataException e) {
                throw wasAppendedTo(key, stored) ? new ValueChangedException("the shard keeps changing") : e;
            }
        }
    }

    /// An append that is rolled back and made anew changes bytes under a reader, who then sees what looks like
    /// damage.
    private boolean wasAppendedTo(String key, StoredChunk stored) {
        if (!array.store().traits().isAppendable()) {
            return false;
        }
        try (Snapshot now = array.store().open(key, ByteRange.NONE)) {
            return now == null || !Objects.equals(now.version(), stored.version());
        }
    }
}
