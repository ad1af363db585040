package io.zarrjet.copy.job;

import io.zarrjet.copy.plan.Choices;
import io.zarrjet.copy.plan.SourceArray;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.format.Node;
import io.zarrjet.store.Store;
import io.zarrjet.store.common.MemoryStore;
import io.zarrjet.store.file.FileStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The open source, destination and spill of a copy, checked against each other by their names. Before anything is
/// deleted, [Overwrite] looks further.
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

    private static void checkApart(Source source, Store destination, @Nullable Store spill) {
        String from = source.location();
        Store store = source.store();
        // Values that a caller brings have no location, but that of the working folder is empty too.
        if (store != null || !from.isEmpty()) {
            checkApart(store, from, destination);
            if (spill != null && !(store instanceof MemoryStore) && Places.isInside(spill.locate(""), from)) {
                throw new IllegalArgumentException("the spill " + spill.locate("") + " lies inside the source " + from);
            }
        }
        for (SourceArray array : source.arrays().values()) {
            if (array instanceof SourceArray.InStore(StoredArray stored) && store instanceof FileStore) {
                // A link may lead into the destination: that of an array's folder, or one for each of its files.
                Node node = stored.node();
                checkApart(store, node.location(), destination);
                checkApart(
                        store,
                        store.locate(node.prefix() + node.metadata().stored().fileName()),
                        destination);
                checkApart(store, store.locate(stored.key(new long[stored.shape().length])), destination);
            } else if (array instanceof SourceArray.Foreign) {
                Source.Folder folder = Source.Folder.of(array);
                if (folder != null) {
                    checkApart(folder.store(), folder.location(), destination);
                }
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static void checkApart(@Nullable Store store, String from, Store destination) {
        // All stores in memory have one name.
        if (store == destination || (!(store instanceof MemoryStore) && Places.overlap(from, destination.locate("")))) {
            throw overlap(destination, from);
        }
    }

    static IllegalArgumentException overlap(Store destination, String source) {
        return new IllegalArgumentException("the destination " + destination.locate("") + " overlaps the source "
                + source + "; copy to another place, then move it");
    }
}
