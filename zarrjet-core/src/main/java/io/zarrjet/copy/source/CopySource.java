package io.zarrjet.copy.source;

import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrNode;
import io.zarrjet.copy.plan.SourceArray;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.format.metadata.ArrayMetadata;
import io.zarrjet.format.metadata.NcZarrRecords;
import io.zarrjet.format.metadata.NodeDocuments;
import io.zarrjet.format.node.Inventory;
import io.zarrjet.format.node.Node;
import io.zarrjet.format.node.NodeOpener;
import io.zarrjet.format.node.NodeProbe;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.store.Store;
import io.zarrjet.store.key.Keys;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What a copy reads: groups and arrays by their paths, each group before its children.
///
/// @param location for messages
/// @param leftOut the place and the problem of each member that cannot be read
/// @param root null unless the source is a Zarr
/// @param sideFiles null unless the source is a Zarr
/// @param version tells states of a foreign source apart
/// @param owned what was opened for the copy's sake
public record CopySource(
        String location,
        int zarrFormat,
        Map<String, Group> groups,
        Map<String, SourceArray> arrays,
        List<String> leftOut,
        @Nullable Node root,
        @Nullable SideFiles sideFiles,
        Consumer<Fingerprint> version,
        Runnable owned,
        DerivedSource derived) {
    public record Group(Map<String, @Nullable Object> attributes, boolean consolidated) {}

    /// The folder of one of the source's nodes.
    public record Folder(Store store, String prefix) {
        /// Where an array's values are stored, as far as they are known to come from Zarr arrays.
        public static List<Folder> of(SourceArray array) {
            // Linking a switch on types would add milliseconds to the start of every copy.
            if (array instanceof SourceArray.InStore(StoredArray stored)) {
                return List.of(new Folder(stored.store(), stored.node().prefix()));
            }
            return behind(((SourceArray.Foreign) array).values()).distinct().toList();
        }

        private static Stream<Folder> behind(ArraySource values) {
            return values instanceof ZarrNode node
                    ? Stream.of(new Folder(node.store(), Keys.prefixOf(node.path())))
                    : values.inputSources().stream().flatMap(Folder::behind);
        }

        public String location() {
            return store.locate(prefix);
        }
    }

    public @Nullable Store store() {
        return root == null ? null : root.store();
    }

    public static CopySource of(ZarrNode opened, Runnable owned) {
        Store store = opened.store();
        String prefix = Keys.prefixOf(opened.path());
        // Consolidated metadata may be out of date, and a copy must not miss an array.
        boolean consolidated = !store.traits().isListable();
        NodeOpener.Kind kind = opened instanceof ZarrGroup ? NodeOpener.Kind.GROUP : NodeOpener.Kind.ARRAY;
        Node root;
        try {
            root = NodeOpener.open(store, prefix, kind, opened.zarrFormat(), consolidated);
        } catch (NodeNotFoundException e) {
            consolidated = true;
            root = NodeOpener.open(store, prefix, kind, opened.zarrFormat(), true);
        }
        Inventory inventory = Inventory.of(root, consolidated);
        Map<String, Group> groups = new LinkedHashMap<>();
        Map<String, SourceArray> arrays = new LinkedHashMap<>();
        for (Map.Entry<String, Node> entry : inventory.nodes().entrySet()) {
            Node node = entry.getValue();
            if (node.metadata() instanceof ArrayMetadata) {
                arrays.put(entry.getKey(), new SourceArray.InStore(StoredArray.of(node)));
            } else {
                groups.put(
                        entry.getKey(),
                        new Group(NcZarrRecords.attributesOf(node.metadata().stored()), isConsolidated(node)));
            }
        }
        return new CopySource(
                opened.location(),
                opened.zarrFormat(),
                groups,
                arrays,
                List.of(),
                root,
                new SideFiles(root, inventory),
                _ -> {},
                owned,
                DerivedSource.NONE);
    }

    /// The same source, with the attributes that its groups have in the copy.
    public CopySource withGroups(
            BiFunction<String, Map<String, @Nullable Object>, Map<String, @Nullable Object>> change) {
        Map<String, Group> changed = new LinkedHashMap<>();
        groups.forEach((path, group) ->
                changed.put(path, new Group(change.apply(path, group.attributes), group.consolidated)));
        return new CopySource(location, zarrFormat, changed, arrays, leftOut, root, sideFiles, version, owned, derived);
    }

    /// The same source, which has no steps, with what its format had to say.
    public CopySource withWarnings(Supplier<List<String>> warnings) {
        DerivedSource told = new DerivedSource("", warnings, List.of(), List.of());
        return new CopySource(location, zarrFormat, groups, arrays, leftOut, root, sideFiles, version, owned, told);
    }

    public static boolean isConsolidated(Node group) {
        if (group.metadata().zarrFormat() == 3) {
            // Within consolidated metadata, writers give each group an empty copy of its own.
            return group.metadata().document().get("consolidated_metadata") instanceof Map<?, ?> copies
                    && !(copies.get("metadata") instanceof Map<?, ?> nodes && nodes.isEmpty());
        }
        return new NodeProbe(group.store(), group.prefix()).has(NodeDocuments.ZMETADATA);
    }
}
