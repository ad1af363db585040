package io.zarrjet.store;

import io.zarrjet.store.file.FileStore;
import java.nio.file.Path;

/// Chooses the store for a path or URL.
final class Locations {
    private Locations() {}

    static Store open(String location, StoreOptions options) {
        return new FileStore(Path.of(location), options.sync());
    }
}
