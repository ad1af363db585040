package io.zarrjet.copy.plan;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.strided.Shapes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// What one pass does to one array.
///
/// A task goes through its blocks one by one, or where the chunks stay the same, through its chunks.
///
/// @param blocks what is in memory at once; tasks hold whole blocks
/// @param from the blocks of the stage before, whose spill this one reads, or null if it reads the source
/// @param to the blocks of the stage after, for which this one spills, or null if it writes the destination
/// @param pull the shape in which a foreign source is read
/// @param held the bytes that a task holds from start to end
/// @param reading the bytes that each of its threads needs besides, to read
/// @param writing the same, to write
/// @param coarser the next level of a pyramid, which the same tasks write or spill. Its memory counts in this stage's.
public record Stage(
        Transfer transfer,
        Method method,
        BlockPartition tasks,
        BlockPartition blocks,
        @Nullable BlockPartition from,
        @Nullable BlockPartition to,
        long @Nullable [] pull,
        long held,
        long reading,
        long writing,
        @Nullable Stage coarser) {
    /// An entry in the index of a spill file.
    public static final int SPILL_ENTRY_BYTES = 24;

    /// A stage that concerns one array.
    public Stage(
            Transfer transfer,
            Method method,
            BlockPartition tasks,
            BlockPartition blocks,
            @Nullable BlockPartition from,
            @Nullable BlockPartition to,
            long @Nullable [] pull,
            long held,
            long reading,
            long writing) {
        this(transfer, method, tasks, blocks, from, to, pull, held, reading, writing, null);
    }

    /// This stage, with a spill that is cut for larger blocks.
    public Stage spillingTo(BlockPartition next) {
        return new Stage(transfer, method, tasks, blocks, from, next, pull, held, reading, writing);
    }

    /// The coarsest level that its tasks make, which is this one unless they write a pyramid.
    public Stage last() {
        return coarser == null ? this : coarser.last();
    }

    /// The least that a task needs.
    public long memory() {
        return held + Math.max(reading, writing);
    }

    public long taskCount() {
        return (long) tasks.count();
    }

    public long bytes() {
        return (long) (Shapes.roughSize(tasks.shape()) * transfer.type().itemSize());
    }

    public boolean keepsChunks() {
        return method == Method.MOVE || method == Method.REENCODE;
    }

    public BufferSizes source() {
        return BufferSizes.of(Objects.requireNonNull(transfer.stored()));
    }

    public BufferSizes destination() {
        return BufferSizes.of(transfer.to());
    }

    long spillBytes() {
        if (coarser != null) {
            return coarser.spillBytes();
        }
        double elements = Shapes.roughSize(tasks.shape());
        return to == null
                ? 0
                : (long) (elements * BufferSizes.item(transfer.type()) + blocks.overlaps(to) * SPILL_ENTRY_BYTES);
    }

    long reads() {
        if (from != null) {
            return (long) (2 * blocks.overlaps(from));
        }
        StoredArray source = transfer.stored();
        if (source == null) {
            return (long) blocks.overlaps(
                    BlockPartition.regular(tasks.shape(), transfer.window().kept(Objects.requireNonNull(pull))));
        }
        BlockPartition values = transfer.window().cut(source.grid());
        BlockPartition readers = !keepsChunks() || Transfer.shardsOf(transfer.to()) == null ? blocks : written();
        // A shard takes one request for its index, and at least one more.
        return (long) (readers.overlaps(values) * (Transfer.shardsOf(source) == null ? 1 : 2));
    }

    long writes() {
        return (long) (to != null ? blocks : written()).count() + (coarser == null ? 0 : coarser.writes());
    }

    private BlockPartition written() {
        return new Window(Selection.all(), tasks.shape()).cut(transfer.to().grid());
    }

    /// All that decides what a task with some number does.
    public String signature() {
        return method + " " + tasks + blocks + from + to + (coarser == null ? "" : coarser.signature());
    }
}
