package io.zarrjet.copy.job;

import io.zarrjet.ProgressListener;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrNode;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.destination.CopyEndpoints;
import io.zarrjet.copy.destination.CopyState;
import io.zarrjet.copy.destination.Destination;
import io.zarrjet.copy.destination.Ownership;
import io.zarrjet.copy.plan.CopySettings;
import io.zarrjet.copy.plan.MemoryScheduler;
import io.zarrjet.copy.plan.Schedule;
import io.zarrjet.copy.plan.Stage;
import io.zarrjet.copy.plan.Transfer;
import io.zarrjet.copy.pyramid.PyramidPlan;
import io.zarrjet.copy.source.CopySource;
import io.zarrjet.copy.source.Fingerprint;
import io.zarrjet.copy.source.SourceContents;
import io.zarrjet.index.IndexUpdate;
import io.zarrjet.index.Ordinals;
import io.zarrjet.index.WrittenChunks;
import io.zarrjet.io.Counters;
import io.zarrjet.io.ValueChangedException;
import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.key.Keys;
import io.zarrjet.store.lease.Lease;
import io.zarrjet.store.lease.LeaseRole;
import io.zarrjet.work.CallControl;
import io.zarrjet.work.NumberRange;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// One process's view of a copy: its calls, each under the destination's [Ownership]. All that processes share is
/// in the destination and the spill.
public final class CopyJob implements AutoCloseable {
    private final CopyEndpoints endpoints;
    private final CopySettings settings;
    private final Store store;
    private final Schedule schedule;
    private final String planned;
    private final MutableCounters counters;
    private final SourceContents contents;
    private final Ownership ownership;
    private final Passes passes;

    private CopyJob(CopyEndpoints endpoints, CopySettings settings) {
        this.endpoints = endpoints;
        this.settings = settings;
        counters = settings.counters instanceof MutableCounters shared ? shared : new MutableCounters();
        store = endpoints.store();
        PyramidPlan pyramid = endpoints.pyramid();
        try {
            schedule = pyramid != null
                    ? pyramid.schedule()
                    : Schedule.of(
                            endpoints.destination().transfers(),
                            settings,
                            endpoints.spills().store().traits().isRemote());
            planned = fingerprint();
        } catch (RuntimeException e) {
            endpoints.owned().run();
            throw e;
        }
        contents = new SourceContents(endpoints.source(), schedule, pyramid == null ? List.of() : pyramid.viewed());
        ownership = new Ownership(endpoints, settings);
        passes = new Passes(endpoints, settings, schedule, contents, counters, null);
    }

    /// Takes the source over, and with `ownsStore` the destination, also if it fails.
    ///
    /// @param arrays gives the values of one of the source's arrays by its path
    public static CopyJob open(
            CopySource source,
            Function<String, ArraySource> arrays,
            Supplier<Store> destination,
            boolean ownsStore,
            CopySettings settings) {
        return new CopyJob(CopyEndpoints.open(source, arrays, destination, ownsStore, settings), settings);
    }

    /// Of the new metadata, and of what each task does.
    private String fingerprint() {
        Fingerprint fingerprint = new Fingerprint();
        endpoints.destination().addTo(fingerprint);
        fingerprint.add(String.valueOf(settings.slice));
        fingerprint.add(endpoints.source().derived().description());
        for (int pass = 0; pass < schedule.passes().size(); pass++) {
            for (Stage stage : schedule.passes().get(pass).stages()) {
                fingerprint.add(pass + stage.transfer().path() + stage.signature());
            }
        }
        return fingerprint.toString();
    }

    public Schedule schedule() {
        return schedule;
    }

    public List<String> warnings() {
        return Stream.concat(
                        endpoints.source().derived().warnings().get().stream(),
                        endpoints.destination().warnings().stream())
                .toList();
    }

    public List<String> leftOut() {
        return List.copyOf(endpoints.source().leftOut());
    }

    public Counters counters() {
        return counters;
    }

    public void run(ProgressListener listener) {
        own(lease -> {
            CopyState state = begin(lease);
            try (WrittenChunks written = settings.index
                    ? new WrittenChunks(
                            schedule.transfers().stream().map(Transfer::to).toList())
                    : null) {
                passes.showing(written).runAll(state, listener);
                ownership.checkInPlace();
                if (written != null) {
                    written.store(
                            new MemoryScheduler(counters, new CallControl(null)).reading(store, settings.maxMemory));
                }
            }
            finish(state);
        });
    }

