package io.zarrjet.copy.destination;

import io.zarrjet.copy.plan.MemoryScheduler;
import io.zarrjet.copy.plan.SourceArray;
import io.zarrjet.copy.source.CanonicalNames;
import io.zarrjet.copy.source.CopySource;
import io.zarrjet.copy.source.CopySource.Folder;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.format.node.Node;
import io.zarrjet.format.node.NodeOpener;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.io.names.RandomNames;
import io.zarrjet.reference.Reference;
import io.zarrjet.reference.external.Target;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.ValuePlacements;
import io.zarrjet.store.failure.NoSpaceException;
import io.zarrjet.store.key.Keys;
import io.zarrjet.work.CallControl;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Refuses to clear a destination that holds a part of the source. Names cannot settle that: one bucket or folder
/// may also be reached through a web server or a second mount.
///
/// 1. Store a marker with a new name beside each metadata document of the destination, and look for it in each node
///    of the source. That shows a shared node, whichever end lies inside the other.
/// 2. A marker cannot show inside a file. So if the source is one, refuse to delete any file that is not Zarr's.
/// 3. Nobody else sees a marker in a zip file before that is saved. So if such a destination is not known by its
///    path, refuse it if it has the very metadata of one of the source's arrays.
/// 4. If the source is a set of references, refuse if one of them leads into the destination.
final class OverwriteCheck {
    private static final int MAX_SEEN = 1 << 16;

    private final Store destination;
    private final CopySource source;
    private final Set<String> documents = new HashSet<>();
    private @Nullable String stray;

    private OverwriteCheck(Store destination, CopySource source) {
        this.destination = destination;
        this.source = source;
    }

    /// @throws IllegalArgumentException if the source might go too
    static OverwriteCheck check(Store destination, CopySource source) {
        OverwriteCheck overwrite = new OverwriteCheck(destination, source);
        overwrite.check();
        return overwrite;
    }

    /// Had the way to the source led over a link in the destination, its chunks would now pass for absent.
    void checkSourceRemains() {
        Node root = source.root();
        if (root != null && !root.store().traits().isListable()) {
            NodeOpener.open(root.store(), root.prefix(), NodeOpener.Kind.ANY, source.zarrFormat(), true);
        }
    }

    private void check() {
        list("");
        Node root = source.root();
        if (stray != null
                && (root == null
                        || !source.derived().inputs().isEmpty()
                        || root.store().traits().commitsOnClose())) {
            throw unsure(destination.locate(stray) + " is no part of a Zarr, and may be the source");
        }
        String folder = destination.identity("");
        String inside = root == null || folder == null || documents.isEmpty() ? null : referenceInto(folder, root);
        if (inside != null) {
            throw unsure("the reference " + inside + " leads into it");
        }
        if (!destination.traits().commitsOnClose()) {
            checkMarkers();
        } else if (destination.traits().isRemote() || CanonicalNames.local(source.location()) == null) {
            checkDocuments();
        }
    }

    /// The location of a value of the source that is made from a file beneath a folder, or null.
    private static @Nullable String referenceInto(String folder, Node root) {
        ValuePlacements placements = root.store().placements();
        if (placements == null) {
            return null;
        }
        Set<Target> seen = new HashSet<>();
        try (Stream<Store.Entry> entries = root.store().list(root.prefix(), true)) {
            return entries.map(Store.Entry::key)
                    .filter(key -> placements.find(key) instanceof Reference.InTarget range
                            && (seen.size() == MAX_SEEN ? !seen.contains(range.target()) : seen.add(range.target()))
                            && range.target().liesBeneath(folder))
                    .findFirst()
                    .map(root.store()::locate)
                    .orElse(null);
        }
    }

    /// Follows no link, as deleting does not. An object store has none, and is listed in one go.
    private void list(String prefix) {
        try (Stream<Store.Entry> entries =
                destination.list(prefix, destination.traits().isRemote())) {
            boolean readOnly = isReadOnly(prefix);
            entries.map(Store.Entry::key).forEach(key -> {
                if (readOnly) {
                    throw new PermissionDeniedException("this user may not empty this folder, so nothing was deleted")
                            .at(destination.locate(prefix));
                }
                if (key.endsWith("/")) {
                    if (!destination.isLink(key)) {
                        list(key);
                    }
                } else if (Keys.isDocument(key)) {
                    documents.add(key);
                } else if (!isChunkOrTemporary(key)) {
                    stray = key;
                }
            });
        }
    }

