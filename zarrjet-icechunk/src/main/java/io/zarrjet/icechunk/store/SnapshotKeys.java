package io.zarrjet.icechunk.store;

import io.zarrjet.format.json.Json;
import io.zarrjet.format.json.MetadataLimits;
import io.zarrjet.format.metadata.NodeDocuments;
import io.zarrjet.icechunk.format.Catalog;
import io.zarrjet.icechunk.format.FileType;
import io.zarrjet.icechunk.format.FlatTable;
import io.zarrjet.icechunk.format.Manifest;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.reference.NodeReferences;
import io.zarrjet.reference.PartCache;
import io.zarrjet.reference.ReferenceStore;
import io.zarrjet.reference.external.Target;
import io.zarrjet.reference.external.Targets;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.Keys;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// Makes the store of one snapshot. That reads the snapshot's file, and no manifest until a chunk in it is wanted.
final class SnapshotKeys implements Manifest.Locator {
    private static final int NODES = 2;
    private static final int FILES_V1 = 6;
    private static final int FILES_V2 = 7;
    private static final int NODE_ID = 0;
    private static final int PATH = 1;
    private static final int DOCUMENT = 2;
    private static final int KIND = 3;
    private static final int DATA = 4;
    private static final int ARRAY = 1;
    private static final int MANIFESTS = 2;

    /// A node implies a group for each name in its path, so a short snapshot could fill the memory.
    private static final long MAX_GROUP_PATH_CHARS = 64 << 20;

    private static final String IN_CONTAINER = "vcc://";
    private static final byte[] EMPTY_GROUP =
            "{\"zarr_format\": 3, \"node_type\": \"group\"}".getBytes(StandardCharsets.UTF_8);

    private final Store repository;
    private final String identity;
    private final Catalog catalog;
    private final String prefix;
    private final Targets targets;
    private final PartCache<Manifest> manifests = new PartCache<>(Manifest::weight);
    private final Map<String, String> containers = new ConcurrentHashMap<>();

    /// The references in each manifest. It is filled before the store is shared.
    private final Map<String, Integer> counts = new HashMap<>();

    SnapshotKeys(Store repository, Catalog catalog, VersionedLocation place, StoreOptions options) {
        this.repository = repository;
        this.catalog = catalog;
        identity = Objects.requireNonNullElse(repository.identity(""), repository.locate(""));
        prefix = place.prefix();
        targets = new Targets(place.repository(), true, options);
    }

    /// The result closes the repository's store.
    Store open(String id) {
        FlatTable snapshot = catalog.snapshot(id);
        NodeReferences nodes = FileType.SNAPSHOT.parse(repository.locate("snapshots/" + id), () -> nodes(snapshot));
        String root = VersionedLocation.of(repository.locate(""), id);
        String location = prefix.isEmpty() ? root : root + "/" + prefix.substring(0, prefix.length() - 1);
        return new ReferenceStore("an Icechunk repository", location, nodes, targets, repository::close);
    }

    private NodeReferences nodes(FlatTable snapshot) {
        // The struct of version 1 has an id, padding, a size of 8 bytes, the count, and padding.
        snapshot.structs(FILES_V1, 32).forEach(at -> counts.put(snapshot.idAt(at), snapshot.i32At(at + 24)));
        if (snapshot.has(FILES_V2)) {
            snapshot.tables(FILES_V2).forEach(file -> counts.put(file.id(0), file.i32(2)));
        }
        NodeReferences nodes = new NodeReferences();
        Set<String> above = new HashSet<>(prefix.isEmpty() ? Set.of("") : Set.of());
        long chars = 0;
        for (int number = 0; number < snapshot.length(NODES); number++) {
            FlatTable node = snapshot.table(NODES, number);
            String path = Keys.prefixOf(node.text(PATH).substring(1));
            if (!path.startsWith(prefix)) {
                continue;
            }
            String own = path.substring(prefix.length());
            chars += addGroupsAbove(own, above, MAX_GROUP_PATH_CHARS - chars);
            if (node.u8(KIND, 0) == ARRAY) {
                List<Manifest.Extent> extents = node.table(DATA)
                        .tables(MANIFESTS)
                        .map(ref -> new Manifest.Extent(ref.id(0), node.nodeId(NODE_ID), ref.u32s(1, 2)))
                        .toList();
                nodes.addArray(
                        own + NodeDocuments.ZARR_JSON,
                        node.bytes(DOCUMENT),
                        grid -> new ManifestChunks(extents, grid.length, this::manifest));
            } else {
                nodes.add(own + NodeDocuments.ZARR_JSON, node.bytes(DOCUMENT));
            }
        }
        // Icechunk lets a node do without the groups above it.
        above.stream()
                .map(group -> group + NodeDocuments.ZARR_JSON)
                .filter(key -> !nodes.has(key))
                .forEach(key -> nodes.add(key, EMPTY_GROUP));
        return nodes;
    }

    /// Returns the characters in the paths that are new.
    private static long addGroupsAbove(String path, Set<String> groups, long room) {
        if (path.chars().filter(c -> c == '/').count() > MetadataLimits.GROUP_DEPTH) {
            throw new UnsupportedFeatureException(
                    "groups are nested more than " + MetadataLimits.GROUP_DEPTH + " levels deep");
        }
        long chars = 0;
        for (int end = path.length(); end > 0; ) {
            end = path.lastIndexOf('/', end - 2) + 1;
            if (!groups.add(path.substring(0, end))) {
                break;
            }
            chars += end;
            if (chars > room) {
                throw new UnsupportedFeatureException("the paths of all groups pass the limit of 64 MiB");
            }
        }
        return chars;
    }

    private Manifest manifest(String id) {
        Integer count = counts.get(id);
        if (count == null) {
            throw new CorruptDataException("the snapshot is damaged: its list of manifests lacks " + id);
        }
        return manifests.get(id, _ -> new Manifest(repository, id, count, this));
    }

    @Override
    public Target chunk(String id) {
        return Target.inStore(repository, identity, "chunks/".concat(id));
    }

    @Override
    public Target virtual(String location) {
        int slash = location.startsWith(IN_CONTAINER) ? location.indexOf('/', IN_CONTAINER.length()) : -1;
        if (slash < 0) {
            return targets.at(location);
        }
        String name = location.substring(IN_CONTAINER.length(), slash);
        String container = containers.computeIfAbsent(name, catalog::container);
        if (container == null) {
            throw new CorruptDataException("a chunk is in the container " + Json.show(name) + ", which is not defined");
        }
        return targets.at(container + location.substring(slash + 1));
    }
}
