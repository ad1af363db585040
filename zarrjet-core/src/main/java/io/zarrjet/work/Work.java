package io.zarrjet.work;

import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.io.memory.Scratch;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/// One read or write call, as its chunk jobs see it. No job outlives the loop that started it.
public final class Work {
    /// Less than this is done sooner than another thread wakes.
    private static final long MIN_PARALLEL_BYTES = 256L << 10;

    private final Settings settings;
    private final MutableCounters counters;
    private final CallControl control;
    private final boolean alone;
    private final boolean inFull;
    private final ByteBudget admitted;
    private final ByteBudget fetched;

    /// Null unless this is part of a job that keeps to a memory limit of its own.
    private final @Nullable MemoryLimit limit;

    private @Nullable MemoryLimit ownLimit;

    /// @param requests how many requests a remote store should have under way, and 0 for a local store
    /// @param mergeGap the most unwanted bytes to fetch instead of making another request
    /// @param budget the scratch that a call aims to stay under
    public record Settings(int requests, long mergeGap, long budget, boolean skipsEmpty, boolean failsOnMissing) {}

    /// @param alone whether everything must run on the calling thread, which alone may touch the caller's memory
    public Work(Settings settings, MutableCounters counters, CallControl control, boolean alone) {
        this(settings, counters, control, alone, false, null);
    }

    /// Part of a job that shares out a memory limit of its own, and so takes nothing from the [ProcessBudget].
    public static Work within(MemoryLimit limit, Settings settings, MutableCounters counters, CallControl control) {
        return new Work(settings, counters, control, false, false, limit);
    }

    private Work(
            Settings settings,
            MutableCounters counters,
            CallControl control,
            boolean alone,
            boolean inFull,
            @Nullable MemoryLimit limit) {
        this.limit = limit;
        this.settings = settings;
        this.counters = counters;
        this.control = control;
        this.alone = alone;
        this.inFull = inFull;
        long shared = ProcessBudget.forCallWith(settings.budget()) / 2;
        admitted =
                new ByteBudget(settings.budget() / 2, limit == null ? ProcessBudget.ADMITTED : null, shared, control);
        fetched = new ByteBudget(settings.budget() / 2, limit == null ? ProcessBudget.FETCHED : null, shared, control);
    }

    /// Work on a codec's own bookkeeping: uncounted, on the calling thread, and never left out as empty.
    public static Work bookkeeping() {
        return new Work(
                new Settings(0, 0, Long.MAX_VALUE, false, false), new MutableCounters(), new CallControl(null), true);
    }

    /// This work, but storing chunks even if they are all fill.
    public Work keepingEmpty() {
        Settings keeping = new Settings(settings.requests(), settings.mergeGap(), settings.budget(), false, false);
        return new Work(keeping, counters, control, alone, inFull, limit);
    }

    /// This work, but decoding all of each chunk that it meets, so that damage anywhere in one is noticed.
    public Work decodingInFull() {
        return new Work(settings, counters, control, alone, true, limit);
    }

    public boolean decodesInFull() {
        return inFull;
    }

    public Settings settings() {
        return settings;
    }

    public MutableCounters counters() {
        return counters;
    }

    public CallControl control() {
        return control;
    }

    /// The most bytes of merged ranges to fetch from a remote store in one request.
    public long maxRequest() {
        return Math.min(16L << 20, settings.budget() / 4);
    }

    public boolean isRemote() {
        return settings.requests() > 0;
    }

    /// Whether everything must run on the calling thread.
    public boolean isAlone() {
        return alone;
    }

    /// The memory of chunks that have been let in. Only a top-level job waits for it.
    public ByteBudget admitted() {
        return admitted;
    }

    /// The memory of ranges being fetched. Its holder waits for no more memory, so waiting for it cannot deadlock.
    public ByteBudget fetched() {
        return fetched;
    }

