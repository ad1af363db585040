package io.zarrjet.codec.shard;

import io.zarrjet.codec.array.Strips;
import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.codec.chunk.Sink;
import io.zarrjet.io.ByteSource;
import io.zarrjet.work.OverflowBytes;
import io.zarrjet.work.Work;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Inner chunks that one thread encoded, and that wait for their place in a shard.
public final class InnerBatch implements Work.Held {
    /// About how many decoded bytes make a batch: enough for one efficient write, and few enough for the cache.
    private static final long BYTES = 512L << 10;

    private final Sink bytes;
    private final Work work;

    /// Where chunks of variable-length elements go, whose number says nothing of their size. Else null.
    private final @Nullable OverflowBytes items;

    /// How many of those bytes are not yet part of [#bytes].
    private long unsettled;

    private int[] numbers = new int[8];
    private long[] lengths = new long[8];
    private int count;

    private InnerBatch(long blockSize, boolean variable, Work work) {
        this.work = work;
        bytes = Sink.holding(blockSize, work);
        items = variable ? new OverflowBytes(work.limit().overflow()) : null;
        if (items != null) {
            bytes.keep(items);
        }
    }

    /// A batch that `filler` adds about `expected` inner chunks to.
    public static InnerBatch of(ChunkCodec inner, int expected, Work work, Consumer<InnerBatch> filler) {
        long each = inner.layout().byteSize();
        InnerBatch batch = new InnerBatch(
                expected < 2 ? 0 : expected * each + each / 8 + 1024,
                inner.layout().type().isVariableLength(),
                work);
        try {
            filler.accept(batch);
            batch.settle();
            return batch;
        } catch (RuntimeException | Error e) {
            batch.close();
            throw e;
        }
    }

    /// Adds inner chunks `from` to `to`, exclusive, of some list to a batch.
    public interface Filler {
        void fill(InnerBatch batch, int from, int to);
    }

    /// Fills batches with a list of `count` inner chunks in parallel, and consumes them in order. There is a batch
    /// even if the list is empty.
    public static void forEach(ChunkCodec inner, int count, Work work, Filler filler, Consumer<InnerBatch> consumer) {
        int capacity = capacity(inner);
        LongFunction<InnerBatch> encode = number -> {
            int from = (int) number * capacity;
            int to = Math.min(count, from + capacity);
            return of(inner, to - from, work, batch -> filler.fill(batch, from, to));
        };
        long batches = Math.max(1, Math.ceilDiv(count, capacity));
        work.forEachInOrder(batches, capacity * inner.layout().byteSize(), encode, consumer);
    }

    /// How many inner chunks make a batch.
    public static int capacity(ChunkCodec inner) {
        long each = inner.layout().byteSize();
        long strip = Strips.suit(inner) ? Math.min(4 * each, Strips.MAX_STRIP_BYTES) : 0;
        return Math.clamp(Math.max(BYTES, strip) / each, 1, 4096);
    }

    /// Adds the inner chunk that `encoder` writes, or marks it absent if that returns false.
    public void add(int number, Predicate<Sink> encoder) {
        if (items != null) {
            try (Sink chunk = Sink.holding(0, work)) {
                note(number, encoder.test(chunk) ? chunk.size() : ShardIndex.ABSENT);
                chunk.forEachPart(items::append);
                unsettled += chunk.size();
            }
            return;
        }
        long before = bytes.size();
        boolean stored = encoder.test(bytes);
        note(number, stored ? bytes.size() - before : ShardIndex.ABSENT);
    }

    /// Adds inner chunks `from` to `to` of an old shard as stored bytes, neighbours as one range.
    void carryOver(StoredShard old, int from, int to, BitSet except) {
        ShardIndex index = old.index();
        long start = 0;
        long end = 0;
        for (int number = from; number < to; number++) {
            if (!except.get(number) && index.has(number)) {
                if (index.offset(number) != end) {
                    append(old.bytes(), start, end);
                    start = end = index.offset(number);
                }
                end += index.length(number);
                note(number, index.length(number));
            }
        }
        append(old.bytes(), start, end);
    }

    private void append(ByteSource shard, long start, long end) {
        if (end > start) {
            settle();
            bytes.append(shard.slice(start, end - start));
        }
    }

    private void settle() {
        if (items != null && unsettled > 0) {
            bytes.append(items.slice(items.size() - unsettled, unsettled));
            unsettled = 0;
        }
    }

    private void note(int number, long length) {
        if (count == numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * count);
            lengths = Arrays.copyOf(lengths, 2 * count);
        }
        numbers[count] = number;
        lengths[count++] = length;
    }

    long size() {
        return bytes.size();
    }

    /// Moves the bytes to the end of a shard, and enters their places in its index.
    void placeIn(Sink shard, long origin, long[] entries, BitSet placed) {
        long offset = shard.size() - origin;
        for (int i = 0; i < count; i++) {
            entries[2 * numbers[i]] = lengths[i] < 0 ? ShardIndex.ABSENT : offset;
            entries[2 * numbers[i] + 1] = lengths[i];
            offset += Math.max(0, lengths[i]);
            placed.set(numbers[i]);
        }
        shard.append(bytes);
    }

    @Override
    public void close() {
        bytes.close();
    }
}
