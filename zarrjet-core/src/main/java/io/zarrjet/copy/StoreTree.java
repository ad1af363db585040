package io.zarrjet.copy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrNode;
import io.zarrjet.ZarrOptions;
import io.zarrjet.store.Store;
import org.jspecify.annotations.Nullable;

/// A format that is a Zarr in a store of its own.
record StoreTree(
        SourceNode root,
        Store store,
        String formatName,
        @Nullable String pinnedLocation) implements SourceTree {
    static SourceTree open(Store store, String format, @Nullable String pinnedLocation, ZarrOptions options) {
        try {
            ZarrNode root = Zarr.open(
                    store, options.withWritable(false).withConsolidated(false).withZarrFormat(0));
            return new StoreTree(SourceNode.of(root), store, format, pinnedLocation);
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    @Override
    public void close() {
        store.close();
    }
}
