package io.zarrjet.store;

import io.zarrjet.io.ByteSource;
import org.jspecify.annotations.Nullable;

/// One version of a stored value.
///
/// A read never returns bytes of another version: where the store no longer has this one, it throws
/// [io.zarrjet.io.ValueChangedException].
public interface Snapshot extends ByteSource, AutoCloseable {
    /// A token that differs whenever the value does, or null if the store has none.
    @Nullable
    String version();

    /// Releases the handle, and the memory of every [#view].
    @Override
    void close();
}
