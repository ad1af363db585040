package io.zarrjet.format;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.NodeExistsException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.common.Keys;
import io.zarrjet.store.file.FileStore;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// Creates and deletes nodes, in an order that is safe against a kill at any point.
///
/// 1. To delete, store a marker, which says that the folder was a node and may be cleared by the next writer.
/// 2. Delete the metadata, also of the nodes beneath, so that no reader takes deleted chunks for fill values.
/// 3. Delete the rest, the marker last.
/// 4. Only then store new metadata, which therefore never describes old chunks.
public final class Creation {
    private static final Set<String> DOCUMENTS =
            Set.of(Stored.ZARR_JSON, Stored.ZARRAY, Stored.ZGROUP, Stored.ZATTRS, Stored.ZMETADATA, Keys.DELETING);

    private Creation() {}

    /// Stores a new node.
    ///
    /// @throws NodeExistsException if a node is there and `overwrite` is false; or if other files are there, unless
    ///     a group is simply added to them
    public static Node create(Store store, String prefix, NodeMetadata metadata, boolean overwrite) {
        if (!store.traits().isWritable()) {
            throw new UnsupportedFeatureException("this store is read-only").at(Node.location(store, prefix));
        }
        Stored stored = metadata.stored();
        // Whatever can be refused is refused before anything is deleted.
        byte[] document = JsonWriter.bytes(stored.document());
        byte[] attributes = stored.zarrFormat() == 3 || stored.attributes().isEmpty()
                ? null
                : JsonWriter.bytes(stored.attributes());
        makeRoom(store, prefix, stored.zarrFormat(), stored.isArray(), overwrite);
        if (!store.put(prefix.concat(stored.fileName()), ByteSource.of(document), Condition.IF_ABSENT)) {
            throw exists(store, prefix);
        }
        if (attributes != null) {
            store.put(prefix + Stored.ZATTRS, ByteSource.of(attributes), Condition.ALWAYS);
        }
        Consolidation.refresh(store, prefix, stored.zarrFormat());
        return new Node(store, prefix, metadata, null);
    }

    /// Makes sure that nothing is at a prefix, as [#create] does for an array.
    public static void vacate(Store store, String prefix, boolean overwrite) {
        makeRoom(store, prefix, 3, true, overwrite);
    }

    /// Stores the documents of a node whose contents are in place, the one that makes it a node last. It may be
    /// repeated. Consolidated metadata above it is left to [#announce].
    public static void publish(Node node) {
        Stored stored = node.metadata().stored();
        if (stored.zarrFormat() == 2 && !stored.attributes().isEmpty()) {
            node.store()
                    .put(
                            node.prefix() + Stored.ZATTRS,
                            ByteSource.of(JsonWriter.bytes(stored.attributes())),
                            Condition.ALWAYS);
        }
        node.store()
                .put(
                        node.prefix().concat(stored.fileName()),
                        ByteSource.of(JsonWriter.bytes(stored.document())),
                        Condition.ALWAYS);
    }

    /// Enters a published node and all beneath it in any consolidated metadata above.
    public static void announce(Store store, String prefix, int zarrFormat) {
        Consolidation.refresh(store, prefix, zarrFormat);
    }

    private static void makeRoom(Store store, String prefix, int zarrFormat, boolean isArray, boolean overwrite) {
        boolean listable = store.traits().isListable();
        if (listable && isEmpty(store, prefix)) {
            return;
        }
        Probe probe = new Probe(store, prefix);
        int found = probe.format(zarrFormat);
        if (found != 0 && !overwrite) {
            throw exists(store, prefix);
        }
        boolean copying = found == 0 && probe.has(Keys.COPY_STATE);
        if (copying && !overwrite) {
            throw new NodeExistsException("an unfinished copy is here; resume or overwrite it")
                    .at(Node.location(store, prefix));
        }
        if (found != 0 || copying || probe.has(Keys.DELETING)) {
            clear(store, prefix, found);
        } else if (listable && (overwrite || isArray)) {
            throw new NodeExistsException("the folder is not empty, and is no Zarr array or group, so it is left alone")
                    .at(Node.location(store, prefix));
        }
    }

    private static boolean isEmpty(Store store, String prefix) {
        try (Stream<Store.Entry> listing = store.list(prefix, true)) {
            for (Iterator<Store.Entry> entries = listing.iterator(); entries.hasNext(); ) {
                String key = entries.next().key();
                if (!FileStore.isLeftover(key) && !Keys.isLitter(key)) {
                    return false;
                }
            }
            return true;
        }
    }

