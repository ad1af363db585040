package io.zarrjet.store;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.store.common.MemoryStore;
import io.zarrjet.store.common.SpooledUpload;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A map from keys to byte strings. Calls block, and any number of threads may make them at once.
///
/// A key is a list of names joined by `/`, with no empty name, `.` or `..`. A prefix is empty or ends in `/`. Only "not
/// found" means absent: any other failure is a [io.zarrjet.io.StoreException].
public interface Store extends AutoCloseable {
    /// A new, empty store in memory.
    static Store memory() {
        return new MemoryStore();
    }

    /// The store at a folder, a zip file or a URL. Opening changes nothing, and the folder need not exist yet.
    ///
    /// @throws io.zarrjet.io.UnsupportedFeatureException if nothing handles the URL's scheme
    static Store open(String location, StoreOptions options) {
        return Locations.open(location, options);
    }

    /// Opens one version of a value, or returns null if there is none.
    ///
    /// @param hint the range that will be read first. A remote store fetches it with the same request, and serves
    ///     it through [Snapshot#view].
    @Nullable
    Snapshot open(String key, ByteRange hint);

    /// Replaces a value atomically: readers see all of the old one or all of the new one, also after a failure.
    ///
    /// @return false, with nothing changed, if the condition does not hold
    boolean put(String key, ByteSource value, Condition condition);

    /// Removes a value, if there is one.
    ///
    /// @return false, with nothing changed, if the condition does not hold
    boolean delete(String key, Condition condition);

    /// Lists what lies under a prefix, lazily and in no set order. Close the stream.
    ///
    /// @param recursive true for every value beneath the prefix; false for the values and the prefixes directly
    ///     under it
    /// @throws io.zarrjet.io.UnsupportedFeatureException if the store is not [StoreTraits#isListable]
    Stream<Entry> list(String prefix, boolean recursive);

    /// What this store can do, and how to use it well.
    StoreTraits traits();

    /// The path or URL of a key or prefix, for messages. It holds no secret.
    String locate(String key);

    /// What decides, besides [#locate], which data a remote store holds: a URL's query, say, or a server's address.
    /// Caches are shared between stores that agree on both. It may hold secrets, and is never shown.
    default String cacheScope() {
        return "";
    }

    /// Starts a value that is written piece by piece. By default the pieces wait in memory, or past a few megabytes
    /// in a temporary file, and are then [#put].
    default Upload upload(String key) {
        return new SpooledUpload(this, key);
    }

    /// Keeps all other writers, in any process, away from a key until the lock is closed. The holding thread may
    /// still write. By default it does nothing: writers then rely on conditions, and repeat their work when they
    /// clash.
    default Lock lock(String key) {
        return () -> {};
    }

    /// Opens an existing value to write past its end. Call it only while holding the key's [#lock].
    ///
    /// @throws io.zarrjet.io.UnsupportedFeatureException if the store is not [StoreTraits#isAppendable]
    default Appender append(String key) {
        throw new UnsupportedFeatureException("this store cannot append").at(locate(key));
    }

    /// Removes everything under a prefix. It is not atomic.
    default void deleteAll(String prefix) {
        try (Stream<Entry> entries = list(prefix, true)) {
            entries.forEach(entry -> delete(entry.key(), Condition.ALWAYS));
        }
    }

    /// The store one level up, or null if there is none. Consolidated metadata above a node is found through it.
    default @Nullable Parent parent() {
        return null;
    }

    /// Releases what the store holds. A zip file is whole only once it is closed.
    @Override
    default void close() {}

    /// One item of a listing.
    ///
    /// @param key the full key, or a prefix, which ends in `/`
    /// @param size the value's length, and 0 for a prefix
    /// @param version as [Snapshot#version] would give it, where the listing tells
    record Entry(String key, long size, @Nullable String version) {
        /// Whether this names a prefix and not a value.
        public boolean isPrefix() {
            return key.endsWith("/");
        }
    }

    /// A store that holds another one under the prefix `name + "/"`. It shares that one's resources: do not close
    /// it.
    record Parent(Store store, String name) {}

    /// A held [Store#lock]. The thread that took it closes it.
    interface Lock extends AutoCloseable {
        @Override
        void close();
    }
}
