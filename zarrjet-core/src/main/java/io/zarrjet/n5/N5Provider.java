package io.zarrjet.n5;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceProvider;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.copy.source.Fingerprint;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.FileLocation;
import io.zarrjet.store.key.Keys;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Recognises an N5 dataset or group. Every folder of a container is a group, with or without attributes, so one
/// that does not tell by itself is known by a folder above it: by the attribute `n5`, or a name that ends in `.n5`.
public final class N5Provider implements SourceProvider {
    private static final int MAX_ANCESTORS = 32;

    /// For [java.util.ServiceLoader].
    public N5Provider() {}

    /// A container's folders may hold files of any other format.
    @Override
    public int priority() {
        return -100;
    }

    @Override
    public @Nullable SourceTree open(String location, StoreOptions options) {
        return open(location, ZarrOptions.readOnly().withStore(options));
    }

    @Override
    public @Nullable SourceTree open(String location, ZarrOptions options) {
        FileLocation place = FileLocation.of(location);
        // A scale level's pixel size may stand in its group.
        boolean level = place != null && place.name().matches("s\\d+");
        Store store = Store.open(place != null && level ? place.folder() : location, options.store());
        try {
            N5Container container = new N5Container(store, options);
            String path = place != null && level ? place.name() : "";
            Map<String, @Nullable Object> attributes = container.attributes(path);
            SourceNode root =
                    isN5(container, path, attributes, location, options) ? container.open(path, attributes) : null;
            if (root == null) {
                store.close();
                return null;
            }
            return new Tree(root, store, Keys.prefixOf(path));
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    private static boolean isN5(
            N5Container container,
            String path,
            @Nullable Map<String, @Nullable Object> attributes,
            String location,
            ZarrOptions options) {
        if (attributes != null && (attributes.containsKey("n5") || N5Dataset.isDataset(attributes))) {
            return true;
        }
        // Asking a server about every folder above a mistyped name would take long.
        boolean likely = attributes != null
                || !container.store().traits().isRemote()
                || location.toLowerCase(Locale.ROOT).contains(".n5");
        return likely
                && (attributes != null || container.isFolder(path))
                && (container.hasLevels(path) || isInContainer(container.store(), path, location, options));
    }

    private static boolean isInContainer(Store store, String path, String location, ZarrOptions options) {
        FileLocation place = FileLocation.of(store.traits().isRemote() ? location : withoutSlash(store.locate(path)));
        for (int depth = 0; place != null && depth < MAX_ANCESTORS; depth++) {
            if (place.name().toLowerCase(Locale.ROOT).endsWith(".n5")) {
                return true;
            }
            try (Store above = Store.open(place.folder(), options.store())) {
                Map<String, @Nullable Object> attributes = new N5Container(above, options).attributes("");
                if (attributes != null && (attributes.containsKey("n5") || N5Dataset.isDataset(attributes))) {
                    // The folders in a dataset hold its blocks.
                    return !N5Dataset.isDataset(attributes);
                }
            } catch (ZarrException _) {
                // What lies above a container is not ours to read.
                return false;
            }
            place = FileLocation.of(withoutSlash(place.folder()));
        }
        return false;
    }

    private static String withoutSlash(String folder) {
        return folder.replaceFirst("(?<=[^/:])[/\\\\]+(?=$|\\?)", "");
    }

    private record Tree(SourceNode root, Store store, String prefix) implements SourceTree {
        /// No one file changes with every block, so all are listed.
        @Override
        public @Nullable String version() {
            if (!store.traits().isListable()) {
                return null;
            }
            Fingerprint fingerprint = new Fingerprint();
            try (Stream<Store.Entry> entries = store.list(prefix, true)) {
                entries.forEach(entry -> fingerprint.add(entry.key(), entry.size(), entry.version()));
            }
            return fingerprint.toString();
        }

        @Override
        public String formatName() {
            return "N5";
        }

        @Override
        public void close() {
            store.close();
        }
    }
}
