package io.zarrjet.codec.shard;

import io.zarrjet.codec.chunk.Sink;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.ZarrException;
import io.zarrjet.work.Work;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Writes a shard from front to back, in time linear in its inner chunks.
///
/// Inner chunks are encoded in parallel but placed in their order, so the bytes are the same on every run.
public final class ShardBuilder {
    private final ShardCodec codec;
    private final Sink out;
    private final Work work;
    /// Where the shard starts in `out`. A nested shard follows its neighbours, and counts offsets from its own
    /// start.
    private final long origin;

    private final long[] entries;
    private final BitSet placed;
    private @Nullable Consumer<ByteSource> indexAtStart;

    public ShardBuilder(ShardCodec codec, Sink out, Work work) {
        this(codec, out, work, out.size(), ShardIndex.emptyEntries(codec.innerCount()), new BitSet());
    }

    private ShardBuilder(ShardCodec codec, Sink out, Work work, long origin, long[] entries, BitSet placed) {
        this.codec = codec;
        this.out = out;
        this.work = work;
        this.origin = origin;
        this.entries = entries;
        this.placed = placed;
    }

    /// A builder that keeps the inner chunks of an old shard where they are. `out` must start at that shard's end.
    public static ShardBuilder after(ShardIndex old, ShardCodec codec, Sink out, Work work) {
        return new ShardBuilder(codec, out, work, 0, old.entries().clone(), new BitSet());
    }

    /// A builder that goes on from here and leaves this one as it is. `next` must start where this one's sink ends.
    public ShardBuilder fork(Sink next) {
        ShardBuilder fork = new ShardBuilder(codec, next, work, origin, entries.clone(), (BitSet) placed.clone());
        fork.indexAtStart = indexAtStart;
        return fork;
    }

    /// Says that what was written so far has moved, so that an index at the start must go there too.
    public void redirectIndex(Sink.Target target) {
        if (indexAtStart != null) {
            indexAtStart = index -> target.write(origin, index);
        }
    }

    /// The entries so far.
    public ShardIndex index() {
        return new ShardIndex(entries, out.size() - origin);
    }

    /// Whether an inner chunk was added, even if as an absent one.
    public boolean isPlaced(int number) {
        return placed.get(number);
    }

    public void add(InnerBatch batch) {
        if (codec.index().atStart() && indexAtStart == null && batch.size() > 0) {
            indexAtStart = out.skip(codec.index().size());
        }
        batch.placeIn(out, origin, entries, placed);
    }

    /// Adds the changed inner chunks, and between them, as stored bytes, those of `old` that are not yet placed.
    public void merge(InnerChanges changes, @Nullable StoredShard old) {
        add(changes, old, old);
    }

    /// Adds only the changed inner chunks.
    public void addChanged(InnerChanges changes, StoredShard old) {
        add(changes, old, null);
    }

    private void add(InnerChanges changes, @Nullable StoredShard old, @Nullable StoredShard carried) {
        BitSet done = (BitSet) placed.clone();
        InnerBatch.Filler filler = (batch, from, to) -> {
            int[] next = {from == 0 ? 0 : changes.number(from - 1) + 1};
            changes.encode(from, to, old, work, (inner, encoder) -> {
                if (carried != null) {
                    batch.carryOver(carried, next[0], inner, done);
                }
                try {
                    batch.add(inner, encoder);
                } catch (ZarrException e) {
                    throw codec.within(inner, e);
                }
                next[0] = inner + 1;
            });
            if (carried != null && to == changes.count()) {
                batch.carryOver(carried, next[0], carried.index().count(), done);
            }
        };
        InnerBatch.forEach(codec.inner(), changes.count(), work, filler, this::add);
    }

    public boolean isEmpty() {
        for (int at = 1; at < entries.length; at += 2) {
            if (entries[at] != ShardIndex.ABSENT) {
                return false;
            }
        }
        return true;
    }

    /// Writes the index, or returns false, having written nothing, if no inner chunk is stored.
    public boolean finish() {
        if (isEmpty()) {
            return false;
        }
        codec.index().write(entries, indexAtStart != null ? indexAtStart : this::appendIndex);
        return true;
    }

    private void appendIndex(ByteSource index) {
        index.read(0, out.reserve(index.size()));
        out.advance(index.size());
    }
}
