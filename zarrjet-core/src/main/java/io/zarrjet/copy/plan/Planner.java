package io.zarrjet.copy.plan;

import io.zarrjet.copy.CopyPlan;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.strided.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Plans the stages of one array so that each chunk of the source is decoded once, within a memory limit.
///
/// 1. If the chunks stay the same, each is moved or re-encoded by itself.
/// 2. Else a block is the smallest box that holds whole chunks of both layouts. If that fits, one pass will do.
/// 3. Else the first pass reads blocks of whole source chunks, and the last writes blocks of whole new ones. Each pass
///    spills its blocks cut into the pieces that the next one needs. Where those would be tiny, passes with blocks of
///    a shape in between cost less.
///
/// Nothing here may depend on the machine: all processes of a copy must number its tasks alike.
final class Planner {
    private static final long MIB = 1 << 20;
    private static final int MAX_SPILLS = 4;
    private static final int MAX_OPEN_SHARDS = 512;

    /// So that a sparse array of tiny chunks has small tasks.
    private static final int MAX_JOINED_CHUNKS = 4096;

    private final Transfer transfer;
    private final boolean reencode;
    private final long[] shape;
    private final double item;
    private final Tiling chunks;
    private final Tiling values;
    private final Weights destination;
    private final long open;

    /// What a piece of the spill costs in requests, as the bytes that would take as long.
    private final double pieceCost;

    Planner(Transfer transfer, boolean reencode, boolean remoteSpill) {
        this.transfer = transfer;
        this.reencode = reencode;
        shape = transfer.window().shape();
        item = Weights.item(transfer.type());
        Window all = new Window(Selection.all(), shape);
        chunks = all.cut(transfer.to().leaves());
        values = all.cut(transfer.to().grid());
        destination = Weights.of(transfer.to());
        open = destination.open((long) (values.elements() * item));
        pieceCost = remoteSpill ? 2 * MIB : MIB / 16.0;
    }

    /// How the source is best read.
    ///
    /// @param units what must be read whole
    /// @param values what is cheaper to read whole
    private record Reading(Tiling units, Tiling values, long @Nullable [] pull, long bytes, boolean remote) {}

    /// The stages, or null if the memory is too little. Whatever fits one limit also fits all larger ones.
    @Nullable
    List<Stage> plan(long memory) {
        StoredArray source = transfer.stored();
        if (source != null && Encodings.haveSameChunks(transfer)) {
            Stage stage = byChunk(source);
            if (stage.memory() <= memory || Shapes.isEmpty(shape)) {
                return List.of(stage);
            }
        }
        for (Reading reading : readings()) {
            Stage single = inOnePass(reading, memory);
            List<Stage> stages = single != null ? List.of(single) : throughSpill(reading, memory);
            if (stages != null) {
                return stages;
            }
        }
        return null;
    }

    private List<Reading> readings() {
        Window window = transfer.window();
        if (transfer.from() instanceof SourceArray.Foreign foreign) {
            long[] block = foreign.block();
            long[] one = new long[foreign.shape().length];
            Arrays.fill(one, 1);
            Reading free = foreign(one, foreign.shape());
            // Blocks are a preference, which yields to the limit.
            return block == null ? List.of(free) : List.of(foreign(block, foreign.shape()), free);
        }
        StoredArray source = Objects.requireNonNull(transfer.stored());
        Weights weights = Weights.of(source);
        return List.of(new Reading(
                window.cut(source.leaves()), window.cut(source.grid()), null, weights.reading(), weights.remote()));
    }

    private Reading foreign(long[] block, long[] sourceShape) {
        Tiling units = transfer.window().cut(Grid.regular(block));
        boolean free = Tiling.product(block) == 1;
        long[] pull = transfer.isSequential() && !free
                ? block
                : Tiling.regular(sourceShape, block)
                        .grown(sourceShape, MIB / item, false)
                        .largest();
        // One form for the source's own use, one to read into, and one for a part of that.
        return new Reading(units, units, pull, (long) Math.clamp(3 * Tiling.product(pull) * item, MIB, 0x1p60), false);
    }

