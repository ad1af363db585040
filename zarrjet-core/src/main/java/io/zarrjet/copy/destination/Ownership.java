package io.zarrjet.copy.destination;

import io.zarrjet.copy.plan.CopySettings;
import io.zarrjet.copy.source.Fingerprint;
import io.zarrjet.engine.WriteVersions;
import io.zarrjet.format.change.Creation;
import io.zarrjet.format.change.Deletion;
import io.zarrjet.format.change.Occupant;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.NodeExistsException;
import io.zarrjet.io.StoreException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.buffer.StoreReads;
import io.zarrjet.store.key.Keys;
import io.zarrjet.store.lease.FencedStore;
import io.zarrjet.store.lease.Lease;
import io.zarrjet.store.lease.LeaseRole;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Gives a destination one owner at a time.
///
/// Every call that writes holds a [Lease], so nobody takes the destination over during a call. Between calls
/// anybody may, by replacing the [CopyState]. Each call therefore reads the state anew, after it has taken its
/// lease.
public final class Ownership {
    private final CopyEndpoints endpoints;
    private final CopySettings settings;
    private final FencedStore store;
    private final AtomicReference<@Nullable CopyState> joined = new AtomicReference<>();
    private volatile boolean prepared;
    private volatile boolean replacing;

    public Ownership(CopyEndpoints endpoints, CopySettings settings) {
        this.endpoints = endpoints;
        this.settings = settings;
        store = endpoints.store();
    }

    /// Runs one call under a lease.
    public void during(LeaseRole role, Consumer<Lease> call) {
        try (Lease lease = Lease.take(endpoints.unfenced(), "", role)) {
            store.guard(lease);
            try {
                call.accept(lease);
                lease.check();
            } finally {
                store.release(lease);
            }
        }
    }

    /// Refuses a folder of other files before even a marker is put into it.
    public void checkReplaceable() {
        Occupant.of(store, "", settings.overwrite || settings.resume || StoreReads.exists(store, Keys.COPY_STATE));
    }

    /// Takes up an unfinished copy, or clears the place for a new one. Returns the state that the destination then
    /// holds, which is `fresh` unless the copy is resumed.
    ///
    /// @param preflight throws if the copy is bound to fail. Nothing is deleted before it has run.
    public CopyState take(Lease lease, CopyState fresh, Runnable preflight) {
        if (store.traits().commitsOnClose()) {
            // Such a store then refuses to merge this copy with what another process saves here.
            store.deleteAllBut("", _ -> true);
        }
        Occupant.checkNotInCopy(store, "");
        CopyState old = oldState();
        CopyState state = old != null
                        && settings.resume
                        && old.plan().equals(fresh.plan())
                        && Fingerprint.matches(old.contents(), fresh.contents())
                ? resume(lease, old.resumedBy(fresh))
                : begin(lease, old, fresh, preflight);
        joined.set(state);
        prepared = true;
        return state;
    }

    private CopyState resume(Lease lease, CopyState state) {
        state.write(store, Condition.ALWAYS);
        lease.drain("");
        // A call that started before the state was replaced may have finished the copy since.
        CopyState now = CopyState.read(store);
        if (!state.equals(now)) {
            throw new NodeExistsException("another process has just finished this copy").at(store.locate(""));
        }
        Destination.sweep(store);
        return state;
    }

    private CopyState begin(Lease lease, @Nullable CopyState old, CopyState fresh, Runnable preflight) {
        boolean replaces = settings.overwrite || (settings.resume && old != null && old.isOutdatedBy(fresh));
        if (old != null && !replaces) {
            throw new NodeExistsException(whyNot(old, fresh)).at(store.locate(""));
        }
        Occupant occupant = Occupant.of(store, "", replaces);
        if (occupant.mustGo()) {
            preflight.run();
            OverwriteCheck overwrite = OverwriteCheck.check(store, endpoints.source());
            replacing = store.traits().commitsOnClose();
            try {
                Deletion.clear(lease, "", occupant.format());
            } finally {
                WriteVersions.outdateAll();
            }
            overwrite.checkSourceRemains();
        }
        if (old != null) {
            endpoints.spills().delete(old);
        }
        if (!fresh.write(store, Condition.IF_ABSENT)) {
            throw new NodeExistsException("another copy has just begun here").at(store.locate(""));
        }
        lease.drain("");
        checkAlone(lease);
        return fresh;
    }

