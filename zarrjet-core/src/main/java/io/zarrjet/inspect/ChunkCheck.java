package io.zarrjet.inspect;

import io.zarrjet.codec.chain.ChunkCodec;
import io.zarrjet.codec.chain.ShardCodec;
import io.zarrjet.codec.chain.StoredShard;
import io.zarrjet.engine.Batches;
import io.zarrjet.engine.ShardUpdate;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.StoredChunk;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.MissingChunkException;
import io.zarrjet.io.ValueChangedException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.store.Snapshot;
import io.zarrjet.work.Allowance;
import io.zarrjet.work.Control;
import io.zarrjet.work.Work;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Decodes each stored chunk and inner chunk of one array, in parallel, and keeps none of the values.
final class ChunkCheck {
    /// How often a value that is replaced under the check is opened again.
    private static final int ATTEMPTS = 5;
    /// An uncompressed chunk is read in parts of up to this size.
    private static final long PART_BYTES = 16L << 20;

    private final StoredArray array;
    private final boolean repair;
    private final Consumer<Finding> report;
    private final Runnable advance;
    private final Work work;
    private final AtomicLong decoded = new AtomicLong();

    ChunkCheck(StoredArray array, boolean repair, Consumer<Finding> report, Runnable advance) {
        this.array = array;
        this.repair = repair;
        this.report = report;
        this.advance = advance;
        work = array.reading(new Control(null), false);
    }

    /// The indices of the stored values, as a region.
    static Region gridOf(StoredArray array) {
        return Region.ofShape(array.grid().cover(Region.ofShape(array.shape())).counts());
    }

    /// Whether each value is asked for, instead of only those that a listing shows.
    boolean visitsAll() {
        return array.settings().failsOnMissing() || !array.store().traits().isListable();
    }

    /// Returns how many chunks decoded.
    long run() {
        Grid.Cells all = array.grid().cover(Region.ofShape(array.shape()));
        Region grid = gridOf(array);
        try (Stream<long[]> cells = visitsAll()
                ? LongStream.range(0, all.size()).mapToObj(all::cell)
                : array.listCells().filter(cell -> Regions.holds(grid, cell))) {
            Batches.forEach(cells, array, work, this::settle);
        }
        return decoded.get();
    }

    private void settle(long[] cell) {
        Attempt attempt = new Attempt(cell);
        for (int count = 1; !attempt.run() && count < ATTEMPTS; count++) {
            attempt = new Attempt(cell);
        }
        decoded.addAndGet(attempt.chunks.get());
        for (Finding finding : attempt.findings.values()) {
            boolean rewrite = repair && finding.kind() == Finding.Kind.UNFINISHED_APPEND;
            report.accept(rewrite ? finding.after(() -> compact(cell)) : finding);
        }
        advance.run();
    }

    private void compact(long[] cell) {
        new ShardUpdate(array, cell, array.writing(work.control(), false)).compact();
    }

    /// One look at one stored value.
    private final class Attempt {
        private final long[] cell;
        private final String key;
        private final String location;
        /// By inner chunk, after those on the whole value.
        private final Map<Integer, Finding> findings = new ConcurrentSkipListMap<>();

        private final AtomicLong chunks = new AtomicLong();

        Attempt(long[] cell) {
            this.cell = cell;
            key = array.key(cell);
            location = array.store().locate(key);
        }

        /// Returns false if the findings may come from a writer who changed the value meanwhile.
        boolean run() {
            ChunkCodec codec = array.codec(cell);
            // All requests under way must fit the budget together.
            long fitting =
                    work.settings().budget() / Math.max(1, work.settings().requests());
            ByteRange hint = codec instanceof ShardCodec shard && array.chunkBytes() > fitting
                    ? shard.index().range()
                    : ByteRange.ALL;
            long weight = Math.min(array.chunkBytes(), Math.max(fitting, array.leafBytes()));
            try (Allowance.Share _ = work.isRemote() ? work.admitted().take(weight) : null;
                    StoredChunk stored = array.open(key, hint, work)) {
                if (stored == null) {
                    absent(-1, "");
                    return true;
                } else if (codec instanceof ShardCodec shard) {
                    checkShard(stored, shard);
                } else {
                    decode(codec, stored, array.bounds(cell), -1, "");
                }
                return findings.isEmpty() || isCurrent(stored);
            } catch (ZarrException e) {
                findings.put(-1, Finding.of(Finding.Kind.BAD_INDEX, location, "", e));
                return !(e instanceof ValueChangedException);
            }
        }

        private boolean isCurrent(Snapshot checked) {
            try (Snapshot now = array.store().open(key, ByteRange.NONE)) {
                return now != null && Objects.equals(now.version(), checked.version());
            }
        }

        private void checkShard(StoredChunk stored, ShardCodec codec) {
            StoredShard shard = stored.asShard(codec);
            if (shard.isUnfinished()) {
                String problem = "other programs cannot read this shard until it is rewritten";
                findings.put(-2, Finding.of(Finding.Kind.UNFINISHED_APPEND, location, problem));
            }
            Grid.Cells inside = codec.grid().cover(Region.ofShape(array.bounds(cell)));
            long[] first = array.leaves().cover(array.grid().region(cell)).first();
            work.forEach(inside.size(), array.leafBytes(), position -> {
                long[] inner = inside.cell(position);
                int number = codec.numberOf(inner);
                if (shard.index().has(number) || array.settings().failsOnMissing()) {
                    long[] bounds = codec.grid()
                            .region(inner)
                            .intersect(inside.region())
                            .shape();
                    checkInner(
                            shard,
                            codec,
                            number,
                            bounds,
                            "inner chunk " + Arrays.toString(Shapes.plus(first, inner)) + ": ");
                }
            });
        }

        private void checkInner(StoredShard shard, ShardCodec codec, int number, long[] bounds, String context) {
            try {
                ByteSource bytes = shard.inner(number);
                if (bytes == null) {
                    absent(number, context);
                } else {
                    decode(codec.inner(), bytes, bounds, number, context);
                }
            } catch (ZarrException e) {
                findings.put(number, Finding.of(Finding.Kind.BAD_INDEX, location, context, e));
            }
        }

        private void absent(int number, String context) {
            if (array.settings().failsOnMissing()) {
                findings.put(number, Finding.of(Finding.Kind.MISSING_CHUNK, location, context + "it is not stored"));
            }
        }

        private void decode(ChunkCodec codec, ByteSource bytes, long[] bounds, int number, String context) {
            DataType type = array.metadata().type();
            long[] part = bounds.clone();
            for (int axis = 0; codec.isViewable() && axis < part.length; axis++) {
                long row = Shapes.byteSize(part, type.itemSize()) / part[axis];
                part[axis] = Math.clamp(PART_BYTES / row, 1, part[axis]);
            }
            try (Scratch scratch = work.scratch(Shapes.byteSize(part, type.itemSize()))) {
                for (Region region : Region.ofShape(bounds).tiles(part)) {
                    View values = View.over(type, scratch.segment(), region.shape());
                    codec.decode(bytes, Resolved.of(region, bounds).bind(values), work);
                }
                chunks.incrementAndGet();
            } catch (ZarrException e) {
                Finding.Kind kind =
                        e instanceof MissingChunkException ? Finding.Kind.MISSING_CHUNK : Finding.Kind.DAMAGED_CHUNK;
                findings.put(number, Finding.of(kind, location, context, e));
            }
        }
    }
}
