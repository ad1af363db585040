package io.zarrjet.copy.job;

import io.zarrjet.ProgressListener;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrNode;
import io.zarrjet.copy.CopyPlan;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.copy.plan.Choices;
import io.zarrjet.io.Counters;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.memory.Tally;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.store.Store;
import java.util.ArrayList;
import java.util.List;

/// A copy in one pass, with one task, of one array or foreign array as it is.
public final class Job implements AutoCloseable {
    private final ArraySource source;
    private final Store destination;
    private final Tally tally = new Tally();
    private final List<Runnable> closers = new ArrayList<>();
    private boolean done;

    private Job(ArraySource source, Store destination, Choices choices) {
        if (choices.chunks != null
                || choices.shards != null
                || choices.slice != null
                || choices.compressor != null
                || choices.zarrFormat != 0) {
            throw new UnsupportedFeatureException("a copy cannot change the layout yet");
        }
        this.source = source;
        this.destination = destination;
    }

    public static Job open(String source, String destination, Choices choices) {
        ZarrArray array = Zarr.openArray(source);
        Job job = new Job(array, Store.open(destination, choices.store), choices);
        job.closers.add(array::close);
        job.closers.add(job.destination::close);
        return job;
    }

    public static Job open(ZarrNode source, Store destination, Choices choices) {
        if (source instanceof ZarrArray array) {
            return new Job(array, destination, choices);
        }
        throw new UnsupportedFeatureException("a group cannot be copied yet");
    }

    public static Job open(SourceNode source, Store destination, Choices choices) {
        if (source instanceof SourceNode.Array array) {
            return new Job(array.values(), destination, choices);
        }
        throw new UnsupportedFeatureException("a group cannot be copied yet");
    }

    public CopyPlan plan() {
        return new CopyPlan(List.of(), List.of(new CopyPlan.Pass(1, 0, 0, 0, 0, 0)), 0);
    }

    public Counters counters() {
        return tally;
    }

    public void run(ProgressListener listener) {
        runTasks(0, 0, 1);
        listener.progressed(1, 1);
    }

    public void prepare() {}

    public List<ZarrCopy.TaskRange> pending(int pass) {
        return done ? List.of() : List.of(new ZarrCopy.TaskRange(0, 1));
    }

    public void runTasks(int pass, long from, long to) {
        Zarr.newArrayLike(source).create(destination).write(source);
        done = true;
    }

    public void finishPass(int pass) {}

    public void finish() {}

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
