package io.zarrjet.copy.pyramid;

import io.zarrjet.copy.plan.BlockPartition;
import io.zarrjet.copy.plan.BufferSizes;
import io.zarrjet.copy.plan.Method;
import io.zarrjet.copy.plan.ReadStrategy;
import io.zarrjet.copy.plan.SourceArray;
import io.zarrjet.copy.plan.SpillPlanner;
import io.zarrjet.copy.plan.Stage;
import io.zarrjet.copy.plan.Transfer;
import io.zarrjet.copy.plan.WriteLayout;
import io.zarrjet.nd.strided.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Plans the passes of a pyramid, so that each chunk of the source is decoded once and no level is read.
///
/// A block of a level is the smallest box that holds whole chunks of it, and is made of whole blocks of the level
/// before. A task holds one block of each of its levels at a time, and owns whole shards of all of them. Tasks grow
/// with each level, so a pass ends after some, and spills the next for another pass to begin with. One process keeps
/// that small level in memory too.
///
/// Only if no block of the full level fits in memory does the source go through a spill, as in any copy.
public final class LevelPlanner {
    /// A kill loses a task, and a cluster shares them out, so they grow past this only to spare reading a spill.
    private static final double TASK_BYTES = 256 << 20;

    static final double MAX_TASK_BYTES = 16L << 30;
    private static final double MIN_BLOCK_BYTES = 128 << 10;
    private static final int MAX_OPEN_SHARDS = 512;

    private final List<Transfer> levels;
    private final List<WriteLayout> targets;
    private final long memory;
    private final boolean remoteSpill;
    private final int item;

    LevelPlanner(List<Transfer> levels, long memory, boolean remoteSpill) {
        this.levels = levels;
        targets = levels.stream().map(WriteLayout::of).toList();
        this.memory = memory;
        this.remoteSpill = remoteSpill;
        item = levels.getFirst().type().itemSize();
    }

    /// The size of the largest level that stays in memory between two passes.
    public static long kept(long memory) {
        return memory / 8;
    }

    /// The first stage of each pass, or null if the memory is too little.
    @Nullable
    List<Stage> inMemory(ReadStrategy reading) {
        BlockPartition blocks = blocks(0, reading.units());
        return passes(0, reading.sequential() ? blocks.inOrderOf(reading.units()) : blocks, null, reading);
    }

    /// As [#inMemory], after passes that cut the source anew.
    @Nullable
    List<Stage> throughSpill(ReadStrategy reading) {
        for (long share : new long[] {memory / 2, memory, memory / 8}) {
            List<Stage> stages =
                    new SpillPlanner(levels.getFirst(), reading, targets.getFirst(), remoteSpill).plan(share);
            if (stages == null) {
                continue;
            }
            Stage before = stages.get(stages.size() - 2);
            BlockPartition blocks = blocks(0, stages.getLast().blocks());
            List<Stage> rest = passes(0, blocks, before.blocks(), null);
            if (rest != null) {
                List<Stage> all = new ArrayList<>(stages.subList(0, stages.size() - 2));
                all.add(before.spillingTo(blocks));
                all.addAll(rest);
                return all;
            }
        }
        return null;
    }

    /// The blocks of a level that begins a pass. Tiny ones would cost more than their elements, and tiny shards
    /// would cost more to keep open than to hold whole.
    private BlockPartition blocks(int level, BlockPartition units) {
        WriteLayout target = targets.get(level);
        BlockPartition shards = whole(level, units.common(target.values()));
        BlockPartition blocks = shards.elements() * item <= (double) target.open() ? shards : whole(level, units);
        while (blocks.elements() * item < Math.min(MIN_BLOCK_BYTES, memory / 256.0) && blocks.count() > 1) {
            long[] doubled = blocks.largest();
            Arrays.setAll(doubled, axis -> 2 * doubled[axis]);
            blocks = blocks.grown(doubled, Double.MAX_VALUE, false);
        }
        return blocks;
    }

    /// Tiles joined until they hold whole chunks, and whole boxes of the elements that the next level is made of.
    private BlockPartition whole(int level, BlockPartition tiles) {
        BlockPartition chunks = tiles.common(targets.get(level).chunks());
        return level + 1 < levels.size() ? chunks.inBoxesOf(factors(level + 1)) : chunks;
    }

