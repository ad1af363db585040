package io.zarrjet.engine.write;

import io.zarrjet.codec.shard.ShardCodec;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.select.Piece;
import io.zarrjet.work.DiskWaits;
import io.zarrjet.work.Work;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/// An [ArrayWrite] of several values to a store that syncs, in which no core waits for the disk.
///
/// 1. A value that the write covers is encoded and passed to the store, and its memory is given back.
/// 2. Its commit waits for the disk in the background, in a batch with others. Any other value is updated
///    as usual, under its lock.
/// 3. When all commits have ended, the last steps that they left are taken, equal ones once: for files, each folder
///    is synced. Only then does the call return.
///
/// A shard leaves no step. Another writer may append to it as soon as it has its name, and would sync only the
/// file.
final class SyncedWrite {
    private static final int MAX_LAST_STEPS = 4096;

    private final ArrayWrite write;
    private final StoredArray array;
    private final Work work;
    private final DiskWaits waits;
    private final Set<Runnable> lastSteps = ConcurrentHashMap.newKeySet();

    /// The numbers of edge values that turned out not to be covered, since the array has grown.
    private final Queue<Long> outgrown = new ConcurrentLinkedQueue<>();

    SyncedWrite(ArrayWrite write, StoredArray array, Work work) {
        this.write = write;
        this.array = array;
        this.work = work;
        waits = new DiskWaits(work.control());
    }

    void run(Piece.Split split) {
        try (waits) {
            work.forEachRequest(split.size(), array.jobBytes(), number -> {
                waits.check();
                long[] cell = split.cell(number);
                Piece part = split.piece(number);
                if (part.covers(array.bounds(cell))) {
                    replace(number, cell, part);
                } else {
                    writeAndWait(cell, part);
                }
            });
            waits.finish();
            for (Runnable step : lastSteps) {
                waits.add(step, 0);
            }
            waits.finish();
        }
        for (long number : outgrown) {
            writeAndWait(split.cell(number), split.piece(number));
        }
    }

    private void writeAndWait(long[] cell, Piece part) {
        write.write(cell, part);
        work.control().advance(part.size());
    }

    private void replace(long number, long[] cell, Piece part) {
        ChunkOutput out = new ChunkOutput(array, cell, work);
        boolean stored = encode(cell, part, out);
        if (!(array.codec(cell) instanceof ShardCodec) && lastSteps.size() < MAX_LAST_STEPS) {
            out.leaveLastSteps(lastSteps::add);
        }
        Runnable commit = () -> {
            try (out) {
                if (write.commit(cell, array.bounds(cell), out, stored)) {
                    work.control().advance(part.size());
                } else {
                    outgrown.add(number);
                }
            } catch (ZarrException e) {
                throw located(e, cell);
            }
        };
        // Deleting a value that is not there takes less time than waking a thread.
        if (stored) {
            waits.add(commit, out.sink().size());
        } else {
            commit.run();
        }
    }

    /// Closes `out` if it fails.
    private boolean encode(long[] cell, Piece part, ChunkOutput out) {
        try (Work.Held _ = ArrayWrite.admit(array, true, work)) {
            boolean stored = write.encode(cell, part, array.bounds(cell), out);
            if (stored) {
                out.flush();
            } else {
                out.rewind(0);
            }
            return stored;
        } catch (RuntimeException | Error e) {
            try (out) {
                if (e instanceof ZarrException failure) {
                    throw located(failure, cell);
                }
                throw e;
            }
        }
    }

    private ZarrException located(ZarrException e, long[] cell) {
        return e.at(array.locate(cell));
    }
}