    private Stage byChunk(StoredArray source) {
        Weights weights = Weights.of(source);
        boolean moves = !reencode && Encodings.agree(source, transfer.to());
        boolean streams = weights.index() + destination.index() == 0 && !weights.remote();
        long moving = streams ? 2 * Weights.BATCH_BYTES : 3 * weights.chunk() + weights.chunk() / 8;
        // Bytes from a shard are fetched first, and an encoded chunk may wait for its turn.
        long coding = weights.chunk() * (1 + (weights.index() > 0 ? 1 : 0) + (destination.index() > 0 ? 1 : 0))
                + Math.max(weights.reading() - weights.index(), destination.writing());
        long each = moves && transfer.window().isAll() ? moving : Math.max(moving, coding);
        double joined = Math.min(16 * MIB / item, MAX_JOINED_CHUNKS * chunks.elements());
        Tiling tasks = values.grown(transfer.window().kept(source.grid().largestChunk()), 256 * MIB / item, false)
                .grown(shape, joined, false);
        CopyPlan.Method method = moves ? CopyPlan.Method.MOVE : CopyPlan.Method.REENCODE;
        long shards = open + weights.index();
        return new Stage(transfer, method, tasks, tasks, null, null, null, 0, each, each + shards);
    }

    private @Nullable Stage inOnePass(Reading reading, long memory) {
        Tiling least = reading.units.common(chunks);
        Tiling tasks = reading.units.common(values);
        if (transfer.isSequential()) {
            least = least.inOrderOf(reading.units);
            tasks = tasks.common(least).inOrderOf(reading.units);
        }
        double joined = MAX_JOINED_CHUNKS * chunks.elements();
        if (transfer.stored() != null) {
            joined = Math.min(joined, MAX_JOINED_CHUNKS * reading.values.elements());
        }
        // Blocks are as large as amortizes a task and no larger, so that they stay in the cache.
        double wanted = Math.min(Math.min(memory / 8.0, (reading.remote ? 32.0 : 8.0) * MIB) / item, joined);
        Stage stage = tasks.elements() <= wanted
                ? inMemory(reading, null, grown(tasks, reading.values.largest(), wanted))
                : inMemory(
                        reading, tasks, least.grown(transfer.isSequential() ? shape : tasks.largest(), wanted, true));
        if (stage == null || stage.memory() > memory) {
            stage = inMemory(reading, tasks, least);
        }
        if (stage == null || stage.memory() > memory) {
            stage = inMemory(reading, null, tasks);
        }
        return stage == null || stage.memory() > memory ? null : stage;
    }

    private Tiling grown(Tiling tiling, long[] first, double elements) {
        return (transfer.isSequential() ? tiling : tiling.grown(first, elements, false)).grown(shape, elements, false);
    }

    /// @param tasks null if each block is a task
    private @Nullable Stage inMemory(Reading reading, @Nullable Tiling tasks, Tiling blocks) {
        boolean staged = tasks != null && blocks.overlaps(tasks) > tasks.count();
        double shards = tasks != null && staged ? tasks.mostMet(values) : 0;
        return shards > MAX_OPEN_SHARDS
                ? null
                : new Stage(
                        transfer,
                        CopyPlan.Method.RECHUNK,
                        tasks != null ? tasks : blocks,
                        blocks,
                        null,
                        null,
                        reading.pull,
                        bytes(blocks.elements() * item + shards * (double) open),
                        reading.bytes,
                        destination.writing() + (staged ? 0 : open));
    }

    private static long bytes(double bytes) {
        return (long) Math.min(bytes, 0x1p61);
    }

