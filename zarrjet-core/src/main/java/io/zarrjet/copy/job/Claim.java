package io.zarrjet.copy.job;

import io.zarrjet.copy.plan.Choices;
import io.zarrjet.format.Creation;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.NodeExistsException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import org.jspecify.annotations.Nullable;

/// Makes the destination a copy's own: by taking up an unfinished one, or by clearing the place for a new one.
final class Claim {
    private Claim() {}

    /// Returns the state that the destination then holds, which is `fresh` unless the copy is resumed.
    static State take(Ends ends, Choices choices, State fresh) {
        Store store = ends.destination().store();
        State old = oldState(store, choices.overwrite);
        if (old != null
                && choices.resume
                && old.plan().equals(fresh.plan())
                && old.contents().equals(fresh.contents())) {
            Destination.sweep(store);
            return old;
        }
        if (choices.overwrite) {
            Overwrite.clear(store, ends.source());
        } else if (old != null) {
            throw new NodeExistsException(whyNot(old, fresh, choices.resume)).at(store.locate(""));
        } else {
            Creation.vacate(store, "", false);
        }
        if (old != null) {
            ends.spills().delete(old);
        }
        if (!fresh.write(store, Condition.IF_ABSENT)) {
            throw new NodeExistsException("another copy has just begun here").at(store.locate(""));
        }
        return fresh;
    }

    private static @Nullable State oldState(Store store, boolean overwrite) {
        try {
            return State.read(store);
        } catch (InvalidMetadataException e) {
            if (!overwrite) {
                throw e;
            }
            return null;
        }
    }

    private static String whyNot(State old, State fresh, boolean resume) {
        if (!resume) {
            return "an unfinished copy is here; resume or overwrite it";
        }
        return old.plan().equals(fresh.plan())
                ? "cannot resume, because the source has changed since the copy began; overwrite it"
                : "cannot resume, because the plan has changed: the copy began from " + old.source() + " with "
                        + old.options() + "; repeat that, or overwrite it";
    }
}
