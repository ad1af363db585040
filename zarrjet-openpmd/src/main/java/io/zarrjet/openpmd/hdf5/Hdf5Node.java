package io.zarrjet.openpmd.hdf5;

import io.jhdf.object.message.DataLayoutMessage;
import io.jhdf.object.message.DataTypeMessage;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.openpmd.tree.Dataset;
import io.zarrjet.openpmd.tree.LocalFile;
import io.zarrjet.openpmd.tree.MemoryNode;
import io.zarrjet.openpmd.tree.Node;
import io.zarrjet.openpmd.tree.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// A group or dataset of an HDF5 file. Its header is read when it is first needed. It knows its parent, but keeps no
/// children, so memory follows what the caller holds.
public final class Hdf5Node implements Node {
    private static final int MAX_LINK_HOPS = 16;

    private final Storage storage;
    private final long address;
    private final @Nullable Hdf5Node parent;
    private final String location;
    private final boolean blanks;
    private final int depth;
    private @Nullable Header header;
    private @Nullable Map<String, Links.Link> links;
    private @Nullable Map<String, @Nullable Object> attributes;
    private @Nullable Dataset dataset;

    private Hdf5Node(Storage storage, long address, @Nullable Hdf5Node parent, String location, boolean blanks) {
        this.storage = storage;
        this.address = address;
        this.parent = parent;
        this.location = location;
        this.blanks = blanks;
        this.depth = parent == null ? 0 : parent.depth + 1;
        if (depth > MemoryNode.MAX_DEPTH) {
            throw new UnsupportedFeatureException("groups nest more than " + MemoryNode.MAX_DEPTH + " deep")
                    .at(location);
        }
    }

    /// Opens a file's root group.
    ///
    /// @param blanks whether unwritten chunks read as [Dataset#blank], not as zero, where a dataset names no fill
    ///     value
    public static Hdf5Node open(Path path, Session session, boolean blanks) {
        return Storage.parse(path.toString(), () -> {
            Storage storage = new Storage(new LocalFile(path, session));
            return new Hdf5Node(storage, storage.rootAddress(), null, path.toString(), blanks);
        });
    }

    @Override
    public String location() {
        return location;
    }

    /// What an object reference to this node holds.
    public long address() {
        return address;
    }

    private synchronized Header header() {
        if (header == null) {
            header = Storage.parse(location, () -> Header.read(storage, address));
        }
        return header;
    }

    private synchronized Map<String, Links.Link> links() {
        if (links == null) {
            links = Storage.parse(location, () -> Links.of(storage, header()));
        }
        return links;
    }

    @Override
    public synchronized Map<String, @Nullable Object> attributes() {
        if (attributes == null) {
            attributes =
                    Storage.<Map<String, @Nullable Object>>parse(location, () -> AttributeValues.of(storage, header()));
        }
        return attributes;
    }

    @Override
    public List<String> names() {
        return List.copyOf(links().keySet());
    }

    @Override
    public @Nullable Hdf5Node child(String name) {
        return child(name, new AtomicInteger());
    }

    private @Nullable Hdf5Node child(String name, AtomicInteger hops) {
        Links.Link link = links().get(name);
        if (link == null) {
            return null;
        }
        String place = location + "/" + name;
        if (!(link instanceof Links.Hard) && hops.incrementAndGet() > MAX_LINK_HOPS) {
            throw new InvalidMetadataException("more than " + MAX_LINK_HOPS + " links lead to one another").at(place);
        }
        Hdf5Node target = switch (link) {
            case Links.Hard(long at) -> new Hdf5Node(storage, at, this, place, blanks);
            case Links.Soft(String path) -> (path.startsWith("/") ? root() : this).follow(path, place, hops);
            case Links.External(String file, String path) ->
                external(file, place).follow(path, place, hops);
        };
        return link instanceof Links.Hard ? target : new Hdf5Node(target.storage, target.address, this, place, blanks);
    }

    /// A file from elsewhere must not be able to pull in any HDF5 file that the user can read.
    private Hdf5Node external(String file, String place) {
        Path folder = storage.file.path().toAbsolutePath().normalize().resolveSibling("");
        Path target = folder.resolve(file).normalize();
        if (!target.startsWith(folder)) {
            throw new UnsupportedFeatureException("the link to \"" + file + "\" leaves the file's folder").at(place);
        }
        return open(target, storage.file.session(), blanks);
    }

    private Hdf5Node follow(String path, String place, AtomicInteger hops) {
        Hdf5Node node = this;
        for (String name : path.split("/")) {
            node = name.isEmpty() || name.equals(".") ? node : node.child(name, hops);
            if (node == null) {
                throw new NodeNotFoundException("the link to \"" + path + "\" leads nowhere").at(place);
            }
        }
        return node;
    }

    private Hdf5Node root() {
        return new Hdf5Node(
                storage, storage.rootAddress(), null, storage.file.path().toString(), blanks);
    }

    /// Whether a link has led back to a group that holds this one.
    public boolean isOwnAncestor() {
        for (Hdf5Node above = parent; above != null; above = above.parent) {
            if (above.address == address && above.storage.file.path().equals(storage.file.path())) {
                return true;
            }
        }
        return false;
    }

    /// Whether this is a named data type, which is neither group nor dataset.
    public boolean isTypeDefinition() {
        return header().parsed().hasMessageOfType(DataTypeMessage.class) && !isDataset();
    }

    public boolean isDataset() {
        return header().parsed().hasMessageOfType(DataLayoutMessage.class);
    }

    @Override
    public synchronized @Nullable Dataset dataset() {
        if (dataset == null && isDataset()) {
            dataset = Storage.parse(location, () -> Hdf5Dataset.of(storage, header().parsed(), location, blanks));
        }
        return dataset;
    }
}
