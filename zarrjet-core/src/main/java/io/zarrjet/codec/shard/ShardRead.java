package io.zarrjet.codec.shard;

import io.zarrjet.codec.array.ChunkKernel;
import io.zarrjet.codec.array.CompressedCodec;
import io.zarrjet.codec.array.Slabs;
import io.zarrjet.codec.array.Strips;
import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.io.memory.Segments;
import io.zarrjet.io.ranges.MergedRange;
import io.zarrjet.nd.select.KeyGroups;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.work.ByteBudget;
import io.zarrjet.work.Work;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// The read of one piece from one shard: the inner chunks that it needs, merged into as few ranges as is
/// worthwhile.
final class ShardRead implements MergedRange.SortedRanges {
    private final ShardCodec codec;
    private final ShardIndex index;
    private final Piece piece;
    private final Piece.Split split;
    private final Work work;
    private final int[] numbers;

    /// Positions in `split`: first the stored inner chunks, range by range, and from `firstAbsent` on, the absent
    /// ones. Within a range they are in C order if they suit strips, else by offset.
    private final int[] order;

    /// Each holds a run of `order`.
    private final List<MergedRange> ranges;

    private int stored;
    private int firstAbsent;

    /// Takes the inner chunks' bytes, or null to have them decoded into the piece.
    private ChunkCodec.@Nullable InnerVisitor visitor;

    /// Takes the inner chunks in batches, if they are decoded and suit it.
    private @Nullable ChunkKernel kernel;

    ShardRead(ShardCodec codec, ShardIndex index, Piece piece, Work work, @Nullable IntPredicate wanted) {
        this.codec = codec;
        this.index = index;
        this.work = work;
        this.piece = piece;
        split = piece.split(codec.grid());
        numbers = codec.numbersOf(split);
        order = new int[numbers.length];
        boolean sorted = findStored(wanted);
        if (!sorted) {
            sortByOffset();
        }
        boolean strips = Strips.suit(codec.inner());
        long maxRange = !work.isRemote() && strips ? 4 * maxRange(work) : maxRange(work);
        ranges = MergedRange.of(stored, this, work.settings().mergeGap(), maxRange);
        if (!sorted && strips) {
            dealInCOrder();
        }
    }

    /// Fills `order`, and returns whether the stored inner chunks happen to be sorted by their offsets.
    private boolean findStored(@Nullable IntPredicate wanted) {
        boolean sorted = true;
        firstAbsent = numbers.length;
        for (int i = 0; i < numbers.length; i++) {
            if (wanted != null && !wanted.test(numbers[i])) {
                continue;
            }
            if (index.has(numbers[i])) {
                sorted &= stored == 0 || offset(stored - 1) <= index.offset(numbers[i]);
                order[stored++] = i;
            } else {
                order[--firstAbsent] = i;
            }
        }
        return sorted;
    }

    /// A local range stays in the cache until it is decoded.
    static long maxRange(Work work) {
        return work.isRemote() ? work.maxRequest() : Slabs.CACHE_BYTES;
    }

    @Override
    public long offset(int at) {
        return index.offset(numbers[order[at]]);
    }

    @Override
    public long length(int at) {
        return index.length(numbers[order[at]]);
    }

    private void sortByOffset() {
        long[] offsets = new long[stored];
        for (int at = 0; at < stored; at++) {
            offsets[at] = offset(at);
        }
        int[] ranks = KeyGroups.inOrderOf(offsets);
        int[] before = order.clone();
        for (int at = 0; at < stored; at++) {
            order[at] = before[ranks[at]];
        }
    }

    /// Writers store inner chunks in any order, such as Morton's, but strips lie in C order. That is the order of
    /// `split`, so its positions need only be dealt out to their ranges.
    private void dealInCOrder() {
        int[] rangeOf = new int[numbers.length];
        Arrays.fill(rangeOf, -1);
        int[] next = new int[ranges.size()];
        for (int number = 0; number < next.length; number++) {
            MergedRange range = ranges.get(number);
            next[number] = range.from();
            for (int at = range.from(); at < range.to(); at++) {
                rangeOf[order[at]] = number;
            }
        }
        for (int position = 0; position < rangeOf.length; position++) {
            if (rangeOf[position] >= 0) {
                order[next[rangeOf[position]]++] = position;
            }
        }
    }

    /// Where nothing is to be fetched, a request must still tell that the index is up to date.
    ByteRange firstRange() {
        if (ranges.isEmpty() || isLeftToInnerCodec(ranges.getFirst())) {
            return ByteRange.NONE;
        }
        return new ByteRange(ranges.getFirst().start(), ranges.getFirst().length());
    }

