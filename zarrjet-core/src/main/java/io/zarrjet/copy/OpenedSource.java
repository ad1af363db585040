package io.zarrjet.copy;

import io.zarrjet.ZarrNode;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.UrlSecrets;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.store.key.FileLocation;
import io.zarrjet.store.key.Keys;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// The group or array that [Sources#open] found. All that it gives out can be read until it is closed.
///
/// A path is names joined by `/`, beneath the [#root]. The empty path is the root's own.
public final class OpenedSource implements AutoCloseable {
    private final SourceNode root;
    private final String location;
    /// Null for a Zarr that was opened as one.
    final @Nullable SourceTree tree;
    /// Where the tree is, without secrets. The root may be one of its members.
    final String file;
    /// What a recipe has made of the first source, in order.
    final List<Derivation> steps;

    private final @Nullable OpenedSource before;

    /// The location with any secret, such as a URL's signature.
    private final String given;

    OpenedSource(ZarrNode node) {
        given = node.location();
        root = SourceNode.of(node);
        location = node.location();
        tree = null;
        file = location;
        steps = List.of();
        before = null;
    }

    /// Takes the source before the step over.
    OpenedSource(OpenedSource before, Derivation step) {
        this.before = before;
        given = before.given;
        root = step.root;
        location = before.location;
        tree = before.tree;
        file = before.file;
        steps = new ArrayList<>(before.steps);
        steps.add(step);
    }

    /// The source before any step.
    OpenedSource first() {
        return before == null ? this : before.first();
    }

    /// Takes the tree over, also if it fails.
    OpenedSource(SourceTree tree, String file, List<String> member) {
        this.tree = tree;
        steps = List.of();
        before = null;
        this.file = UrlSecrets.hide(file);
        try {
            root = SourceMembers.find(tree.root(), this.file, member);
        } catch (RuntimeException e) {
            tree.close();
            throw e;
        }
        location = SourceMembers.locate(this.file, String.join("/", member));
        given = location;
    }

    /// Takes over what was found at a location.
    OpenedSource(OpenedSource found, String given) {
        this.given = given;
        root = found.root;
        location = found.location;
        tree = found.tree;
        file = found.file;
        steps = found.steps;
        before = found.before;
    }

    OpenedSource(SourceTree tree, String file) {
        this(tree, file, List.of());
    }

    /// The group or array at the location.
    public SourceNode root() {
        return root;
    }

    /// The values of the root. Those of a Zarr are its [io.zarrjet.ZarrArray].
    ///
    /// @throws NodeNotFoundException if it is a group
    public ArraySource array() {
        if (root instanceof SourceNode.Array array) {
            return array.values();
        }
        String members = root.zarr() == null ? "; it has " + SourceMembers.names((SourceNode.Group) root) : "";
        throw new NodeNotFoundException("this is a group, not an array" + members).at(location);
    }

    /// Opens the group or array at a path.
    ///
    /// @throws NodeNotFoundException if there is none
    public SourceNode get(String path) {
        return SourceMembers.get(root, location, path);
    }

    /// Opens all descendants, by path: each group before its children, and siblings in sorted order.
    ///
    /// @param failed gets each descendant that cannot be opened or listed, with its path. The walk goes on if it
    ///     returns.
    /// @throws ZarrException if the root cannot be listed, or a file has over 1,000,000 members
    public Map<String, SourceNode> walk(BiConsumer<String, ZarrException> failed) {
        Map<String, SourceNode> found = new LinkedHashMap<>();
        new SourceWalk(location, SourceWalk.MAX_FILE_NODES, (_, path, node) -> found.put(path, node), failed).run(root);
        return Collections.unmodifiableMap(found);
    }

    /// The values of the root if it is an array, and else of every array in the [#walk], by path.
    public Map<String, ArraySource> arrays(BiConsumer<String, ZarrException> failed) {
        Map<String, ArraySource> arrays = new LinkedHashMap<>();
        Map<String, SourceNode> nodes = root instanceof SourceNode.Group ? walk(failed) : Map.of("", root);
        for (Map.Entry<String, SourceNode> node : nodes.entrySet()) {
            if (node.getValue() instanceof SourceNode.Array array) {
                arrays.put(node.getKey(), array.values());
            }
        }
        return Collections.unmodifiableMap(arrays);
    }