    /// Deleting would find that out only after the metadata has gone.
    private boolean isReadOnly(String prefix) {
        Path folder = destination.traits().isAppendable() ? CanonicalNames.local(destination.locate(prefix)) : null;
        return folder != null && !Files.isWritable(folder.toAbsolutePath()) && Files.isDirectory(folder);
    }

    private static boolean isChunkOrTemporary(String key) {
        String name = key.substring(key.lastIndexOf('/') + 1);
        return Keys.isChunkName(name)
                || key.startsWith(Keys.COPYING)
                || Keys.isReserved(name)
                || name.startsWith(Keys.OVERLAP_MARKER)
                || Keys.isTemporary(key)
                || Keys.isLitter(key);
    }

    private void checkMarkers() {
        List<Folder> folders = folders();
        if (folders.isEmpty()) {
            return;
        }
        String name = Keys.OVERLAP_MARKER + RandomNames.hex();
        try {
            checkMarkers(folders, name, ByteBuffer.wrap(name.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSpaceException full) {
            // Overwriting is a way to get room, and an empty marker needs none.
            checkMarkers(folders, name, ByteBuffer.allocate(0));
        }
    }

    private void checkMarkers(List<Folder> folders, String name, ByteBuffer content) {
        List<String> markers = documents.stream()
                .map(key -> key.substring(0, key.lastIndexOf('/') + 1) + name)
                .distinct()
                .toList();
        try {
            forEach(
                    markers,
                    destination,
                    key -> destination.put(key, ByteSource.of(content.array()), Condition.ALWAYS));
            // A server may answer every request with some page, so the content counts.
            forEach(folders, folders.getFirst().store(), folder -> {
                if (content.equals(read(folder.store(), folder.prefix() + name))) {
                    throw CopyEndpoints.overlap(destination, folder.location());
                }
            });
        } finally {
            forEach(markers, destination, key -> destination.delete(key, Condition.ALWAYS));
        }
    }

    private List<Folder> folders() {
        List<Folder> folders = new ArrayList<>();
        Node root = source.root();
        if (root != null) {
            for (String path : source.groups().keySet()) {
                folders.add(new Folder(root.store(), root.prefix() + Keys.prefixOf(path)));
            }
        }
        for (SourceArray array : source.arrays().values()) {
            folders.addAll(Folder.of(array));
        }
        return folders;
    }

    private void checkDocuments() {
        Set<@Nullable ByteBuffer> held = new HashSet<>();
        documents.forEach(key -> held.add(read(destination, key)));
        for (SourceArray array : source.arrays().values()) {
            if (array instanceof SourceArray.InStore(StoredArray stored)) {
                String key = stored.node().prefix() + stored.metadata().stored().fileName();
                ByteBuffer document = read(stored.store(), key);
                if (document != null && held.contains(document)) {
                    throw unsure(destination.locate("") + " has the source's own metadata, and may be the source");
                }
            }
        }
    }

    private static @Nullable ByteBuffer read(Store store, String key) {
        try (Snapshot found = store.open(key, ByteRange.ALL)) {
            return found == null || found.size() > Keys.DOCUMENT_BYTES ? null : ByteBuffer.wrap(found.toByteArray());
        } catch (PermissionDeniedException e) {
            // A bucket that cannot be listed answers so for an absent key.
            return null;
        }
    }

    private static <T> void forEach(List<T> items, Store store, Consumer<T> request) {
        new MemoryScheduler(new MutableCounters(), new CallControl(null))
                .forEach(
                        items.size(),
                        Long.MAX_VALUE,
                        1,
                        MemoryScheduler.requests(store),
                        (i, _) -> request.accept(items.get((int) i)));
    }

    private static IllegalArgumentException unsure(String reason) {
        return new IllegalArgumentException(reason + "; remove it yourself, or copy to another place");
    }
}