    /// A large inner chunk may need only some of its bytes, which its own codec knows best.
    private boolean isLeftToInnerCodec(MergedRange range) {
        return range.count() == 1 && (!work.isRemote() || range.length() > maxRange(work));
    }

    void run(ByteSource shard, ChunkCodec.@Nullable InnerVisitor visitor) {
        this.visitor = visitor;
        kernel = visitor == null && stored > 1 ? ChunkKernel.of(codec.inner(), piece, work) : null;
        long innerBytes = codec.inner().layout().byteSize();
        if (firstAbsent < order.length) {
            work.forEach(order.length - firstAbsent, innerBytes, i -> decode(firstAbsent + (int) i, null));
        }
        if (ranges.size() == 1) {
            read(shard, ranges.getFirst());
        } else if (stored > 0) {
            long each = Math.max(innerBytes, Math.min(stored / ranges.size() * innerBytes, Slabs.CACHE_BYTES));
            if (shard.view(0, 0) != null && shard.view(shard.size(), 0) != null) {
                work.forEach(ranges.size(), each, i -> read(shard, ranges.get((int) i)));
            } else {
                work.forEachRequest(ranges.size(), each, i -> read(shard, ranges.get((int) i)));
            }
        }
    }

    private void read(ByteSource shard, MergedRange range) {
        long length = range.length();
        if (isLeftToInnerCodec(range) && (kernel == null || length >= CompressedCodec.MIN_SPARED)) {
            // A nested shard asks for its own ranges.
            boolean fetches = work.isRemote() && !(codec.inner() instanceof ShardCodec);
            try (ByteBudget.Share _ =
                    fetches ? work.fetched().take(Math.min(length, codec.inner().decodingBytes(work))) : null) {
                decode(range.from(), shard.slice(range.start(), length));
            }
            return;
        }
        MemorySegment inMemory = shard.view(range.start(), length);
        if (inMemory != null) {
            decode(range, inMemory);
            return;
        }
        try (ByteBudget.Share _ = work.isRemote() ? work.fetched().take(length) : null;
                Scratch bytes = work.scratch(length)) {
            shard.read(range.start(), bytes.segment());
            decode(range, bytes.segment());
        }
    }

    private void decode(MergedRange range, MemorySegment bytes) {
        ChunkKernel batches = Segments.suitsC(bytes) ? kernel : null;
        if (batches == null) {
            decodeInJava(range.from(), range.to(), range, bytes);
            return;
        }
        long innerBytes = codec.inner().layout().byteSize();
        int each = Math.min(batches.batchSize(), work.shareOf(range.count(), innerBytes));
        work.forEach(Math.ceilDiv(range.count(), each), each * innerBytes, i -> {
            int from = range.from() + (int) i * each;
            int to = Math.min(range.to(), from + each);
            int declined = from + batches.read(bytes, list(from, to, range), split);
            if (declined < to) {
                decodeInJava(declined, to, range, bytes);
            }
        });
    }

    private long[] list(int from, int to, MergedRange range) {
        long[] chunks = new long[ChunkKernel.CHUNK_WORDS * (to - from)];
        for (int at = from, next = 0; at < to; at++) {
            chunks[next++] = offset(at) - range.start();
            chunks[next++] = length(at);
            chunks[next++] = order[at];
        }
        return chunks;
    }

    private void decodeInJava(int from, int to, MergedRange range, MemorySegment bytes) {
        int count = to - from;
        if (count == 1 || visitor != null || !Strips.suit(codec.inner())) {
            work.forEach(
                    count,
                    codec.inner().layout().byteSize(),
                    i -> decode(from + (int) i, range, bytes, piece(from + (int) i)));
            return;
        }
        Piece[] pieces = new Piece[count];
        for (int i = 0; i < count; i++) {
            pieces[i] = piece(from + i);
        }
        Strips.decode(pieces, codec.inner().layout(), work, (i, piece) -> decode(from + i, range, bytes, piece));
    }

    private void decode(int at, MergedRange range, MemorySegment bytes, Piece piece) {
        decode(at, ByteSource.of(bytes.asSlice(offset(at) - range.start(), length(at))), piece);
    }

    private Piece piece(int at) {
        return split.piece(order[at]);
    }

    private void decode(int at, @Nullable ByteSource bytes) {
        decode(at, bytes, piece(at));
    }

    private void decode(int at, @Nullable ByteSource bytes, Piece piece) {
        try {
            if (visitor != null) {
                visitor.visit(numbers[order[at]], bytes);
            } else if (bytes == null) {
                codec.inner().layout().readAbsent(piece, work);
            } else {
                codec.inner().decode(bytes, piece, work);
            }
        } catch (ZarrException e) {
            throw codec.within(numbers[order[at]], e);
        }
    }
}
