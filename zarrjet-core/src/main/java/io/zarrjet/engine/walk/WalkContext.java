package io.zarrjet.engine.walk;

import io.zarrjet.engine.ThreadSharedView;
import io.zarrjet.engine.call.StoredSelection;
import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.strided.View;
import io.zarrjet.work.CallControl;
import io.zarrjet.work.Work;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;

/// What one walk runs on: the threads, counters and cancellation of a call, and a memory budget.
///
/// Half of the budget is for the blocks that are being decoded or visited, and half for stored bytes.
///
/// @param budget in bytes
/// @param perShard how many chunks a shard has on each axis, if they come over a network. Otherwise it is empty.
public record WalkContext(Work work, long budget, long[] perShard) {
    /// A stored array is walked on its own engine, and any other source with the counters given.
    public static WalkContext of(ArraySource source, long budget, MutableCounters counters, long... perShard) {
        long half = Math.max(1, budget / 2);
        CallControl control = new CallControl(null);
        if ((source instanceof ChosenChunks chosen ? chosen.stored() : source) instanceof StoredSelection stored) {
            return new WalkContext(stored.array().reading(control, half), budget, perShard);
        }
        Work.Settings settings = new Work.Settings(source.concurrency(), 0, half, false, false);
        return new WalkContext(new Work(settings, counters, control, needsCallingThread(source)), budget, perShard);
    }

    private static boolean needsCallingThread(ArraySource source) {
        return source.isSequential()
                || (source instanceof View values && ThreadSharedView.isConfined(values))
                || source.inputSources().stream().anyMatch(WalkContext::needsCallingThread);
    }

    /// The largest block that a source's own blocks are not cut for.
    long maxBlockBytes() {
        return Math.max(1, budget / 2);
    }

    /// The size of a block where the source leaves it open: one that stays in the cache, or repays a request.
    long freeBlockBytes() {
        return Math.clamp(budget / 8, 1, work.isRemote() ? 8L << 20 : 1L << 20);
    }

    /// Small blocks of remote shards are pulled together, so that their requests merge.
    BlockGrid joined(BlockGrid blocks, int itemSize) {
        return blocks.joined(perShard, freeBlockBytes() / itemSize);
    }

    /// Lets in as many jobs as fit the blocks' half of the budget, and at least one.
    Gate gate(long bytesEach) {
        return new Gate(new Semaphore(Math.clamp(maxBlockBytes() / Math.max(1, bytesEach), 1, Integer.MAX_VALUE)));
    }

    /// A job inside it must not wait for anything that one outside holds.
    record Gate(Semaphore permits) {
        void pass(Runnable job) {
            try {
                permits.acquire();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("interrupted");
            }
            try {
                job.run();
            } finally {
                permits.release();
            }
        }
    }
}
