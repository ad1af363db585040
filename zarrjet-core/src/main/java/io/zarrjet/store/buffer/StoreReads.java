package io.zarrjet.store.buffer;

import io.zarrjet.io.ByteRange;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import org.jspecify.annotations.Nullable;

/// Questions about one value that each take a single request.
public final class StoreReads {
    private StoreReads() {}

    /// Whether a key has a value. None of it is fetched.
    public static boolean exists(Store store, String key) {
        try (Snapshot found = store.open(key, ByteRange.NONE)) {
            return found != null;
        }
    }

    /// Up to `length` of a value's first bytes, or null if it is absent.
    public static byte @Nullable [] head(Store store, String key, int length) {
        try (Snapshot found = store.open(key, new ByteRange(0, length))) {
            return found == null
                    ? null
                    : found.slice(0, Math.min(length, found.size())).toByteArray();
        }
    }
}
