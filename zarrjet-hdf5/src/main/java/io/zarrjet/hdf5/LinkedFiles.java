package io.zarrjet.hdf5;

import io.zarrjet.hdf5.structure.AddressSpace;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.reference.ReferencedFile;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/// What an HDF5 file shares with the files that its links and virtual datasets name.
final class LinkedFiles {
    private final boolean blanks;
    private final LongAdder blocksRead;
    private final Map<List<String>, AddressSpace> opened = new HashMap<>();

    LinkedFiles(boolean blanks, LongAdder blocksRead) {
        this.blanks = blanks;
        this.blocksRead = blocksRead;
    }

    boolean blanks() {
        return blanks;
    }

    LongAdder blocksRead() {
        return blocksRead;
    }

    /// Opens a file that another names, which must lie in or beneath that one's folder.
    synchronized AddressSpace open(ReferencedFile from, String name) {
        return opened.computeIfAbsent(List.of(from.location(), name), _ -> {
            ReferencedFile file;
            try {
                file = from.openBeside(relative(from, name));
            } catch (NodeNotFoundException _) {
                throw new NodeNotFoundException("the link to \"" + name + "\" leads nowhere: there is no such file");
            }
            if (file == null) {
                throw leavesFolder(name);
            }
            return AddressSpace.parse(file.location(), () -> new AddressSpace(file));
        });
    }

    static UnsupportedFeatureException leavesFolder(String name) {
        return new UnsupportedFeatureException("the link to \"" + name + "\" leaves the file's folder");
    }

    /// Writers often store an absolute name. Where the files have been moved since, HDF5 looks for its last part
    /// beside the file, and so do we.
    private static String relative(ReferencedFile from, String name) {
        if (!name.startsWith("/")) {
            return name;
        }
        boolean local = !from.traits().isRemote() && !from.traits().isInMemory();
        String folder = new File(from.location())
                .getAbsoluteFile()
                .toURI()
                .normalize()
                .resolve(".")
                .getPath();
        if (local && name.startsWith(folder)) {
            return name.substring(folder.length());
        }
        return local && new File(name).exists() ? name : name.substring(name.lastIndexOf('/') + 1);
    }
}
