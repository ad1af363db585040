package io.zarrjet.hdf5;

import io.zarrjet.hdf5.structure.AddressSpace;
import io.zarrjet.hdf5.structure.Dataspace;
import io.zarrjet.hdf5.structure.GroupLinks;
import io.zarrjet.hdf5.structure.Link;
import io.zarrjet.hdf5.structure.MessageType;
import io.zarrjet.hdf5.structure.ObjectHeader;
import io.zarrjet.hdf5.type.AttributeMessages;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.reference.ReferencedFile;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/// A group, dataset or named type of an HDF5 file. Its header is read when it is first needed. It knows its parent,
/// but keeps no children, so memory follows what the caller holds.
public final class Hdf5Object {
    private static final int MAX_LINK_HOPS = 16;
    private static final int MAX_DEPTH = 128;

    private final AddressSpace space;
    private final long address;
    private final @Nullable Hdf5Object parent;
    private final String location;
    private final LinkedFiles linkedFiles;
    private final int depth;
    private @Nullable ObjectHeader header;
    private @Nullable Map<String, Link> links;
    private @Nullable Map<String, @Nullable Object> attributes;
    private @Nullable Hdf5Dataset dataset;

    /// The sources that are open and checked, at all levels beneath the outermost virtual dataset. They are opened
    /// under that one's lock.
    private @Nullable Map<Place, Hdf5Object> virtualSources;

    /// The most levels of sources beneath this.
    private int sourceLevels;

    private record Place(String file, long address) {}

    private Hdf5Object(
            AddressSpace space, long address, @Nullable Hdf5Object parent, String location, LinkedFiles linkedFiles) {
        this.space = space;
        this.address = address;
        this.parent = parent;
        this.location = location;
        this.linkedFiles = linkedFiles;
        this.depth = parent == null ? 0 : parent.depth + 1;
        if (depth > MAX_DEPTH) {
            throw new UnsupportedFeatureException("groups nest more than " + MAX_DEPTH + " deep").at(location);
        }
    }

    /// Opens a file's root group.
    ///
    /// @param blanks whether unwritten floats read as NaN, not as zero, where a dataset names no fill value
    /// @param blocksRead counts the reads of chunks, and of datasets without chunks
    public static Hdf5Object open(ReferencedFile file, boolean blanks, LongAdder blocksRead) {
        return root(
                AddressSpace.parse(file.location(), () -> new AddressSpace(file)), new LinkedFiles(blanks, blocksRead));
    }

    /// Whether a file has HDF5's signature.
    public static boolean isHdf5(ReferencedFile file) {
        return AddressSpace.findSuperblock(file) >= 0;
    }

    private static Hdf5Object root(AddressSpace space, LinkedFiles linkedFiles) {
        return new Hdf5Object(space, space.rootAddress(), null, space.file().location(), linkedFiles);
    }

    /// The file and the path in it, for errors.
    public String location() {
        return location;
    }

    /// What an object reference to this holds.
    public long address() {
        return address;
    }

    /// The group through which this was reached.
    public @Nullable Hdf5Object parent() {
        return parent;
    }

    public boolean isInFileOf(Hdf5Object other) {
        return space.file().location().equals(other.space.file().location());
    }

    AddressSpace space() {
        return space;
    }

    LinkedFiles linkedFiles() {
        return linkedFiles;
    }

    private synchronized ObjectHeader header() {
        if (header == null) {
            header = AddressSpace.parse(location, () -> new ObjectHeader(space, address));
        }
        return header;
    }

    /// Sorted by name. Strings, booleans, `Long`, `BigInteger`, `Double`, and lists and maps of them.
    public synchronized Map<String, @Nullable Object> attributes() {
        if (attributes == null) {
            attributes =
                    AddressSpace.<Map<String, @Nullable Object>>parse(location, () -> AttributeMessages.of(header()));
        }
        return attributes;
    }

    /// A group's links, sorted by name.
    public synchronized Map<String, Link> links() {
        if (links == null) {
            links = Collections.unmodifiableMap(AddressSpace.parse(location, () -> GroupLinks.all(header())));
        }
        return links;
    }

    public List<String> names() {
        return List.copyOf(links().keySet());
    }

    public boolean tracksLinkOrder() {
        return AddressSpace.parse(location, () -> GroupLinks.tracksOrder(header()));
    }

