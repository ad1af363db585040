package io.zarrjet.copy.plan;

import io.zarrjet.nd.strided.Shapes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Plans the stages of an array that cannot be rechunked in one pass.
///
/// The first pass reads blocks of whole source chunks, and the last writes blocks of whole new ones. Each pass
/// spills its blocks cut into the pieces that the next one needs. Where those would be tiny, passes with blocks of
/// a shape in between cost less.
public final class SpillPlanner {
    private static final long MIB = 1 << 20;
    private static final int MAX_SPILLS = 4;

    private final Transfer transfer;
    private final ReadStrategy reading;
    private final WriteLayout target;
    private final boolean remote;
    private final long[] shape;
    private final double item;

    /// What a piece of the spill costs in requests, as the bytes that would take as long.
    private final double pieceCost;

    /// @param remote whether the spill's store is
    public SpillPlanner(Transfer transfer, ReadStrategy reading, WriteLayout target, boolean remote) {
        this.transfer = transfer;
        this.reading = reading;
        this.target = target;
        this.remote = remote;
        shape = transfer.window().shape();
        item = BufferSizes.item(transfer.type());
        pieceCost = remote ? 2 * MIB : MIB / 16.0;
    }

    /// The cheapest stages, or null if the memory is too little.
    public @Nullable List<Stage> plan(long memory) {
        double room =
                memory - (double) Math.max(reading.bytes(), target.weights().writing() + target.open());
        double[] sizes = {Math.min(memory / 4.0, 64 * MIB), memory / 4.0, room * 0.95, 0};
        // Larger blocks give fewer pieces, but leave room for fewer tasks at once.
        double[] penalties = {1, 1.1, 1.4, 2};
        List<Stage> best = null;
        double least = Double.MAX_VALUE;
        for (int size = 0; size < sizes.length; size++) {
            for (int spills = 1; spills <= MAX_SPILLS; spills++) {
                List<Stage> stages = stages(Math.max(1, sizes[size] / item), spills);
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

    private List<Stage> stages(double elements, int spills) {
        boolean wholeValues = target.values().elements() <= elements;
        BlockPartition first = reading.grown(reading.units(), target.chunks().largest(), elements);
        BlockPartition last = wholeValues
                ? target.values().grown(first.largest(), elements, false).grown(shape, elements, false)
                : target.chunks().grown(commonShard(), elements, true);
        List<BlockPartition> blocks = new ArrayList<>(List.of(first));
        for (int step = 1; step < spills; step++) {
            blocks.add(between(first.largest(), last.largest(), (double) step / spills));
        }
        blocks.add(last);
        List<Stage> stages = new ArrayList<>();
        for (int step = 0; step <= spills; step++) {
            BlockPartition own = blocks.get(step);
            BlockPartition next = step == spills ? null : blocks.get(step + 1);
            double extra = next != null ? open(own, next, remote) : wholeValues ? 0 : target.open();
            // Strings go through their codec, a piece at a time.
            long spilling = transfer.type().isVariableLength() ? BufferSizes.bytes(2 * own.elements() * item) : 0;
            stages.add(new Stage(
                    transfer,
                    Method.SPILL,
                    next != null || wholeValues ? own : target.values(),
                    own,
                    step == 0 ? null : blocks.get(step - 1),
                    next,
                    reading.pull(),
                    BufferSizes.bytes(own.elements() * item + extra),
                    step == 0 ? reading.bytes() : Math.max(spilling, slab()),
                    next != null
                            ? Math.max(spilling, slab())
                            : target.weights().writing() + (wholeValues ? target.open() : 0)));
        }
        return stages;
    }

    /// The bytes that it takes to keep the file of a block open.
    public static double open(BlockPartition own, BlockPartition next, boolean remote) {
        return own.mostMet(next) * Stage.SPILL_ENTRY_BYTES + (remote ? 16 * MIB : 0);
    }

    private long slab() {
        return slab(remote, item);
    }

    /// The buffer through which a thread reads or writes a spill.
    public static long slab(boolean remote, double item) {
        return Math.max(remote ? 8 * MIB : 2 * BufferSizes.BATCH_BYTES, (long) item);
    }

    /// The largest shape that divides every shard.
    private long[] commonShard() {
        long[] common = new long[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            for (long edge : transfer.to().grid().edges(axis)) {
                common[axis] = Shapes.gcd(edge, common[axis]);
            }
        }
        return transfer.to().chunkGrid().isRegular() ? common : new long[shape.length];
    }

    /// Blocks that are no larger than the larger of the two, and some share of the way from one shape to the other.
    private BlockPartition between(long[] from, long[] to, double share) {
        long[] tile = new long[shape.length];
        for (int axis = 0; axis < tile.length; axis++) {
            long small = Math.min(from[axis], to[axis]);
            double ratio = StrictMath.pow((double) to[axis] / (double) from[axis], share)
                    * (double) from[axis]
                    / (double) small;
            tile[axis] = small * Long.highestOneBit(Math.max(1, (long) (ratio + 1e-6)));
        }
        return BlockPartition.regular(shape, tile);
    }
}
