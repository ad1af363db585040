package io.zarrjet.copy;

import io.zarrjet.ProgressListener;
import io.zarrjet.ZarrNode;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.job.CopyJob;
import io.zarrjet.copy.plan.CopySettings;
import io.zarrjet.copy.pyramid.LabelTarget;
import io.zarrjet.copy.source.CopySource;
import io.zarrjet.format.change.ReadOnlyFolders;
import io.zarrjet.io.Counters;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.store.Store;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One copy of an array or a hierarchy, with new chunks, shards, codecs or format, under a memory limit.
///
/// ```java
/// CopyOptions options = CopyOptions.defaults().withChunks("time=1000,lat=16").withMaxMemory(256 << 20);
/// try (ZarrCopy copy = ZarrCopy.open("daily.zarr", "series.zarr", options)) {
///     copy.run();
/// }
/// ```
///
/// To spread the work, every process opens the same copy. One of them calls [#prepare]; then for each pass, has
/// the [#pendingTasks] done by [#runTasks] anywhere, and calls [#finishPass]; and at last calls [#finish].
///
/// Metadata is stored last, so no program opens an unfinished copy. Until then the destination holds
/// `.zarrjet-copy.json`, and [CopyOptions#withResume] carries on from there. Damaged data and store failures throw
/// a [io.zarrjet.io.ZarrException], and an interrupt ends a call with
/// [java.util.concurrent.CancellationException].
public final class ZarrCopy implements AutoCloseable {
    private final CopyJob job;

    /// Takes requests, which neither a dry run nor each process of a copy should make.
    private final Runnable destinationCheck;

    private ZarrCopy(CopyJob job, Runnable destinationCheck) {
        this.job = job;
        this.destinationCheck = destinationCheck;
    }

    /// Plans a copy between paths or URLs. It reads only metadata, and changes nothing. The source is whatever
    /// [Sources#open] takes.
    ///
    /// @throws IllegalArgumentException if the options do not suit the source; if the memory limit is too small,
    ///     naming the smallest that works; or if source and destination overlap
    public static ZarrCopy open(String source, String destination, CopyOptions options) {
        return open(SourceRecipe.of(source), destination, options);
    }

    /// As [#open(String, String, CopyOptions)], from the tree that a recipe gives. Zarr arrays that its steps
    /// leave alone are copied as they would be without them, and the others keep the layout of their
    /// [SourceNode.Array#model].
    public static ZarrCopy open(SourceRecipe source, String destination, CopyOptions options) {
        // Most likely an unset variable, which must not overwrite the working folder.
        if (destination.isEmpty()) {
            throw new IllegalArgumentException("the destination is empty; the working folder is \".\"");
        }
        CopySettings settings = options.settings;
        // Views read through their arrays' own engines, which otherwise would count for themselves.
        ZarrOptions reading = ZarrOptions.readOnly()
                .withStore(options.sourceStore())
                .withCounters(source.hasSteps() || settings.pyramid != null ? settings.counters : null);
        String labels = labelsOf(options);
        String place = labels == null ? destination : LabelTarget.location(destination, labels);
        OpenedSource opened = source.open(reading);
        ZarrCopy copy =
                open(ForeignSources.of(opened), opened.root(), () -> Store.open(place, settings.store), true, options);
        return new ZarrCopy(copy.job, () -> ReadOnlyFolders.checkRemote(place, settings.store));
    }

    private static @Nullable String labelsOf(CopyOptions options) {
        CopySettings.Pyramid pyramid = options.settings.pyramid;
        return pyramid == null ? null : pyramid.labels;
    }

    private static ZarrCopy open(
            CopySource source, SourceNode root, Supplier<Store> destination, boolean ownsStore, CopyOptions options) {
        if (!ownsStore && labelsOf(options) != null) {
            throw new IllegalArgumentException("labels are added to an image by its path or URL, and not by its store");
        }
        Function<String, ArraySource> arrays =
                path -> ((SourceNode.Array) SourceMembers.get(root, source.location(), path)).values();
        return new ZarrCopy(CopyJob.open(source, arrays, destination, ownsStore, options.settings), () -> {});
    }

    /// As [#open(String, String, CopyOptions)], from an open node to a store's root. Both stay open. The node is
    /// read anew from its store, without its [io.zarrjet.ZarrOptions].
    public static ZarrCopy open(ZarrNode source, Store destination, CopyOptions options) {
        return open(CopySource.of(source, () -> {}), SourceNode.of(source), () -> destination, false, options);
    }