    /// Whoever creates a node here or beneath, or begins a copy beneath, looks for the state. This finds those who
    /// were too early.
    private void checkAlone(Lease lease) {
        try {
            Set<String> busy = checkEmpty();
            if (!busy.isEmpty()) {
                busy.forEach(lease::drain);
                checkEmpty();
            }
            Occupant.checkNotInCopy(store, "");
        } catch (NodeExistsException e) {
            store.delete(Keys.COPY_STATE, Condition.ALWAYS);
            throw e;
        }
    }

    /// Returns the places beneath that hold nothing yet but a writer's marker.
    private Set<String> checkEmpty() {
        Set<String> busy = new HashSet<>();
        try (Stream<Store.Entry> entries = store.list("", true)) {
            entries.map(Store.Entry::key).forEach(key -> {
                if (!key.equals(Keys.COPY_STATE) && !Keys.isTemporary(key) && !Keys.isLitter(key)) {
                    throw new NodeExistsException("another writer has just begun here").at(store.locate(""));
                }
                if (Keys.isOfWriters(key) && !key.startsWith(Keys.WRITERS)) {
                    busy.add(key.substring(0, key.indexOf(Keys.WRITERS)));
                }
            });
        }
        return busy;
    }

    private @Nullable CopyState oldState() {
        try {
            return CopyState.read(store);
        } catch (InvalidMetadataException e) {
            if (!settings.overwrite) {
                throw e;
            }
            return null;
        }
    }

    private String whyNot(CopyState old, CopyState fresh) {
        if (!settings.resume) {
            return "an unfinished copy is here; resume or overwrite it";
        }
        return old.plan().equals(fresh.plan())
                ? "cannot resume, because the source has changed since the copy began; overwrite it"
                : "cannot resume, because the plan has changed: the copy began from " + old.source() + " with "
                        + old.options() + "; repeat that, or overwrite it";
    }

    /// Throws if the copy that this object began, or first helped with, was displaced. A helper may go on after a
    /// resume, and the one who had prepared the copy may not.
    public void checkStill(CopyState now) {
        CopyState first = joined.get();
        if (first != null
                && !(prepared ? first.owner().equals(now.owner()) : first.id().equals(now.id()))) {
            throw new NodeExistsException("another copy has taken this destination over").at(store.locate(""));
        }
    }

    /// Throws unless the state is still this copy's. No lease keeps out a program such as `rm` or `mv`, and the
    /// chunks that came after it would have made the folder anew.
    public void checkInPlace() {
        CopyState now = CopyState.read(store);
        if (now == null) {
            throw new StoreException("this was deleted or moved during the copy").at(store.locate(""));
        }
        checkStill(now);
    }

    /// Notes the copy that this object helps with, unless it has one.
    public void join(CopyState state) {
        joined.compareAndSet(null, state);
    }

    /// What was replaced may now be gone for good.
    public void finished() {
        replacing = false;
    }

    /// Deletes the unfinished copy that this object began, if that is still there.
    public void discard() {
        if (!isOwn(prepared ? CopyState.read(store) : null)) {
            return;
        }
        during(LeaseRole.COPY, lease -> {
            CopyState now = CopyState.read(store);
            if (now != null && isOwn(now)) {
                endpoints.spills().delete(now);
                Deletion.clear(lease, "", 0);
                WriteVersions.outdateAll();
            }
        });
    }

    private boolean isOwn(@Nullable CopyState now) {
        CopyState first = joined.get();
        return now != null && first != null && first.owner().equals(now.owner());
    }

    /// Brings back what an unfinished copy has replaced, in a store that has not saved that yet.
    public void restore() {
        if (replacing) {
            replacing = false;
            store.revert("");
            WriteVersions.outdateAll();
            Creation.announce(endpoints.unfenced(), "", 2);
            Creation.announce(endpoints.unfenced(), "", 3);
            CopyState given = joined.get();
            if (given != null) {
                // Its state has gone, so nobody will resume it.
                endpoints.spills().delete(given);
            }
        }
    }
}
