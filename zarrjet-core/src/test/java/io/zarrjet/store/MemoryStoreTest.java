package io.zarrjet.store;

class MemoryStoreTest extends StoreContract {
    @Override
    protected Store create() {
        return Store.memory();
    }
}
