package io.zarrjet.store.file;

import io.zarrjet.store.Store;
import io.zarrjet.store.StoreContract;
import io.zarrjet.store.StoreOptions;
import java.util.List;

class WindowsFileStoreTest extends StoreContract {
    @Override
    protected Store create() {
        return new FileStore(SimulatedDisk.WINDOWS.folder(), StoreOptions.defaults());
    }

    /// Without the characters that [ForeignNamesTest] shows to be refused.
    @Override
    protected List<String> textKeys() {
        return List.of("a b", "a+b", "a%20b", "b=c#d", "a..b", ".zarray", "x/&'", "c/0.0");
    }
}
