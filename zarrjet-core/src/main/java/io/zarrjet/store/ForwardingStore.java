package io.zarrjet.store;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A store that passes every call on to another, also those that later releases add. Override what you want to
/// watch or change.
///
/// Values are written through [#put], [#upload] and [#append], and removed through [#delete], [#deleteAll] and
/// [#deleteAllBut]: none of these calls another here. A store that changes keys must override every method that
/// takes one, and [#parent]. One that changes values must override [#cacheScope], so that it shares no cache.
public abstract class ForwardingStore implements Store {
    private final Store delegate;

    /// Wraps a store, which is closed with this one.
    protected ForwardingStore(Store delegate) {
        this.delegate = Objects.requireNonNull(delegate, "delegate");
    }

    /// The store that gets the calls.
    protected final Store delegate() {
        return delegate;
    }

    @Override
    public @Nullable Snapshot open(String key, ByteRange hint) {
        return delegate.open(key, hint);
    }

    @Override
    public boolean put(String key, ByteSource value, Condition condition) {
        return delegate.put(key, value, condition);
    }

    @Override
    public boolean delete(String key, Condition condition) {
        return delegate.delete(key, condition);
    }

    @Override
    public Stream<Entry> list(String prefix, boolean recursive) {
        return delegate.list(prefix, recursive);
    }

    @Override
    public StoreTraits traits() {
        return delegate.traits();
    }

    @Override
    public String locate(String key) {
        return delegate.locate(key);
    }

    @Override
    public String cacheScope() {
        return delegate.cacheScope();
    }

    @Override
    public @Nullable String identity(String key) {
        return delegate.identity(key);
    }

    @Override
    public boolean isLink(String key) {
        return delegate.isLink(key);
    }

    @Override
    public List<String> abandoned(List<String> keys) {
        return delegate.abandoned(keys);
    }

    /// A store that changes keys or values must return null here.
    @Override
    public @Nullable ValuePlacements placements() {
        return delegate.placements();
    }

    @Override
    public Upload upload(String key) {
        return delegate.upload(key);
    }

    @Override
    public Lock lock(String key) {
        return delegate.lock(key);
    }

    @Override
    public Appender append(String key) {
        return delegate.append(key);
    }

    @Override
    public void deleteAll(String prefix) {
        delegate.deleteAll(prefix);
    }

    @Override
    public void deleteAllBut(String prefix, Predicate<String> spared) {
        delegate.deleteAllBut(prefix, spared);
    }

    @Override
    public @Nullable Store linkTarget(String prefix) {
        return delegate.linkTarget(prefix);
    }

    @Override
    public void revert(String prefix) {
        delegate.revert(prefix);
    }

    @Override
    public @Nullable Parent parent() {
        return delegate.parent();
    }

    @Override
    public void close() {
        delegate.close();
    }
}
