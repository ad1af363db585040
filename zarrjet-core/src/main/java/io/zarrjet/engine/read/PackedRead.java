package io.zarrjet.engine.read;

import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.codec.shard.ShardCodec;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.io.ranges.MergedRange;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.store.ValuePlacements;
import io.zarrjet.work.ByteBudget;
import io.zarrjet.work.Work;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// The read of many chunks from a remote store that packs them into files. Neighbours share a request, as the inner
/// chunks of a shard do.
///
/// @param alone reads one chunk of the split in the ordinary way
record PackedRead(StoredArray array, ValuePlacements placements, Piece.Split split, Work work, LongConsumer alone) {
    /// The chunks that are planned together, which bounds the plan's memory.
    private static final int BATCH = 1 << 14;

    /// So many lookups mostly need the same block of an index, and so are one job.
    private static final int LOOKUPS = 32;

    /// Requests are kept short enough to use all connections, but no shorter than this.
    private static final long MIN_SPLIT_BYTES = 2 << 20;

    private record PlacedChunk(long number, ValuePlacements.Placement place) implements MergedRange.Located {
        @Override
        public long offset() {
            return place.offset();
        }

        @Override
        public long length() {
            return place.length();
        }
    }

    void run() {
        for (long first = 0; first < split.size(); first += BATCH) {
            List<Runnable> jobs = plan(first, (int) Math.min(BATCH, split.size() - first));
            work.forEachRequest(
                    jobs.size(), array.jobBytes(), job -> jobs.get((int) job).run());
        }
    }

    private List<Runnable> plan(long first, int count) {
        ValuePlacements.@Nullable Placement[] places = new ValuePlacements.Placement[count];
        work.forEachRequest(Math.ceilDiv(count, LOOKUPS), 0, job -> {
            for (int i = (int) job * LOOKUPS; i < Math.min(count, (job + 1) * LOOKUPS); i++) {
                places[i] = placeIfWantedWhole(first + i);
            }
        });
        List<Runnable> jobs = new ArrayList<>();
        Map<ByteSource, List<PlacedChunk>> byFile = new LinkedHashMap<>();
        long bytes = 0;
        for (int i = 0; i < count; i++) {
            long number = first + i;
            ValuePlacements.Placement place = places[i];
            if (place == null) {
                jobs.add(() -> alone.accept(number));
            } else {
                byFile.computeIfAbsent(place.file(), _ -> new ArrayList<>()).add(new PlacedChunk(number, place));
                bytes += place.length();
            }
        }
        long maxLength = Math.min(
                work.maxRequest(),
                Math.max(MIN_SPLIT_BYTES, bytes / work.settings().requests()));
        for (List<PlacedChunk> chunks : byFile.values()) {
            chunks.sort(Comparator.comparingLong(PlacedChunk::offset));
            for (MergedRange range : MergedRange.of(chunks, work.settings().mergeGap(), maxLength)) {
                List<PlacedChunk> served = chunks.subList(range.from(), range.to());
                jobs.add(range.count() == 1 ? () -> alone.accept(served.getFirst().number) : () -> read(range, served));
            }
        }
        return jobs;
    }

    /// A shard, or a part of a large chunk that is not compressed, asks for its own ranges.
    private ValuePlacements.@Nullable Placement placeIfWantedWhole(long number) {
        long[] cell = split.cell(number);
        ChunkCodec codec = array.codec(cell);
        try {
            ValuePlacements.Placement place = codec instanceof ShardCodec ? null : placements.find(array.key(cell));
            boolean whole = place != null
                    && place.length() >= 0
                    && (place.length() <= work.settings().mergeGap()
                            || codec.firstRead(split.piece(number), work).equals(ByteRange.ALL));
            return whole ? place : null;
        } catch (ZarrException e) {
            throw e.at(array.locate(cell));
        }
    }

    private void read(MergedRange range, List<PlacedChunk> chunks) {
        ChunkCodec codec = array.codec(split.cell(chunks.getFirst().number));
        try (ByteBudget.Share _ = work.admitted().take(range.length());
                Scratch fetched = work.scratch(range.length())) {
            work.counters().countRequest();
            work.counters().countRead(range.length());
            chunks.getFirst().place.file().read(range.start(), fetched.segment());
            ByteSource bytes = ByteSource.of(fetched.segment());
            try (Work.Reservation _ = ArrayRead.decodingFetched(codec, work)) {
                work.forEach(chunks.size(), codec.layout().byteSize(), i -> {
                    PlacedChunk chunk = chunks.get((int) i);
                    decode(chunk, bytes.slice(chunk.offset() - range.start(), chunk.length()));
                });
            }
        } catch (ZarrException e) {
            if (e instanceof CorruptDataException && e.location() == null) {
                // The file lacks some of the range. Alone, the chunk at fault fails by its name.
                chunks.forEach(chunk -> alone.accept(chunk.number));
            }
            throw e.at(array.store().locate(array.node().prefix()));
        }
    }

    private void decode(PlacedChunk chunk, ByteSource bytes) {
        long[] cell = split.cell(chunk.number);
        Piece piece = split.piece(chunk.number);
        try {
            array.codec(cell).decode(chunk.place.value(bytes), piece, work);
        } catch (ZarrException e) {
            throw e.at(array.locate(cell));
        }
        work.control().advance(piece.size());
    }
}
