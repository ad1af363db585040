package io.zarrjet.store;

/// Settings for opening a store by its path or URL. Immutable. A store ignores those that do not concern it.
public final class StoreOptions {
    private static final StoreOptions DEFAULTS = new StoreOptions();

    private boolean sync = true;

    private StoreOptions() {}

    /// The defaults that each method names.
    public static StoreOptions defaults() {
        return DEFAULTS;
    }

    /// Whether a write to a file returns only once the file and its folder are on the disk. The default is true.
    /// Without it a write is still atomic when the process dies, but not when the machine does.
    public StoreOptions withSync(boolean sync) {
        StoreOptions copy = new StoreOptions();
        copy.sync = sync;
        return copy;
    }

    /// See [#withSync].
    public boolean sync() {
        return sync;
    }
}
