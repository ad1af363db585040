package io.zarrjet.store.file;

import io.zarrjet.store.Store;
import io.zarrjet.store.StoreContract;
import io.zarrjet.store.StoreOptions;

class MacOsFileStoreTest extends StoreContract {
    @Override
    protected Store create() {
        return new FileStore(SimulatedDisk.MACOS.folder(), StoreOptions.defaults());
    }
}