    /// The path or URL of the root, for messages. It holds no secret.
    public String location() {
        return location;
    }

    /// The last name of the root's location, such as `t2m`. It is empty at the top of a file system or a server.
    public String name() {
        FileLocation split = split(given);
        return split == null ? "" : split.name();
    }

    /// Opens what lies one name above the root's location, before any step of a recipe: the group that holds an
    /// array, say. Close the result.
    ///
    /// @return null if that is a plain folder, or the root is a whole file, or there is nothing above
    public @Nullable OpenedSource openParent(ZarrOptions options) {
        FileLocation split = split(given);
        // The folder around a file may open too, as a stack or a series, but that holds no group of this file's.
        if (tree != null && first().location.equals(file) && new SourcePath(file, split, List.of()).hasExtension()) {
            return null;
        }
        try {
            return split == null ? null : Sources.open(split.folder().isEmpty() ? "." : split.folder(), options);
        } catch (NodeNotFoundException _) {
            return null;
        }
    }

    /// A node's location as that of its parent and a name, or null at the top of a file system or a server.
    private static @Nullable FileLocation split(String location) {
        boolean http =
                location.regionMatches(true, 0, "http:", 0, 5) || location.regionMatches(true, 0, "https:", 0, 6);
        int query = http && location.contains("?") ? location.indexOf('?') : location.length();
        int end = query;
        while (end > 1 && location.charAt(end - 1) == '/') {
            end--;
        }
        String bare = location.substring(0, end);
        if (!bare.contains(":/") && (bare.isEmpty() || bare.endsWith(".")) && !FileLocation.isIllegalPath(bare)) {
            bare = Path.of(bare).toAbsolutePath().normalize().toString();
        }
        FileLocation file = FileLocation.of(bare.concat(location.substring(query)));
        return file != null && Keys.NODE_DOCUMENTS.contains(file.name()) ? split(file.folder()) : file;
    }

    /// The location at which other processes find the root as it is now, whatever is committed meanwhile: for an
    /// Icechunk repository, that of its snapshot. It keeps the secrets of the location that was opened. It is null
    /// for a format without history. Like [SourceRecipe#location], it names what was there before any step.
    public @Nullable String pinnedLocation() {
        String pinned = tree == null ? null : tree.pinnedLocation();
        ZarrNode node = first().root.zarr();
        return pinned == null || node == null ? null : SourceMembers.locate(pinned, node.path());
    }

    /// The [#location] of a path.
    public String locate(String path) {
        return SourceMembers.locate(location, path);
    }

    /// The name of the format, for people: `Zarr v3`, or a [SourceTree#formatName].
    public String format() {
        SourceTree foreign = tree;
        ZarrNode node = first().root.zarr();
        return foreign != null ? foreign.formatName() : node != null && node.zarrFormat() == 2 ? "Zarr v2" : "Zarr v3";
    }

    /// The [SourceTree#warnings], and what the steps of a [SourceRecipe] had to say, as sentences for people.
    /// Reading may add to them.
    public List<String> warnings() {
        List<String> all = new ArrayList<>(tree == null ? List.of() : tree.warnings());
        for (Derivation step : steps) {
            all.addAll(step.warnings);
        }
        return List.copyOf(all);
    }

    /// The same for a copy, which also names what it cannot take along. Its nodes must have been opened.
    List<String> warningsOfCopy() {
        List<String> all = new ArrayList<>();
        if (tree != null) {
            all.addAll(tree.warnings());
            all.addAll(tree.omissions());
            all.replaceAll(warning -> "/: " + warning);
        }
        for (Derivation step : steps) {
            all.addAll(step.warnings);
        }
        return all;
    }

    /// A token that changes whenever the stored data does, as far as its store tells. A Zarr is listed for it.
    public String version() {
        return ForeignSources.version(this);
    }

    @Override
    public void close() {
        ZarrNode node = root.zarr();
        if (before != null) {
            try {
                steps.getLast().closer.run();
            } finally {
                before.close();
            }
        } else if (tree != null) {
            tree.close();
        } else if (node != null) {
            node.close();
        }
    }
}
