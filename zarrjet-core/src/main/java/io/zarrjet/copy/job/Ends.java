package io.zarrjet.copy.job;

import io.zarrjet.copy.plan.Choices;
import io.zarrjet.store.Store;
import io.zarrjet.store.common.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The open source, destination and spill of a copy, checked against each other.
///
/// @param owned closes what was opened for the copy's sake
record Ends(Source source, Destination destination, Spills spills, Runnable owned) {
    /// Takes the source over, and with `ownsStore` the store, also if it fails.
    static Ends open(Source source, Supplier<Store> destination, boolean ownsStore, Choices choices) {
        List<Runnable> closers = new ArrayList<>(List.of(source.owned()));
        try {
            Store store = destination.get();
            if (ownsStore) {
                closers.add(store::close);
            }
            Spills spills = Spills.open(store, choices);
            closers.add(spills::close);
            checkApart(source, store, choices.spill == null ? null : spills.store());
            return new Ends(source, new Destination(store, source, choices), spills, () -> close(closers));
        } catch (RuntimeException e) {
            try {
                close(closers);
            } catch (RuntimeException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
    }

    private static void close(List<Runnable> closers) {
        if (!closers.isEmpty()) {
            try {
                closers.removeLast().run();
            } finally {
                close(closers);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static void checkApart(Source source, Store destination, @Nullable Store spill) {
        String from = source.location();
        String to = destination.locate("");
        // All stores in memory have one name.
        boolean named = !(source.store() instanceof MemoryStore) && !from.isEmpty();
        if (source.store() == destination || (named && Places.overlap(from, to))) {
            throw new IllegalArgumentException(
                    "the destination " + to + " overlaps the source " + from + "; copy to another place, then move it");
        }
        if (spill != null && named && Places.isInside(spill.locate(""), from)) {
            throw new IllegalArgumentException("the spill " + spill.locate("") + " lies inside the source " + from);
        }
    }
}