    /// As [#open(String, String, CopyOptions)], from any values to a store's root, which stays open. A resumed
    /// copy cannot tell whether such values have changed. Overlap is noticed for a [io.zarrjet.ZarrArray] and for
    /// views that name it among their [io.zarrjet.nd.ArraySource#inputSources]; any other values must not be read
    /// from the destination. A node that is a [SourceNode#zarr] is copied as that; beneath another kind of node,
    /// without its side files.
    public static ZarrCopy open(SourceNode source, Store destination, CopyOptions options) {
        ZarrNode zarr = source.zarr();
        if (zarr != null) {
            return open(zarr, destination, options);
        }
        CopySource from = ForeignSources.of(source, "", _ -> {}, () -> {}, false);
        return open(from, source, () -> destination, false, options);
    }

    /// What the copy will do.
    public CopyPlan plan() {
        return new CopyPlan(job.schedule(), job.leftOut());
    }

    /// Where the copy will not mean to other programs all that its source meant, as sentences for people: OME
    /// metadata that a slice leaves stale, say. Each starts with a path in the copy. Most copies have none.
    /// Ask before the copy, and again after it: a source may learn of more while it is read.
    public List<String> warnings() {
        return job.warnings();
    }

    /// What this object has done so far, in the source, the spill and the destination.
    public Counters counters() {
        return job.counters();
    }

    /// Does the whole copy in this process.
    ///
    /// @throws io.zarrjet.io.ZarrException once all else is copied, if the plan has [CopyPlan#leftOut] members
    /// @throws io.zarrjet.io.NodeExistsException as [#prepare] does
    /// @throws IllegalArgumentException as [#prepare] does
    public void run() {
        run((_, _) -> {});
    }

    /// As [#run()]. Progress counts the bytes, before compression, of the tasks that this call has to do.
    public void run(ProgressListener listener) {
        destinationCheck.run();
        job.run(listener);
        checkWhole();
    }

    private void checkWhole() {
        List<String> leftOut = job.leftOut();
        if (!leftOut.isEmpty()) {
            throw new ZarrException("the rest was copied, but "
                    + (leftOut.size() == 1 ? "one member" : leftOut.size() + " members") + " could not be read: "
                    + String.join("; ", leftOut));
        }
    }

    /// Claims the destination, or with [CopyOptions#withResume], takes up what is there. It goes once through a
    /// listing of the source, in bounded memory. No task may be running meanwhile.
    ///
    /// @throws io.zarrjet.io.NodeExistsException if something is in the way, or an unfinished copy there had
    ///     another source or plan
    /// @throws IllegalArgumentException if overwriting might delete a part of the source; nothing is deleted then
    public void prepare() {
        destinationCheck.run();
        job.prepare();
    }

    /// The tasks of a pass that are still to do, as ranges in rising order. Tasks that are recorded as done are
    /// left out, and so are those for which a sparse source stores nothing. Passes are numbered from 0.
    ///
    /// @throws IllegalStateException if the copy is not prepared
    public List<TaskRange> pendingTasks(int pass) {
        return job.pending(pass).stream()
                .map(range -> new TaskRange(range.from(), range.to()))
                .toList();
    }

    /// Does tasks `from`, inclusive, to `to`, exclusive, of a pass, and records that they are done. Each task owns
    /// whole chunks or shards, and doing it again, even at the same time or after the end, does no harm.
    ///
    /// @throws IndexOutOfBoundsException if the [#plan] has no such pass or tasks
    /// @throws IllegalStateException if the copy is not prepared, or the pass before is not finished
    public void runTasks(int pass, long from, long to) {
        job.runTasks(pass, from, to);
    }

    /// Ends a pass, so that the next may start, and frees the temporary space that it read.
    ///
    /// @throws IllegalStateException if it has [#pendingTasks]
    public void finishPass(int pass) {
        job.finishPass(pass);
    }

    /// Stores the metadata, and removes all that was temporary.
    ///
    /// @throws io.zarrjet.io.ZarrException after that, if the plan has [CopyPlan#leftOut] members
    /// @throws IllegalStateException if any pass has [#pendingTasks]
    public void finish() {
        job.finish();
        checkWhole();
    }

    /// Removes the unfinished copy that this object began, as after a failure that resuming would not mend. It
    /// does nothing if there is none, or another has taken its place.
    public void discard() {
        job.discard();
    }

    /// Closes what [#open(String, String, CopyOptions)] opened, which saves a zip file. An unfinished copy stays,
    /// to be resumed.
    @Override
    public void close() {
        job.close();
    }

    /// The tasks `from`, inclusive, to `to`, exclusive.
    public record TaskRange(long from, long to) {}
}
