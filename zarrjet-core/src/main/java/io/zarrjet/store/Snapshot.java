package io.zarrjet.store;

import io.zarrjet.io.ByteSource;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// One version of a stored value.
///
/// A read never returns bytes of another version. It throws [io.zarrjet.io.ValueChangedException] instead, where
/// the store no longer has this one.
public interface Snapshot extends ByteSource, AutoCloseable {
    /// A token that differs whenever the value does, or null if the store has none. Without tokens or a
    /// [Store#lock], concurrent writers to one chunk can undo each other's changes.
    @Nullable
    String version();

    /// A token whose change shows that the value has changed, but which may outlast a change, as a weak ETag may.
    /// By default it is the [#version].
    default @Nullable String weakVersion() {
        return version();
    }

    /// When a server says that the value last changed, or null, the default, if none does.
    default @Nullable Instant lastModifiedOnServer() {
        return null;
    }

    /// Releases the handle, and the memory of every [#view].
    @Override
    void close();
}