    /// Opens a member without listing the others, or returns null if there is none of that name.
    public @Nullable Hdf5Object child(String name) {
        return child(name, new AtomicInteger());
    }

    private synchronized @Nullable Link link(String name) {
        return links != null
                ? links.get(name)
                : AddressSpace.<@Nullable Link>parse(location, () -> GroupLinks.find(header(), name));
    }

    private @Nullable Hdf5Object child(String name, AtomicInteger hops) {
        Link link = link(name);
        if (link == null) {
            return null;
        }
        String place = location + "/" + name;
        if (!(link instanceof Link.Hard) && hops.incrementAndGet() > MAX_LINK_HOPS) {
            throw new InvalidMetadataException("more than " + MAX_LINK_HOPS + " links lead to one another").at(place);
        }
        Hdf5Object target = AddressSpace.parse(place, () -> switch (link) {
            case Link.Hard(long at) -> new Hdf5Object(space, at, this, place, linkedFiles);
            case Link.Soft(String path) ->
                (path.startsWith("/") ? root(space, linkedFiles) : this).follow(path, place, hops);
            case Link.External(String file, String path) ->
                root(linkedFiles.open(space.file(), file), linkedFiles).follow(path, place, hops);
            case Link.Unknown(int type) -> throw AddressSpace.unsupported("a link of type " + type);
        });
        return link instanceof Link.Hard
                ? target
                : new Hdf5Object(target.space, target.address, this, place, linkedFiles);
    }

    private Hdf5Object follow(String path, String place, AtomicInteger hops) {
        Hdf5Object object = this;
        for (String name : path.split("/")) {
            object = name.isEmpty() || name.equals(".") ? object : object.child(name, hops);
            if (object == null) {
                throw new NodeNotFoundException("the link to \"" + path + "\" leads nowhere").at(place);
            }
        }
        return object;
    }

    /// A source of this virtual dataset. It counts as a child, so that a cycle shows as it does among groups.
    /// Each is opened once, however many ways lead to it.
    Hdf5Dataset virtualSource(String file, String path) {
        AddressSpace holder = file.equals(".") ? space : linkedFiles.open(space.file(), file);
        Hdf5Object found = root(holder, linkedFiles).follow(path, location, new AtomicInteger());
        if (!space.file().sharesFolderWith(found.space.file()) && !isInFileOf(found)) {
            throw LinkedFiles.leavesFolder(file);
        }
        if (virtualSources == null) {
            virtualSources = new HashMap<>();
        }
        Place place = new Place(found.space.file().canonicalName(), found.address);
        Hdf5Object source = virtualSources.get(place);
        if (depth + (source == null ? 0 : source.sourceLevels) >= MAX_DEPTH) {
            throw new UnsupportedFeatureException("groups and virtual datasets nest more than " + MAX_DEPTH + " deep");
        }
        if (source == null) {
            source = new Hdf5Object(found.space, found.address, this, found.location, linkedFiles);
            if (source.isOwnAncestor() || !source.isDataset()) {
                throw new InvalidMetadataException("its source \"" + path + "\" is no dataset, or leads back to it");
            }
            source.virtualSources = virtualSources;
            source.dataset().checkReadable();
            virtualSources.put(place, source);
        }
        sourceLevels = Math.max(sourceLevels, source.sourceLevels + 1);
        return source.dataset();
    }

    /// Whether a link has led back to a group that holds this one.
    public boolean isOwnAncestor() {
        for (Hdf5Object above = parent; above != null; above = above.parent) {
            if (above.address == address && isInFileOf(above)) {
                return true;
            }
        }
        return false;
    }

    /// Whether this is a named data type, which is neither group nor dataset.
    public boolean isTypeDefinition() {
        return header().has(MessageType.DATATYPE) && !isDataset();
    }

    public boolean isDataset() {
        return header().has(MessageType.LAYOUT);
    }

    /// The shape of a dataset, whatever its type.
    public Dataspace dataspace() {
        return AddressSpace.parse(location, () -> Dataspace.parse(header().require(MessageType.DATASPACE)));
    }

    /// The elements of a dataset.
    ///
    /// @throws UnsupportedFeatureException if no type fits them
    public synchronized Hdf5Dataset dataset() {
        if (dataset == null) {
            dataset = AddressSpace.parse(location, () -> new Hdf5Dataset(this, header()));
        }
        return dataset;
    }
}
