package io.zarrjet.serve.data;

import io.zarrjet.ZarrNode;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.format.json.Json;
import io.zarrjet.format.metadata.NcZarrRecords;
import io.zarrjet.format.metadata.NodeDocuments;
import io.zarrjet.format.metadata.TypesV3;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.key.Keys;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The nodes of a source in one Zarr format, each opened when it is first wanted.
final class ServedTree {
    /// The name of the array in a tree that is a group around one.
    static final String ONLY_ARRAY = "data";

    /// Links can give a file's members any number of paths.
    private static final int MAX_OPENED = 10_000;

    private final OpenedSource source;
    private final boolean wraps;
    private final int zarrFormat;
    private final ChunkBudget budget;
    private final Consumer<String> warnings;
    /// The source's warnings that the user has had. Whoever opened it shows the first ones.
    private final Set<String> told = ConcurrentHashMap.newKeySet();

    private final Map<String, ServedNode> opened = new ConcurrentHashMap<>();
    private volatile @Nullable NavigableMap<String, ServedNode> walked;
    private boolean unlistable;

    /// @param wraps whether the source is an array that is to be shown inside a group
    ServedTree(OpenedSource source, boolean wraps, ChunkBudget budget, Consumer<String> warnings) {
        this.source = source;
        this.wraps = wraps;
        this.budget = budget;
        this.warnings = warnings;
        told.addAll(source.warnings());
        ZarrNode root = source.root().zarr();
        // In v2, names for the axes would make xarray mask the fill value.
        zarrFormat = wraps ? 3 : root != null ? root.zarrFormat() : formatFor(source.root());
    }

    /// Only v2 can describe a record with an array in a field.
    private static int formatFor(SourceNode root) {
        try {
            if (root instanceof SourceNode.Array array) {
                Object _ = TypesV3.write(array.values().dataType());
            }
            return 3;
        } catch (UnsupportedFeatureException _) {
            return 2;
        }
    }

    /// Whether a node may lie in a folder that is no group.
    boolean hasPlainFolders() {
        return source.root().zarr() != null;
    }

    /// The node at a path, or null if there is none.
    @Nullable
    ServedNode find(String path) {
        NavigableMap<String, ServedNode> all = walked;
        ServedNode known = all == null ? null : all.get(path);
        known = known != null ? known : opened.get(path);
        if (known != null) {
            return known;
        }
        SourceNode node = open(path);
        if (node == null) {
            return null;
        }
        tellNewWarnings();
        if (opened.size() >= MAX_OPENED) {
            opened.clear();
        }
        return opened.computeIfAbsent(path, _ -> serve(path, node));
    }

    /// A source learns what is amiss with an array when that is opened.
    private void tellNewWarnings() {
        source.warnings().stream().filter(told::add).forEach(warnings);
    }

    private @Nullable SourceNode open(String path) {
        if (wraps) {
            return path.isEmpty()
                    ? new SourceNode.Group(Map.of(), Map.of())
                    : path.equals(ONLY_ARRAY) ? source.root() : null;
        }
        try {
            return path.isEmpty() ? source.root() : isAllowed(path) ? source.get(path) : null;
        } catch (NodeNotFoundException _) {
            return null;
        }
    }

    private static boolean isAllowed(String path) {
        return Keys.isValid(path) && Arrays.stream(path.split("/")).noneMatch(Keys::isReserved);
    }

    private ServedNode serve(String path, SourceNode node) {
        ZarrNode zarr = node.zarr();
        if (node instanceof SourceNode.Array array) {
            try {
                return ServedNode.of(
                        ServedArray.of(array, zarrFormat, wraps || (zarr == null && zarrFormat == 3), budget));
            } catch (IllegalArgumentException e) {
                throw new UnsupportedFeatureException(String.valueOf(e.getMessage())).at(source.locate(path));
            }
        }
        Map<String, @Nullable Object> attributes = zarr != null && zarrFormat == 2
                ? NcZarrRecords.attributesOf(new NodeDocuments(2, false, zarr.metadata(), zarr.attributes()))
                : Json.copyOf(node.attributes());
        return ServedNode.group(zarrFormat, attributes, zarr);
    }

    /// All that lies beneath a group, by path from there, or null if the source cannot be listed.
    @Nullable
    SortedMap<String, ServedNode> beneath(String group) {
        NavigableMap<String, ServedNode> all = walk();
        if (all == null || group.isEmpty()) {
            return all;
        }
        SortedMap<String, ServedNode> beneath = new TreeMap<>();
        // '0' follows '/'.
        all.subMap(group + "/", group + "0")
                .forEach((path, node) -> beneath.put(path.substring(group.length() + 1), node));
        return beneath;
    }

    private synchronized @Nullable NavigableMap<String, ServedNode> walk() {
        if (walked != null || unlistable) {
            return walked;
        }
        Map<String, SourceNode> nodes;
        try {
            nodes = wraps ? Map.of(ONLY_ARRAY, source.root()) : source.walk(this::leaveOut);
        } catch (UnsupportedFeatureException e) {
            unlistable = true;
            warnings.accept("the served Zarr has no consolidated metadata: " + e.getMessage());
            return null;
        }
        tellNewWarnings();
        NavigableMap<String, ServedNode> all = new TreeMap<>();
        nodes.forEach((path, node) -> {
            try {
                add(path, node, all);
            } catch (ZarrException e) {
                leaveOut(path, e);
            }
        });
        walked = all;
        return all;
    }

    private void add(String path, SourceNode node, Map<String, ServedNode> all) {
        if (!isAllowed(path)) {
            throw new UnsupportedFeatureException("a Zarr node cannot have this name");
        }
        ServedNode known = opened.get(path);
        all.put(path, known != null ? known : serve(path, node));
        // Clients want every parent to be a group.
        for (int end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1)) {
            all.computeIfAbsent(path.substring(0, end), _ -> ServedNode.group(zarrFormat, Json.of(), null));
        }
    }

    private void leaveOut(String path, ZarrException failure) {
        // A store's failure may pass, and says nothing about the member.
        if (failure instanceof StoreException && !(failure instanceof PermissionDeniedException)) {
            throw failure;
        }
        warnings.accept("the served Zarr leaves out " + Json.show(path) + ": " + failure.problem());
    }
}
