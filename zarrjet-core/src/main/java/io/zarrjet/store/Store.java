package io.zarrjet.store;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.store.buffer.SpooledUpload;
import io.zarrjet.store.key.Keys;
import io.zarrjet.store.simple.MemoryStore;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A map from keys to byte strings. Calls block, and any number of threads may make them at once.
///
/// A key is a list of names joined by `/`, with no empty name, `.` or `..`. A prefix is empty or ends in `/`.
/// Anything else is an [IllegalArgumentException]. Only "not found" means absent: any other failure is a
/// [io.zarrjet.io.StoreException]. A store that is not [StoreTraits#isWritable] refuses every change with an
/// [UnsupportedFeatureException].
///
/// Later releases add only methods that have defaults. A store that wraps another should extend [ForwardingStore],
/// which
/// passes those on too.
public interface Store extends AutoCloseable {
    /// A new, empty store in memory.
    static Store memory() {
        return new MemoryStore();
    }

    /// The store at a folder, a zip file or a URL. Opening changes nothing, and the folder need not exist yet. The
    /// empty path is the working folder.
    ///
    /// @throws io.zarrjet.io.UnsupportedFeatureException if nothing handles the URL's scheme
    static Store open(String location, StoreOptions options) {
        return Locations.open(location, options);
    }

    /// Opens one version of a value, or returns null if there is none. Close the result.
    ///
    /// @param hint the range that will be read first. A remote store fetches it with the same request, and serves
    ///     it through [Snapshot#view].
    @Nullable
    Snapshot open(String key, ByteRange hint);

    /// Replaces a value atomically: readers see all of the old one or all of the new one, also after a failure.
    ///
    /// @param value valid only until this returns, and perhaps larger than memory
    /// @return false, with nothing changed, if the condition does not hold
    /// @throws io.zarrjet.io.UnknownOutcomeException if a reply was lost, and it cannot be told whether it held
    boolean put(String key, ByteSource value, Condition condition);

    /// Removes a value, if there is one.
    ///
    /// @return false, with nothing changed, if the condition does not hold
    /// @throws io.zarrjet.io.UnknownOutcomeException as [#put] does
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

    /// The name of a key or prefix that is the same through every store that leads to it, with links followed, or
    /// null if the store has none. What lies under a prefix has a name that starts with the prefix's. It keeps a
    /// copy from overwriting its source, and lets handles share caches. By default a remote store gives [#locate].
    default @Nullable String identity(String key) {
        return traits().isRemote() ? locate(key) : null;
    }

    /// Whether a key or prefix is a link to data elsewhere. Deleting removes such a link, and touches nothing
    /// beneath it. The root is never one. By default the [#parent] is asked, and without one nothing is a link.
    default boolean isLink(String key) {
        Parent parent = key.isEmpty() ? null : parent();
        return parent != null && parent.store().isLink(parent.name() + "/" + key);
    }

    /// A store whose root is the place that a prefix really names, if a link lies anywhere on the way there, and
    /// else null. A writer finds through its [#parent] who is at work above that place. It needs no closing.
    default @Nullable Store linkTarget(String prefix) {
        return null;
    }

    /// Those of some listed keys that are the store's own temporary files, and whose writers have gone. They may be
    /// passed to [#delete]. By default there are none.
    default List<String> abandoned(List<String> keys) {
        return List.of();
    }

    /// Where values lie in larger files, or null, the default, if each is stored by itself. A read from a remote
    /// store then fetches neighbouring values together, without [#open].
    default @Nullable ValuePlacements placements() {
        return null;
    }

    /// Starts a value that is written piece by piece. By default the pieces wait in memory, or past a few megabytes
    /// in a temporary file, and are then [#put].
    default Upload upload(String key) {
        return new SpooledUpload(this, key);
    }

    /// Keeps all other writers, in any process, away from a key until the lock is closed. The holding thread may
    /// still write, and lock the key again. By default it does nothing: writers then rely on conditions, and repeat
    /// their work when they clash.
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
    ///
    /// While a node is deleted, a value named `~zarrjet-deleting1` lies directly under its prefix. That goes last,
    /// so that the next writer can tell what a killed one left from somebody's files.
    default void deleteAll(String prefix) {
        String marker = prefix.concat(Keys.DELETING);
        try (Stream<Entry> entries = list(prefix, true)) {
            entries.map(Entry::key).filter(key -> !key.equals(marker)).forEach(key -> delete(key, Condition.ALWAYS));
        }
        delete(marker, Condition.ALWAYS);
    }