    private static ZarrException exists(Store store, String prefix) {
        return new NodeExistsException(
                        "an array or group is already here; ask to overwrite it, or choose another place")
                .at(Node.location(store, prefix));
    }

    /// Stores a new node beneath a group, with any groups that are missing in between.
    public static Node createIn(Node group, String path, NodeMetadata metadata, boolean overwrite) {
        String prefix = Hierarchy.resolve(group, path);
        int format = group.metadata().zarrFormat();
        if (metadata.zarrFormat() != format) {
            throw new IllegalArgumentException(
                    "a v" + format + " group cannot hold a v" + metadata.zarrFormat() + " node: " + group.location());
        }
        for (String name : prefix.substring(group.prefix().length()).split("/")) {
            if (DOCUMENTS.contains(name) || (format == 3 && name.startsWith("__"))) {
                throw new IllegalArgumentException("Zarr reserves the name " + Json.show(name));
            }
        }
        int end = prefix.indexOf('/', group.prefix().length()) + 1;
        for (; end < prefix.length(); end = prefix.indexOf('/', end) + 1) {
            ensureGroup(group.store(), prefix.substring(0, end), format);
        }
        return create(group.store(), prefix, metadata, overwrite);
    }

    private static void ensureGroup(Store store, String prefix, int format) {
        Probe probe = new Probe(store, prefix);
        Stored found = probe.find(format, false);
        if (found == null) {
            try {
                create(store, prefix, GroupMetadata.of(format, Json.of()), false);
                return;
            } catch (NodeExistsException e) {
                // Another writer may have made the same group just now.
                found = probe.find(format, false);
            }
        }
        if (found == null || found.isArray()) {
            throw new NodeExistsException("this is no v" + format + " group, so nothing can be created beneath it")
                    .at(Node.location(store, prefix));
        }
    }

    /// Deletes a node beneath a group with all that it holds, and says whether there was one.
    public static boolean delete(Node group, String path) {
        String prefix = Hierarchy.resolve(group, path);
        int format = group.metadata().zarrFormat();
        Probe probe = new Probe(group.store(), prefix);
        int found = probe.format(format);
        if (found == 0 && !probe.has(Keys.DELETING)) {
            // Copies may outlive a node that something else deleted.
            Consolidation.refresh(group.store(), prefix, format);
            return false;
        }
        clear(group.store(), prefix, found);
        return true;
    }

    /// @param format that of the node, or 0 where a killed writer already deleted its metadata
    private static void clear(Store store, String prefix, int format) {
        if (!store.traits().isListable()) {
            throw new UnsupportedFeatureException("this store cannot list, so a node cannot be deleted from it")
                    .at(Node.location(store, prefix));
        }
        if (isLink(store, prefix)) {
            // The link goes in one step. What it points to may belong to other hierarchies too.
            store.deleteAll(prefix);
        } else {
            store.put(prefix + Keys.DELETING, ByteSource.of(new byte[] {'\n'}), Condition.ALWAYS);
            boolean array = new Probe(store, prefix).has(Stored.ZARRAY);
            deleteDocuments(store, prefix);
            if (!array) {
                deleteDocumentsBeneath(store, prefix, 0);
            }
        }
        for (int copied = 2; copied <= 3; copied++) {
            if (format == 0 || format == copied) {
                Consolidation.refresh(store, prefix, copied);
            }
        }
        store.deleteAll(prefix);
    }

    private static boolean isLink(Store store, String prefix) {
        return store instanceof FileStore files && files.isLink(prefix);
    }

    private static void deleteDocuments(Store store, String prefix) {
        for (String name : List.of(Keys.COPY_STATE, Stored.ZMETADATA, Stored.ZARRAY, Stored.ZGROUP, Stored.ZARR_JSON)) {
            store.delete(prefix + name, Condition.ALWAYS);
        }
    }

    /// Arrays in a group can be opened by their own paths. Children go before their parents, so that a second try
    /// finds those that a killed writer left.
    private static void deleteDocumentsBeneath(Store store, String prefix, int depth) {
        Hierarchy.checkDepth(depth, store, prefix);
        for (String name : Hierarchy.folders(store, prefix)) {
            String child = prefix + name + "/";
            if (isLink(store, child)) {
                continue;
            }
            Probe probe = new Probe(store, child);
            if (probe.has(Stored.ZARR_JSON) || probe.has(Stored.ZGROUP)) {
                deleteDocumentsBeneath(store, child, depth + 1);
                deleteDocuments(store, child);
            } else if (probe.has(Stored.ZARRAY)) {
                deleteDocuments(store, child);
            }
        }
    }
}
