package io.zarrjet.inspect;

import io.zarrjet.ZarrArray;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.call.StoredSelection;
import io.zarrjet.engine.walk.ChunkAudit;
import io.zarrjet.engine.walk.ParallelWalk;
import io.zarrjet.engine.write.ShardUpdate;
import io.zarrjet.io.MissingChunkException;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.work.CallControl;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/// Turns what a walk finds in the stored values of one array into findings.
final class ChunkCheck implements ChunkAudit {
    private final StoredSelection whole;
    private final StoredArray array;
    private final boolean repair;
    private final Consumer<Finding> report;
    private final Runnable advance;
    private final AtomicLong decoded = new AtomicLong();

    ChunkCheck(ZarrArray handle, boolean repair, Consumer<Finding> report, Runnable advance) {
        this.repair = repair;
        this.report = report;
        this.advance = advance;
        array = StoredSelection.arrayOf(handle);
        whole = new StoredSelection(handle, array, Resolved.of(Selection.all(), array.shape()));
    }

    StoredArray array() {
        return array;
    }

    /// Whether each value is asked for, instead of only those that a listing shows.
    boolean visitsAll() {
        return array.settings().failsOnMissing() || !array.store().traits().isListable();
    }

    /// Returns how many chunks decoded.
    long run() {
        ParallelWalk.audit(whole, this);
        return decoded.get();
    }

    @Override
    public void checked(long[] cell, long chunks, boolean unfinished, List<Fault> faults) {
        decoded.addAndGet(chunks);
        if (unfinished) {
            Finding finding = Finding.of(
                    Finding.Kind.UNFINISHED_APPEND,
                    array.locate(cell),
                    "other programs cannot read this shard until it is rewritten");
            report.accept(repair ? finding.after(() -> compact(cell)) : finding);
        }
        faults.forEach(fault -> report.accept(describe(fault, array.locate(cell))));
        advance.run();
    }

    private static Finding describe(Fault fault, String location) {
        String context = fault.innerChunk() == null ? "" : "inner chunk " + Arrays.toString(fault.innerChunk()) + ": ";
        if (fault.failure() instanceof MissingChunkException) {
            return Finding.of(Finding.Kind.MISSING_CHUNK, location, context + "it is not stored");
        }
        Finding.Kind kind = fault.ofIndex() ? Finding.Kind.BAD_INDEX : Finding.Kind.DAMAGED_CHUNK;
        return Finding.of(kind, location, context, fault.failure());
    }

    private void compact(long[] cell) {
        new ShardUpdate(array, cell, array.writing(new CallControl(null), false)).compact();
    }
}