    /// As [#deleteAll], but leaves some values, in no set order. A link is one value, named as the listing names
    /// it.
    ///
    /// @param spared is asked about each key before it would be removed, perhaps by several threads. If it
    ///     throws, so does this.
    default void deleteAllBut(String prefix, Predicate<String> spared) {
        try (Stream<Entry> entries = list(prefix, false)) {
            entries.map(Entry::key).forEach(key -> {
                if (!key.endsWith("/")) {
                    if (!spared.test(key)) {
                        delete(key, Condition.ALWAYS);
                    }
                } else if (isLink(key) ? !spared.test(key) : !holdsAny(key, spared)) {
                    deleteAll(key);
                } else if (!isLink(key)) {
                    deleteAllBut(key, spared);
                }
            });
        }
    }

    private boolean holdsAny(String prefix, Predicate<String> wanted) {
        try (Stream<Entry> entries = list(prefix, true)) {
            return entries.map(Entry::key).anyMatch(wanted);
        }
    }

    /// Takes back all changes under a prefix that wait for [#close], in a store that [StoreTraits#commitsOnClose].
    /// In any other it does nothing.
    default void revert(String prefix) {}

    /// The store one level up, or null if there is none. Consolidated metadata above a node is found through it.
    default @Nullable Parent parent() {
        return null;
    }

    /// Releases what the store holds. One that [StoreTraits#commitsOnClose] saves its changes only now. It may be
    /// called again, which after a failure is another try, and else does nothing.
    @Override
    default void close() {}

    /// One item of a listing. Immutable.
    final class Entry {
        private final String key;
        private final long size;
        private final @Nullable String version;
        private final @Nullable Supplier<@Nullable ChangeToken> changeToken;

        /// Describes a value, or with a size of 0 and no version, a prefix.
        public Entry(String key, long size, @Nullable String version) {
            this(key, size, version, null);
        }

        /// Describes a value whose version does not suit as its [#changeToken].
        ///
        /// @param changeToken is asked only when that is wanted. With null, the version serves after all.
        public Entry(
                String key,
                long size,
                @Nullable String version,
                @Nullable Supplier<@Nullable ChangeToken> changeToken) {
            this.key = key;
            this.size = size;
            this.version = version;
            this.changeToken = changeToken;
        }

        /// The full key, or a prefix, which ends in `/`.
        public String key() {
            return key;
        }

        /// The value's length, and 0 for a prefix.
        public long size() {
            return size;
        }

        /// What [Snapshot#version] would give, or null where the listing does not tell.
        public @Nullable String version() {
            return version;
        }

        /// What to keep in order to notice later that any program has changed the value, or null if the store
        /// cannot tell. It may cost a call to the file system. By default it is the [#version].
        public @Nullable ChangeToken changeToken() {
            if (changeToken != null) {
                return changeToken.get();
            }
            return version == null ? null : new ChangeToken(version, Duration.ZERO);
        }

        /// Whether this names a prefix and not a value.
        public boolean isPrefix() {
            return key.endsWith("/");
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Entry entry
                    && key.equals(entry.key)
                    && size == entry.size
                    && Objects.equals(version, entry.version);
        }

        @Override
        public int hashCode() {
            return key.hashCode();
        }

        @Override
        public String toString() {
            return isPrefix() ? key : key + " (" + size + " bytes)";
        }
    }

    /// Identifies the state of a value, also to another process on another day.
    ///
    /// @param text differs whenever the value does, but for the exception below
    /// @param settling for how long from now a change might leave the text as it is, because that holds the time of
    ///     a coarse clock. What is read after that belongs to this text for as long as listings give it.
    record ChangeToken(String text, Duration settling) {}

    /// The place of a store in the one above it.
    ///
    /// @param store shares the resources of the store beneath it, and must not be closed
    /// @param name the prefix there, without its `/`
    record Parent(Store store, String name) {}

    /// A held [Store#lock]. The thread that took it closes it.
    interface Lock extends AutoCloseable {
        @Override
        void close();
    }
}
