package io.zarrjet.copy.source;

import io.zarrjet.copy.plan.MemoryScheduler;
import io.zarrjet.copy.plan.Transfer;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.format.metadata.ArrayMetadata;
import io.zarrjet.format.node.Inventory;
import io.zarrjet.format.node.Node;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.ome.OmeGroup;
import io.zarrjet.store.Store;
import io.zarrjet.store.buffer.StoreReads;
import io.zarrjet.store.key.Keys;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// The files in a Zarr source that are neither metadata nor chunks, such as OME's XML. They keep their paths and
/// bytes.
///
/// Only their folders are remembered. They are no part of a copy's fingerprints, because the step that stores the
/// metadata first copies all of them, also when it is repeated.
public final class SideFiles {

    private final Node root;
    private final Inventory inventory;
    private final Map<String, Boolean> folders;
    private Set<String> dropped = Set.of();

    SideFiles(Node root, Inventory inventory) {
        this.root = root;
        this.inventory = inventory;
        folders = new ConcurrentHashMap<>(inventory.otherFiles());
    }

    /// Leaves out the files of nodes that are not copied.
    public void leaveOut(Set<String> paths) {
        dropped = paths;
    }

    /// Has an array's folder searched, whose chunks are read through a view and so are not listed for the copy.
    public void searchIn(String path) {
        if (root.store().traits().isListable() && !folders.getOrDefault("", false)) {
            folders.put(path, true);
        }
    }

    /// See [Inventory#unfinished].
    public List<String> unfinished() {
        return inventory.unfinished();
    }

    /// Whether a file lies directly in the source's root. It makes a request only if some file does.
    public boolean has(String name) {
        return folders.containsKey("") && StoreReads.exists(root.store(), root.prefix() + name);
    }

    /// Takes note of a key that was listed in an array's folder, and is none of its chunks.
    ///
    /// @throws UnsupportedFeatureException if it is a file that stands in the way of the copy's chunks
    void note(Transfer array, String key) {
        String path = key.substring(root.prefix().length());
        if (!isSideFile(path)) {
            return;
        }
        StoredArray copy = array.to();
        boolean clash = copy.key(new long[copy.shape().length]).startsWith(path + "/");
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            clash |= copy.cellOf(path.substring(0, end)) != null;
        }
        if (clash) {
            throw new UnsupportedFeatureException(
                            "this file cannot be copied, because the copy's chunks need its path; move it")
                    .at(root.store().locate(key));
        }
        if (!folders.getOrDefault("", false)) {
            folders.put(array.path(), true);
        }
    }

    /// The side files directly in a node's folder, and the folders there that are no nodes, for a job that does
    /// not copy them.
    ///
    /// @param known whether a name is that of a child, which then need not be looked at
    public static List<String> namesIn(Store store, String prefix, boolean ofArray, Predicate<String> known) {
        if (!store.traits().isListable()) {
            return List.of();
        }
        List<String> names;
        try (Stream<Store.Entry> entries = store.list(prefix, false)) {
            names = entries.map(entry ->
                            entry.key().substring(prefix.length(), entry.key().length() - (entry.isPrefix() ? 1 : 0)))
                    .filter(name -> Keys.isValid(name) && !Keys.isLitter(name) && !Keys.isReserved(name))
                    .filter(name -> ofArray ? !Keys.isChunkName(name) : !known.test(name))
                    .sorted()
                    .toList();
        }
        return names.stream()
                .filter(name -> ofArray || !isNode(store, prefix + name + "/"))
                .toList();
    }

    private static boolean isNode(Store store, String prefix) {
        try (Stream<Store.Entry> entries = store.list(prefix, false)) {
            return entries.anyMatch(entry -> Keys.isDocument(entry.key()));
        }
    }

    private boolean isSideFile(String path) {
        // A key that ends in a slash marks a folder.
        if (!Keys.isValid(path) || Keys.isLitter(path)) {
            return false;
        }
        for (int start = 0, end; start < path.length(); start = end + 1) {
            end = path.indexOf('/', start) < 0 ? path.length() : path.indexOf('/', start);
            String name = path.substring(start, end);
            String folder = path.substring(0, Math.max(0, start - 1));
            Node node = inventory.nodes().get(folder);
            // The document of no node, such as a lone .zattrs, is a file like any other.
            boolean own = Keys.isDocument(name)
                    ? node != null
                    : Keys.isReserved(name) || name.startsWith(Keys.OVERLAP_MARKER);
            if (own
                    || dropped.contains(folder)
                    || (node != null
                            && node.metadata() instanceof ArrayMetadata array
                            && isChunk(path.substring(start), array))) {
                return false;
            }
        }
        return true;
    }

    /// Whether this is the key of a chunk in some encoding. Those that are not the array's are left from an
    /// earlier shape or format, and could pass for chunks of the copy.
    private static boolean isChunk(String key, ArrayMetadata array) {
        if (key.equals("c")) {
            return array.rank() == 0;
        }
        String indices = key.startsWith("c/") || key.startsWith("c.") ? key.substring(2) : key;
        return indices.chars().allMatch(c -> c == '.' || c == '/' || (c >= '0' && c <= '9'));
    }

    public void copyTo(Store destination, MemoryScheduler scheduler, long memory) {
        SideFileCopy copy = new SideFileCopy(root, destination, scheduler, memory);
        if (!root.store().traits().isListable()) {
            copyKnown(copy);
        }
        folders.forEach((folder, recursive) -> {
            try (Stream<Store.Entry> entries = root.store().list(root.prefix() + Keys.prefixOf(folder), recursive)) {
                for (Iterator<Store.Entry> all = entries.iterator(); all.hasNext(); ) {
                    scheduler.control().check();
                    Store.Entry entry = all.next();
                    String path = entry.key().substring(root.prefix().length());
                    if (isSideFile(path)) {
                        copy.add(path, entry.size());
                    }
                }
            }
        });
        copy.flush();
    }

    /// Where nothing can be listed, only the files that a convention names can be found.
    private void copyKnown(SideFileCopy copy) {
        inventory.nodes().forEach((path, node) -> {
            if (!dropped.contains(path)) {
                new OmeGroup(node.metadata().attributes())
                        .sideFiles()
                        .forEach(name -> copy.copyIfPresent(Keys.prefixOf(path) + name));
            }
        });
    }
}
