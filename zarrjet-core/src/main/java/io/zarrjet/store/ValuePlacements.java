package io.zarrjet.store;

import io.zarrjet.io.ByteSource;
import org.jspecify.annotations.Nullable;

/// Tells where a store's values lie in larger files, so that one request can fetch many that are neighbours.
/// Neither the files nor the places may change while the store is open.
public interface ValuePlacements {
    /// Returns null if the key has no value, or one that only [Store#open] can give.
    @Nullable
    Placement find(String key);

    /// The range of a file from which a value is made.
    interface Placement {
        /// The whole file. Those of neighbours are equal.
        ByteSource file();

        /// The range's first byte.
        long offset();

        /// The range's number of bytes, or -1 for all of a file whose size only [Store#open] can tell.
        long length();

        /// The value, given the range's bytes. Most often it is those.
        ByteSource value(ByteSource range);
    }
}