    private @Nullable List<Stage> throughSpill(Reading reading, long memory) {
        double room = memory - (double) Math.max(reading.bytes, destination.writing() + open);
        double[] sizes = {Math.min(memory / 4.0, 64 * MIB), memory / 4.0, room * 0.95, 0};
        // Larger blocks give fewer pieces, but leave room for fewer tasks at once.
        double[] penalties = {1, 1.1, 1.4, 2};
        List<Stage> best = null;
        double least = Double.MAX_VALUE;
        for (int size = 0; size < sizes.length; size++) {
            for (int spills = 1; spills <= MAX_SPILLS; spills++) {
                List<Stage> stages = spilling(reading, Math.max(1, sizes[size] / item), spills);
                double cost = 0;
                for (Stage stage : stages) {
                    double pieces = stage.to() == null ? 0 : stage.blocks().overlaps(stage.to());
                    cost += stage.memory() > memory
                            ? Double.POSITIVE_INFINITY
                            : 2.0 * (double) stage.bytes() + pieces * pieceCost;
                }
                if (cost * penalties[size] < least) {
                    least = cost * penalties[size];
                    best = stages;
                }
            }
        }
        return best;
    }

    private List<Stage> spilling(Reading reading, double elements, int spills) {
        boolean wholeValues = values.elements() <= elements;
        Tiling first = grown(reading.units, chunks.largest(), elements);
        Tiling last = wholeValues
                ? values.grown(first.largest(), elements, false).grown(shape, elements, false)
                : chunks.grown(commonShard(), elements, true);
        List<Tiling> blocks = new ArrayList<>(List.of(first));
        for (int step = 1; step < spills; step++) {
            blocks.add(between(first.largest(), last.largest(), (double) step / spills));
        }
        blocks.add(last);
        List<Stage> stages = new ArrayList<>();
        for (int step = 0; step <= spills; step++) {
            Tiling own = blocks.get(step);
            Tiling next = step == spills ? null : blocks.get(step + 1);
            double extra =
                    next != null ? own.mostMet(next) * Stage.SPILL_ENTRY_BYTES + openSpill() : wholeValues ? 0 : open;
            // Strings go through their codec, a piece at a time.
            long spilling = transfer.type().isVariableLength() ? bytes(2 * own.elements() * item) : 0;
            stages.add(new Stage(
                    transfer,
                    CopyPlan.Method.SPILL,
                    next != null || wholeValues ? own : values,
                    own,
                    step == 0 ? null : blocks.get(step - 1),
                    next,
                    reading.pull,
                    bytes(own.elements() * item + extra),
                    step == 0 ? reading.bytes : Math.max(spilling, slab()),
                    next != null ? Math.max(spilling, slab()) : destination.writing() + (wholeValues ? open : 0)));
        }
        return stages;
    }

    private boolean isSpillRemote() {
        return pieceCost > MIB;
    }

    private double openSpill() {
        return isSpillRemote() ? 16 * MIB : 0;
    }

    private long slab() {
        return Math.max(isSpillRemote() ? 8 * MIB : 2 * Weights.BATCH_BYTES, (long) item);
    }

    /// The largest shape that divides every shard.
    private long[] commonShard() {
        long[] common = new long[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            for (long edge : transfer.to().grid().edges(axis)) {
                common[axis] = Cuts.gcd(edge, common[axis]);
            }
        }
        return transfer.to().leaves().isRegular() ? common : new long[shape.length];
    }

    /// Blocks that are no larger than the larger of the two, and some share of the way from one shape to the other.
    private Tiling between(long[] from, long[] to, double share) {
        long[] tile = new long[shape.length];
        for (int axis = 0; axis < tile.length; axis++) {
            long small = Math.min(from[axis], to[axis]);
            double ratio =
                    Math.pow((double) to[axis] / (double) from[axis], share) * (double) from[axis] / (double) small;
            tile[axis] = small * Long.highestOneBit(Math.max(1, (long) (ratio + 1e-6)));
        }
        return Tiling.regular(shape, tile);
    }
}
