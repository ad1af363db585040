package io.zarrjet.reference;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.ZarrException;
import io.zarrjet.reference.external.Target;
import io.zarrjet.reference.external.Targets;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.StoreTraits;
import io.zarrjet.store.ValuePlacements;
import io.zarrjet.store.buffer.SourceSnapshot;
import io.zarrjet.store.key.Keys;
import io.zarrjet.store.simple.ReadOnlyStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A read-only store whose values are bytes at hand or ranges of other files.
public final class ReferenceStore extends ReadOnlyStore {
    private static final AtomicLong OPENED = new AtomicLong();

    private final String location;
    private final References references;
    private final StoreTraits traits;
    private final @Nullable Targets targets;
    private final Runnable closer;
    private final String scope = Long.toString(OPENED.incrementAndGet());

    /// A store that does not own the files that it refers to.
    ///
    /// @param location names the store in messages
    /// @param traits those of the files
    public ReferenceStore(String location, References references, StoreTraits traits) {
        this("a store of references to other files", location, references, traits, null, () -> {});
    }

    /// A store that closes its targets.
    ///
    /// @param kind starts the refusal of a write, as in "an Icechunk repository"
    /// @param closer releases whatever else the references hold
    public ReferenceStore(String kind, String location, References references, Targets targets, Runnable closer) {
        this(kind, location, references, targets.traits(), targets, closer);
    }

    private ReferenceStore(
            String kind,
            String location,
            References references,
            StoreTraits traits,
            @Nullable Targets targets,
            Runnable closer) {
        super(kind);
        this.location = location;
        this.references = references;
        this.targets = targets;
        this.closer = closer;
        this.traits = traits.withWritable(false)
                .withAppendable(false)
                .withCommitsOnClose(false)
                .withListable(true);
    }

    private @Nullable Reference find(String key) {
        if (targets != null) {
            targets.checkOpen();
        }
        try {
            return references.find(Keys.check(key));
        } catch (ZarrException e) {
            throw e.at(locate(key));
        }
    }

    @Override
    public @Nullable Snapshot open(String key, ByteRange hint) {
        try {
            Reference found = find(key);
            if (found instanceof Reference.InTarget range) {
                return TargetValue.open(range, hint);
            } else if (found instanceof Reference.InFile range) {
                return ReferencedValue.open(range, hint);
            }
            return found instanceof Reference.Inline(ByteSource bytes) ? new SourceSnapshot(bytes, null, null) : null;
        } catch (ZarrException e) {
            throw e.at(locate(key));
        }
    }

    @Override
    public ValuePlacements placements() {
        return key -> find(key) instanceof ValuePlacements.Placement range ? range : null;
    }

    @Override
    public Stream<Entry> list(String prefix, boolean recursive) {
        Keys.checkPrefix(prefix);
        Stream<Map.Entry<String, Reference>> found = LazyStreams.failingAt(
                locate(prefix), () -> recursive ? references.list(prefix) : references.listTop(prefix));
        Stream<Entry> entries = targets != null && traits.isRemote()
                ? found.gather(Gatherers.windowFixed(traits.concurrency())).flatMap(this::entries)
                : found.map(this::entry);
        return recursive ? entries : Keys.directlyUnder(prefix, entries);
    }

    /// The size of a whole file takes a request, so those are made side by side.
    private Stream<Entry> entries(List<Map.Entry<String, Reference>> batch) {
        return batch.stream().anyMatch(found -> isWholeFile(found.getValue()))
                ? batch.stream().gather(Gatherers.mapConcurrent(batch.size(), this::entry))
                : batch.stream().map(this::entry);
    }

    private static boolean isWholeFile(Reference reference) {
        return reference instanceof Reference.InTarget range && range.length() == Target.WHOLE;
    }

    private Entry entry(Map.Entry<String, Reference> found) {
        String key = found.getKey();
        Reference reference = found.getValue();
        if (isWholeFile(reference)) {
            try (Snapshot file = Objects.requireNonNull(open(key, ByteRange.NONE))) {
                return new Entry(key, file.size(), file.version());
            }
        }
        return new Entry(
                key,
                reference.size(),
                reference instanceof Reference.InFile range
                        ? range.file().version()
                        : reference instanceof Reference.InTarget range ? range.version() : null);
    }

    @Override
    public void close() {
        if (targets != null) {
            targets.close();
        }
        closer.run();
    }

    @Override
    public StoreTraits traits() {
        return traits;
    }

    /// The location does not tell which references there are, so no other store may share cached chunks.
    @Override
    public String cacheScope() {
        return scope;
    }

    @Override
    public String locate(String key) {
        return key.isEmpty() ? location : location + "/" + key;
    }
}