    private long[] factors(int level) {
        return ((SourceArray.Coarser) levels.get(level).from()).downsampler().factors();
    }

    /// @param from the blocks of the spill that the first level comes from, unless there is a `reading`
    private @Nullable List<Stage> passes(
            int first, BlockPartition blocks, @Nullable BlockPartition from, @Nullable ReadStrategy reading) {
        Stage best = null;
        int next = 0;
        for (int last = first; last < levels.size(); last++) {
            Stage stage = chain(first, last, blocks, from, reading);
            long spare = memory - keptOf(last + 1) - (first == 0 ? 0 : keptOf(first));
            if (stage == null || stage.memory() > spare) {
                continue;
            }
            double bytes = stage.tasks().elements() * item;
            if (best == null
                    || bytes <= Math.max(TASK_BYTES, best.tasks().elements() * item)
                    || (keptOf(next) == 0 && bytes <= MAX_TASK_BYTES)) {
                best = stage;
                next = last + 1;
            }
        }
        if (best == null || next == levels.size()) {
            return best == null ? null : List.of(best);
        }
        List<Stage> rest = passes(
                next, blocks(next, targets.get(next).chunks()), best.last().blocks(), null);
        if (rest == null) {
            return null;
        }
        List<Stage> all = new ArrayList<>(List.of(best));
        all.addAll(rest);
        return all;
    }

    /// The bytes of a level if it is kept in memory, else 0.
    private long keptOf(int level) {
        double bytes = level < levels.size()
                ? Shapes.roughSize(levels.get(level).from().shape()) * item
                : 0;
        return bytes <= (double) kept(memory) ? (long) bytes : 0;
    }

    /// A pass that writes the levels from `first` to `last`, or null if it would have too many shards open.
    private @Nullable Stage chain(
            int first, int last, BlockPartition start, @Nullable BlockPartition from, @Nullable ReadStrategy reading) {
        boolean inOrder = reading != null && reading.sequential();
        BlockPartition[] blocks = new BlockPartition[last + 1];
        blocks[first] = start;
        BlockPartition tasks = start.common(targets.get(first).values());
        for (int level = first + 1; level <= last; level++) {
            BlockPartition parts = blocks[level - 1].coarser(factors(level));
            blocks[level] = inOrder ? whole(level, parts).inOrderOf(parts) : whole(level, parts);
            tasks = tasks.coarser(factors(level))
                    .common(blocks[level])
                    .common(targets.get(level).values());
        }
        tasks = inOrder ? tasks.inOrderOf(blocks[last]) : tasks;
        Stage stage = last + 1 < levels.size() ? spilled(last + 1, tasks.coarser(factors(last + 1))) : null;
        double shards = 0;
        for (int level = last; level >= first; level--) {
            WriteLayout target = targets.get(level);
            double open = target.splitsShards(blocks[level]) ? tasks.mostMet(target.values()) : 0;
            long writing = target.weights().writing() + (open > 0 ? 0 : target.open());
            shards += open;
            double held = blocks[level].elements() * item + open * (double) target.open();
            stage = new Stage(
                    levels.get(level),
                    Method.DOWNSAMPLE,
                    tasks,
                    blocks[level],
                    level == first ? from : null,
                    null,
                    reading == null ? null : reading.pull(),
                    BufferSizes.bytes(held + (stage == null ? 0 : (double) stage.held())),
                    reading == null ? SpillPlanner.slab(remoteSpill, item) : reading.bytes(),
                    Math.max(writing, stage == null ? 0 : stage.writing()),
                    stage);
            tasks = level > first
                    ? tasks.finer(factors(level), levels.get(level - 1).from().shape())
                    : tasks;
        }
        return shards > MAX_OPEN_SHARDS ? null : stage;
    }

    /// The level that a pass leaves for the next, in a file for each task.
    private Stage spilled(int level, BlockPartition tasks) {
        BlockPartition to = blocks(level, targets.get(level).chunks());
        double held = tasks.elements() * item + SpillPlanner.open(tasks, to, remoteSpill);
        long slab = SpillPlanner.slab(remoteSpill, item);
        return new Stage(
                levels.get(level), Method.DOWNSAMPLE, tasks, tasks, null, to, null, BufferSizes.bytes(held), 0, slab);
    }
}
