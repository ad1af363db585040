package io.zarrjet.engine.read;

import io.zarrjet.codec.array.Strips;
import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.codec.shard.ShardCodec;
import io.zarrjet.codec.shard.ShardIndex;
import io.zarrjet.engine.DecodedCache;
import io.zarrjet.engine.IndexCache;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.StoredChunk;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.ValueChangedException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.ValuePlacements;
import io.zarrjet.work.ByteBudget;
import io.zarrjet.work.Work;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One read call.
public final class ArrayRead {
    /// How often a chunk that keeps being replaced is opened again.
    private static final int ATTEMPTS = 20;

    private static final int LANES = Runtime.getRuntime().availableProcessors();

    private final StoredArray array;
    private final Work work;
    private final boolean cachesIndexes;
    private final @Nullable StoredCells present;

    /// The most bytes that opening a chunk has fetched in this call, and 0 before the first.
    private volatile long largestFetch;

    public ArrayRead(StoredArray array, Work work) {
        this(array, work, true, null);
    }

    private ArrayRead(StoredArray array, Work work, boolean cachesIndexes, @Nullable StoredCells present) {
        this.array = array;
        this.work = work;
        this.cachesIndexes = cachesIndexes;
        this.present = present;
    }

    /// A read that takes every shard index from the store.
    public static ArrayRead uncached(StoredArray array, Work work) {
        return new ArrayRead(array, work, false, null);
    }

    /// A read that asks only for some values, and takes the rest for absent.
    public static ArrayRead among(StoredCells present, StoredArray array, Work work) {
        return new ArrayRead(array, work, true, present);
    }

    public void run(Piece piece) {
        Piece.Split split = piece.split(array.grid());
        long count = split.size();
        ValuePlacements placements =
                count > 1 && work.isRemote() && array.settings().cache() == null
                        ? array.store().placements()
                        : null;
        if (placements != null) {
            new PackedRead(array, placements, split, work, number -> read(split, number)).run();
            return;
        }
        if (count == 1) {
            // Not through a loop, which the compiler would build again with all of a chunk's read inside it.
            work.control().check();
            read(split, 0);
            return;
        }
        if (work.isRemote()) {
            work.forEachRequest(count, array.jobBytes(), number -> read(split, number));
            return;
        }
        // Neighbouring chunks share pages and cache lines of the result. So a job is a run of them, and jobs that run
        // together come from far apart: two threads that fault on one huge page would both clear it.
        long run = Math.clamp((2L << 20) / array.shardBytes(), 1, Math.clamp(count / (8L * LANES), 1, 256));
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
        try (Work.Reservation _ = work.coding(count * codec.layout().byteSize())) {
            Strips.decode(pieces, codec.layout(), work, (i, piece) -> read(split.cell(first + i), piece));
        }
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
        ChunkCodec codec = array.codec(cell);
        if ((present == null || present.has(cell)) && open(cell, piece, stored -> codec.decode(stored, piece, work))) {
            return true;
        }
        try {
            codec.layout().readAbsent(piece, work);
            return false;
        } catch (ZarrException e) {
            throw e.at(array.locate(cell));
        }
    }

    /// The index of a shard, or null if the shard is absent.
    @Nullable
    ShardIndex index(long[] cell, ShardCodec codec) {
        ShardIndex[] found = new ShardIndex[1];
        return open(cell, null, stored -> found[0] = stored.asShard(codec).index()) ? found[0] : null;
    }

    /// Opens a stored value with a request for what a piece needs first, and gives it to `user`. If the value is
    /// replaced meanwhile, it does both again.
    ///
    /// @param piece null for a shard's index alone
    /// @return whether the value is stored
    public boolean open(long[] cell, @Nullable Piece piece, Consumer<StoredChunk> user) {
        String key = array.key(cell);
        for (int attempt = 1; ; attempt++) {
            work.control().check();
            ChunkCodec codec = array.codec(cell);
            try (Work.Reservation _ = work.isRemote() ? null : work.coding(weight(codec, piece))) {
                return attempt(cell, codec, key, piece, user);
            } catch (ZarrException e) {
                if (!(e instanceof ValueChangedException) || attempt == ATTEMPTS) {
                    throw e.at(array.store().locate(key));
                }
            }
        }
    }

