package io.zarrjet.format.change;

import io.zarrjet.format.metadata.NodeDocuments;
import io.zarrjet.format.node.Documents;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.UrlSecrets;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.buffer.StoreReads;
import io.zarrjet.store.file.FileStore;
import io.zarrjet.store.key.FileLocation;
import io.zarrjet.store.key.FileUrls;
import io.zarrjet.store.key.Keys;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/// Knows the folders that look like a place for a Zarr, but belong to a format that is only read. A node that
/// was written there would be hidden from that format's readers.
public final class ReadOnlyFolders {
    private static final String ICECHUNK = "an Icechunk repository";
    private static final String PARQUET = "a set of references";
    private static final String MAIN_BRANCH = "refs/branch.main/ref.json";
    private static final String FIRST_SNAPSHOT = "snapshots/1CECHNKREP0F1RSTCMT0";
    private static final int HEAD_BYTES = 64;
    private static final int AT_ONCE = 32;

    /// A file that only a repository has, and text among its first bytes.
    private record Mark(String folder, String name, String text) {}

    private ReadOnlyFolders() {}

    /// The Icechunk repository or the Parquet references that a path is, or lies in, or null.
    public static @Nullable Path around(Path path) {
        for (Path folder = path.toAbsolutePath().normalize(); folder != null; folder = folder.getParent()) {
            if (isIcechunk(folder) || isParquet(folder)) {
                return folder;
            }
        }
        return null;
    }

    /// Unlike [java.nio.file.Files], a [File] makes no exception for what is absent.
    private static boolean has(Path folder, String name) {
        return new File(folder.toFile(), name).exists();
    }

    private static boolean isIcechunk(Path folder) {
        return has(folder, "snapshots")
                && (has(folder, MAIN_BRANCH) || (has(folder, "repo") && has(folder, FIRST_SNAPSHOT)));
    }

    private static boolean isParquet(Path folder) {
        return has(folder, NodeDocuments.ZMETADATA)
                && !has(folder, NodeDocuments.ZGROUP)
                && holdsParquet(new FileStore(folder, StoreOptions.defaults()));
    }

    /// Whether a store's root holds references in Parquet.
    public static boolean holdsParquet(Store store) {
        return holdsParquet(store, "");
    }

    private static boolean holdsParquet(Store store, String prefix) {
        try {
            Map<String, @Nullable Object> document = Documents.read(store, prefix + NodeDocuments.ZMETADATA);
            return document != null && document.containsKey(NodeDocuments.RECORD_SIZE);
        } catch (ZarrException _) {
            return false;
        }
    }

    /// Refuses a local store whose root lies in such a folder.
    public static void check(Store store) {
        String identity = store.traits().isAppendable() ? store.identity("") : null;
        Path folder = identity == null || !FileLocation.isPath(identity) ? null : around(Path.of(identity));
        if (folder != null) {
            throw refusal(isIcechunk(folder) ? ICECHUNK : PARQUET, folder.toString(), store.locate(""));
        }
    }

    /// Refuses a URL that lies in a repository. It asks about all folders above in one round of requests.
    /// References in Parquet have no small mark, so they are looked for only in a folder that is named like them.
    public static void checkRemote(String location, StoreOptions options) {
        if (!location.contains("://") || location.contains(Keys.ICECHUNK) || FileUrls.isOne(location)) {
            return;
        }
        List<String> names = new ArrayList<>();
        String top = location;
        for (FileLocation place; (place = FileLocation.of(top.replaceFirst("(?<=[^/:])/+(?=$|\\?)", ""))) != null; ) {
            names.addFirst(place.name());
            top = place.folder();
        }
        List<Mark> marks = new ArrayList<>();
        for (int depth = 0; depth <= names.size(); depth++) {
            String folder = Keys.prefixOf(String.join("/", names.subList(0, depth)));
            marks.add(new Mark(folder, MAIN_BRANCH, "\"snapshot\""));
            marks.add(new Mark(folder, FIRST_SNAPSHOT, "CHUNK"));
        }
        try (Store root = Store.open(top, options)) {
            List<Boolean> found = marks.stream()
                    .gather(Gatherers.mapConcurrent(AT_ONCE, mark -> isThere(root, mark)))
                    .toList();
            if (found.contains(true)) {
                throw refusal(ICECHUNK, root.locate(marks.get(found.indexOf(true)).folder), UrlSecrets.hide(location));
            }
            for (String folder : marks.stream().map(Mark::folder).distinct().toList()) {
                if ((folder.endsWith(".parq/") || folder.endsWith(".parquet/")) && holdsParquet(root, folder)) {
                    throw refusal(PARQUET, root.locate(folder), UrlSecrets.hide(location));
                }
            }
        }
    }

    private static boolean isThere(Store root, Mark mark) {
        String key = mark.folder + mark.name;
        try {
            byte[] head = Keys.isValid(key) ? StoreReads.head(root, key, HEAD_BYTES) : null;
            return head != null && new String(head, StandardCharsets.ISO_8859_1).contains(mark.text);
        } catch (StoreException e) {
            // A writer may have no leave to read above its own folder, and a read-only store refuses the write itself.
            if (e instanceof PermissionDeniedException || !root.traits().isWritable()) {
                return false;
            }
            throw e;
        }
    }

    private static ZarrException refusal(String kind, String folder, String place) {
        return new UnsupportedFeatureException(kind + " is read-only, and " + folder + " is one").at(place);
    }
}