    /// Waits until the process has room for one more job that decodes or encodes chunks of a size. A call by itself
    /// never waits: the room suffices for as many jobs as [#forEach] runs. Null if the job is not counted.
    public @Nullable Reservation coding(long bytes) {
        if (bytes < ProcessBudget.MIN_JOB_BYTES || limit != null) {
            return null;
        }
        long budget = ProcessBudget.forCallWith(settings.budget());
        if (isRemote()) {
            return ProcessBudget.REMOTE_JOBS.take(bytes, budget, control);
        }
        long room = Math.max(budget / 4, Math.min(budget / Workers.CORES, bytes) * Workers.CORES);
        return (bytes <= ProcessBudget.MAX_SMALL_JOB_BYTES ? ProcessBudget.SMALL_JOBS : ProcessBudget.LARGE_JOBS)
                .take(bytes, room, control);
    }

    /// As [#coding], for a batch that is pulled from a lazy source. A call has two at a time.
    public @Nullable Reservation pulling(long bytes) {
        return batch(ProcessBudget.PULLED, bytes);
    }

    /// As [#coding], for chunks that are decoded together on their way into a cache.
    public @Nullable Reservation caching(long bytes) {
        return batch(ProcessBudget.CACHING, bytes);
    }

    private @Nullable Reservation batch(Admission admission, long bytes) {
        if (bytes < ProcessBudget.MIN_JOB_BYTES || limit != null) {
            return null;
        }
        return admission.take(
                bytes, Math.max(ProcessBudget.forCallWith(settings.budget()) / 3 * 2, 2 * bytes), control);
    }

    /// The bounds on what metadata cannot foretell.
    public MemoryLimit limit() {
        return limit != null ? limit : ownLimit();
    }

    /// Made on demand, since most calls need none.
    private synchronized MemoryLimit ownLimit() {
        if (ownLimit == null) {
            ownLimit = MemoryLimit.ofCall(settings.budget(), counters);
        }
        return ownLimit;
    }

    public Scratch scratch(long size) {
        return Scratch.take(size, counters);
    }

    /// Runs jobs that compute, on the calling thread and on as many idle cores as their memory allows.
    ///
    /// @param bytesEach about how many bytes a job handles and holds
    public void forEach(long count, long bytesEach, LongConsumer job) {
        forEach(count, bytesEach, job, null);
    }

    private void forEach(long count, long bytesEach, LongConsumer job, @Nullable Runnable onFailure) {
        int width = width(count, bytesEach);
        if (width > 1) {
            Workers.run(new JobLoop(count, job, control, onFailure), width);
            return;
        }
        for (long number = 0; number < count; number++) {
            control.check();
            job.accept(number);
        }
    }

    /// How many of such jobs fall to each thread that [#forEach] would use.
    public int shareOf(int count, long bytesEach) {
        return Math.ceilDiv(count, width(count, bytesEach));
    }

    private int width(long count, long bytesEach) {
        long each = Math.max(1, bytesEach);
        if (alone || count < 2 || count < MIN_PARALLEL_BYTES / each) {
            return 1;
        }
        return Math.clamp(Math.min(count, settings.budget() / each), 1, Workers.CORES);
    }

    /// Runs jobs that use the store: as [#forEach] does if that is local, else on virtual threads.
    ///
    /// @param bytesEach as for [#forEach]. On a remote store the jobs must keep to a [ByteBudget] themselves.
    public void forEachRequest(long count, long bytesEach, LongConsumer job) {
        if (isRemote()) {
            forEachWaiting(count, settings.requests(), job);
        } else {
            forEach(count, bytesEach, job);
        }
    }

    /// Runs up to `width` jobs at once that mostly wait.
    public void forEachWaiting(long count, int width, LongConsumer job) {
        if (alone || count < 2) {
            forEach(count, 0, job);
        } else {
            RequestLoop.run(new JobLoop(count, job, control, null), (int) Math.min(count, width));
        }
    }

    /// Produces results in parallel, and consumes them one at a time in their order. Each is closed afterwards.
    public <T extends Held> void forEachInOrder(
            long count, long bytesEach, LongFunction<T> produce, Consumer<T> consume) {
        long held = 2 * Math.min(bytesEach, 1L << 60);
        try (OrderedResults<T> line = new OrderedResults<>(2 * width(count, held), produce, consume)) {
            forEach(count, held, line::run, line::fail);
        }
    }

    /// A share of the process's memory.
    public interface Reservation extends Held {
        /// Says that the thread that took it is done with it, and that another will close it.
        void handOver();
    }

    /// A result that holds scratch.
    public interface Held extends AutoCloseable {
        @Override
        void close();
    }
}