    /// Runs a call that makes the destination this copy's own.
    private void own(Consumer<Lease> call) {
        endpoints.checkInputsApart();
        ownership.checkReplaceable();
        try {
            ownership.during(LeaseRole.COPY, call);
        } catch (RuntimeException | Error e) {
            try {
                ownership.restore();
            } catch (RuntimeException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
    }

    public void prepare() {
        own(this::begin);
    }

    private CopyState begin(Lease lease) {
        String options = (endpoints.source().derived().description() + " " + settings).strip();
        CopyState fresh =
                CopyState.fresh(endpoints.source().location(), endpoints.origin(), options, planned, contents.survey());
        CopyState state = ownership.take(lease, fresh, () -> {
            passes.checkSpill(fresh);
            contents.checkReadable();
        });
        passes.beginSpills(state);
        return state;
    }

    /// The state of this copy, which some process has prepared.
    ///
    /// @param surveyed whether the caller relies on what the source stores
    private CopyState state(boolean surveyed) {
        CopyState state = CopyState.read(store);
        if (state != null) {
            ownership.checkStill(state);
        }
        if (state == null || !state.plan().equals(planned)) {
            throw new IllegalStateException(store.locate("")
                    + (state == null ? ": no copy is under way here" : ": the copy under way here has another plan"));
        }
        // Two sources of one shape have one plan. A worker spares itself the listing if it knows this one by name.
        boolean known = !surveyed && !state.origin().isEmpty() && state.origin().equals(endpoints.origin());
        if (!known && !Fingerprint.matches(state.contents(), contents.fingerprint())) {
            throw new ValueChangedException("the source has changed since the copy began, or is not that copy's")
                    .at(endpoints.source().location());
        }
        ownership.join(state);
        return state;
    }

    public List<NumberRange> pending(int pass) {
        return passes.pending(state(true), pass).toList();
    }

    public void runTasks(int pass, long from, long to) {
        Objects.checkFromToIndex(from, to, passes.pass(pass).taskCount());
        ownership.during(LeaseRole.TASK, _ -> {
            CopyState state = state(false);
            passes.runTasks(state, pass, from, to);
        });
    }

    public void finishPass(int pass) {
        ownership.during(LeaseRole.TASK, _ -> {
            CopyState state = state(true);
            passes.finish(state, pass);
        });
    }

    public void finish() {
        ownership.during(LeaseRole.TASK, lease -> {
            CopyState state = state(true);
            for (int pass = 0; pass < schedule.passes().size(); pass++) {
                passes.finish(state, pass);
            }
            // Tasks in other processes may have been killed.
            lease.evictDead();
            Destination.sweep(store);
            finish(state);
        });
    }

    private void finish(CopyState state) {
        if (!state.stored()) {
            MemoryScheduler scheduler = new MemoryScheduler(counters, new CallControl(null));
            contents.checkNotReplaced(scheduler);
            endpoints.destination().storeMetadata(scheduler);
            state.asStored().write(store, Condition.ALWAYS);
        }
        endpoints.spills().delete(state);
        if (settings.index) {
            index();
        }
        store.deleteAll(TaskRecords.PREFIX);
        store.delete(Keys.COPY_STATE, Condition.ALWAYS);
        ownership.finished();
    }

    public void discard() {
        ownership.discard();
    }

    /// It reads what has no record yet: moved chunks, those that a codec may round, and those of other processes.
    private void index() {
        ZarrOptions options = ZarrOptions.readOnly()
                .withConsolidated(false)
                .withCounters(counters)
                .withMemoryBudget(settings.maxMemory);
        ZarrNode root = Zarr.open(store, options);
        for (Transfer transfer : schedule.transfers()) {
            if (Ordinals.suit(transfer.type())) {
                ZarrArray array = root instanceof ZarrGroup group ? group.array(transfer.path()) : (ZarrArray) root;
                IndexUpdate.run(array, (_, _) -> {});
            }
        }
    }

    @Override
    public void close() {
        try {
            ownership.restore();
        } finally {
            endpoints.owned().run();
        }
    }
}
