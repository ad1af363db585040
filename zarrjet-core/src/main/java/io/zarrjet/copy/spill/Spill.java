package io.zarrjet.copy.spill;

import io.zarrjet.copy.plan.BlockPartition;
import io.zarrjet.copy.plan.MemoryScheduler;
import io.zarrjet.copy.plan.Stage;
import io.zarrjet.copy.source.StoredRegions;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.strided.Fill;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.buffer.StoreReads;
import io.zarrjet.work.NumberRange;
import io.zarrjet.work.RangeSet;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// What one pass leaves for the next: a file for each of its blocks, cut into the pieces that the next pass's
/// blocks need, so that each byte is written once and read once.
///
/// Each is a [SpillFile]. A block where the source holds nothing has none.
///
/// Two markers tell a spill that is lost from one that is sparse: `begun`, which is empty, and once all is written,
/// `whole`. That lists blocks that certainly have a file, for readers who do not know where the source holds data:
/// two little-endian longs for each range of numbers, the first inclusive and the second exclusive.
public final class Spill {
    private final Store store;
    private final String prefix;
    private final @Nullable KeptLevel kept;
    private volatile @Nullable RangeSet certain;

    public Spill(Store store, String prefix) {
        this(store, prefix, null);
    }

    /// This spill, with what is written of it also in memory.
    public Spill keptIn(@Nullable KeptLevel level) {
        return new Spill(store, prefix, level);
    }

    private Spill(Store store, String prefix, @Nullable KeptLevel kept) {
        this.kept = kept;
        this.store = store;
        this.prefix = prefix;
    }

    public Store store() {
        return store;
    }

    public boolean isBegun() {
        return has("begun");
    }

    public void begin() {
        delete();
        store.put(prefix + "begun", ByteSource.of(new byte[0]), Condition.ALWAYS);
    }

    /// @param blocks those that certainly have a file
    public void seal(RangeSet blocks) {
        List<NumberRange> ranges = blocks.toList();
        ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES * ranges.size()).order(ByteOrder.LITTLE_ENDIAN);
        ranges.forEach(range -> bytes.putLong(range.from()).putLong(range.to()));
        store.put(prefix + "whole", ByteSource.of(bytes.array()), Condition.ALWAYS);
    }

    public void checkWhole() {
        if (!has("whole")) {
            throw notWhole();
        }
    }

    private IllegalStateException notWhole() {
        return new IllegalStateException(store.locate(prefix)
                + ": the spill is not whole; its pass is not finished, it was freed, or this machine cannot reach it");
    }

    private RangeSet certain() {
        RangeSet blocks = certain;
        if (blocks == null) {
            blocks = new RangeSet();
            try (Snapshot whole = store.open(prefix + "whole", ByteRange.ALL)) {
                if (whole == null) {
                    throw notWhole();
                }
                ByteBuffer bytes = ByteBuffer.wrap(whole.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
                while (bytes.remaining() >= 2 * Long.BYTES) {
                    blocks.add(bytes.getLong(), bytes.getLong());
                }
            }
            certain = blocks;
        }
        return blocks;
    }

    /// The markers go first, so that a straggler never takes a deleted file for an empty block.
    public void delete() {
        store.delete(prefix + "whole", Condition.ALWAYS);
        store.delete(prefix + "begun", Condition.ALWAYS);
        store.deleteAll(prefix);
    }

    private boolean has(String marker) {
        return StoreReads.exists(store, prefix + marker);
    }

    private static long number(BlockPartition blocks, long[] cell) {
        return Shapes.ravel(cell, blocks.all().counts());
    }

    private String key(long number) {
        return prefix + (number >> 12) + "/" + number;
    }

    public void write(Stage stage, Region block, View values, MemoryScheduler scheduler) {
        long number = number(stage.blocks(), stage.blocks().cover(block).first());
        SpillFile.write(store, key(number), stage, block, values, scheduler.work(1));
        if (kept != null) {
            kept.put(number, block, values);
        }
    }

    public void read(
            Stage stage, Region block, View values, StoredRegions regions, long memory, MemoryScheduler scheduler) {
        BlockPartition files = Objects.requireNonNull(stage.from());
        Grid.Cells pieces = files.cover(block);
        long[] cell = stage.blocks().cover(block).first();
        View fill = stage.transfer().to().metadata().fill();
        scheduler.forEach(pieces.size(), memory, stage.reading(), MemoryScheduler.requests(store), (number, _) -> {
            Region region = pieces.clipped(number);
            View piece = values.box(region.relativeTo(block));
            if (!regions.meets(region)) {
                Fill.with(fill, piece);
                return;
            }
            Grid.Cells inFile = stage.blocks()
                    .cover(files.all()
                            .grid()
                            .region(pieces.cell(number))
                            .intersect(files.all().region()));
            long entry = Shapes.ravel(Shapes.minus(cell, inFile.first()), inFile.counts());
            long file = number(files, pieces.cell(number));
            if (kept != null && kept.get(file, region, piece)) {
                return;
            }
            try {
                if (!SpillFile.read(store, key(file), entry, piece, stage, scheduler.work(1))) {
                    checkWhole();
                    if (regions.isKnown() || certain().contains(file)) {
                        throw SpillFile.damaged();
                    }
                    Fill.with(fill, piece);
                }
            } catch (CorruptDataException e) {
                // A resumed copy then makes the spill anew.
                store.delete(prefix + "begun", Condition.ALWAYS);
                throw e.at(store.locate(key(file)));
            }
        });
    }
}