    /// Small inner chunks are read several at a time, if the piece has several.
    private long weight(ChunkCodec codec, @Nullable Piece piece) {
        long wanted = piece == null ? 0 : piece.size() * codec.layout().type().itemSize();
        return Math.max(codec.decodingBytes(work), Math.min(wanted, 1L << 20));
    }

    private boolean attempt(
            long[] cell, ChunkCodec codec, String key, @Nullable Piece piece, Consumer<StoredChunk> user) {
        if (!(codec instanceof ShardCodec shard)) {
            return fetch(codec, key, codec.firstRead(Objects.requireNonNull(piece), work), null, user);
        } else if (piece != null && shard.isReadWhole(piece, array.bounds(cell), work)) {
            return fetch(codec, key, ByteRange.ALL, null, user);
        } else if (!cachesIndexes || (!work.isRemote() && shard.index().size() < IndexCache.MIN_LOCAL_BYTES)) {
            return fetch(codec, key, shard.index().range(), null, user);
        }
        try (IndexCache.Lookup lookup = IndexCache.find(array, cell)) {
            ShardIndex known = lookup.index();
            ByteRange hint = known == null
                    ? shard.index().range()
                    : piece == null ? ByteRange.NONE : shard.firstRead(piece, known, work);
            return fetch(codec, key, hint, lookup, user);
        }
    }

    private boolean fetch(
            ChunkCodec codec,
            String key,
            ByteRange hint,
            IndexCache.@Nullable Lookup lookup,
            Consumer<StoredChunk> user) {
        long expected = Math.min(hint.length(), largestFetch > 0 ? largestFetch : firstGuess(codec));
        try (ByteBudget.Share share = work.isRemote() ? work.admitted().take(expected) : null;
                StoredChunk stored = array.open(key, hint, work)) {
            if (stored == null) {
                return false;
            }
            if (share != null) {
                share.resize(stored.hintSize());
                largestFetch = Math.max(largestFetch, hint.length() == Long.MAX_VALUE ? stored.hintSize() : 0);
            }
            if (lookup != null) {
                lookup.attach(stored);
            }
            try (Work.Reservation _ = decodingFetched(codec, work)) {
                user.accept(stored);
                return true;
            } catch (CorruptDataException e) {
                throw wasAppendedTo(key, stored) ? new ValueChangedException("the shard keeps changing") : e;
            }
        }
    }

    /// Reserves what decoding a fetched value takes. Virtual threads decode only as many at once as they have
    /// carriers.
    static Work.@Nullable Reservation decodingFetched(ChunkCodec codec, Work work) {
        return work.isRemote() && !Thread.currentThread().isVirtual() ? work.coding(codec.decodingBytes(work)) : null;
    }

    /// Nothing tells the size of variable-length elements before some have come.
    private long firstGuess(ChunkCodec codec) {
        boolean unknown = codec.layout().type().isVariableLength();
        return Math.max(codec.layout().byteSize(), unknown ? work.settings().budget() / 32 : 0);
    }

    /// An append that is rolled back and made anew changes bytes under a reader, who then sees what looks like
    /// damage.
    private boolean wasAppendedTo(String key, StoredChunk stored) {
        return array.store().traits().isAppendable() && hasChanged(key, stored);
    }

    /// Asks the store whether an open value is no longer its latest.
    public boolean hasChanged(String key, StoredChunk stored) {
        try (Snapshot now = array.store().open(key, ByteRange.NONE)) {
            return now == null || !Objects.equals(now.version(), stored.version());
        }
    }
}
