package io.zarrjet.openpmd.convert;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceProvider;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.openpmd.hdf5.Hdf5Node;
import io.zarrjet.openpmd.hdf5.Signature;
import io.zarrjet.openpmd.series.Backend;
import io.zarrjet.openpmd.series.Catalogue;
import io.zarrjet.openpmd.tree.LocalFile;
import io.zarrjet.openpmd.tree.Session;
import io.zarrjet.store.StoreOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Recognises a local HDF5 file by its signature, and a series by its files' names. It loads jHDF only for HDF5.
public final class FileSources implements SourceProvider {
    /// For [java.util.ServiceLoader].
    public FileSources() {}

    @Override
    public @Nullable SourceTree open(String location, StoreOptions options) {
        if (location.contains("://")) {
            return null;
        }
        Session session = new Session();
        try {
            SourceTree tree = open(location, session);
            if (tree == null) {
                session.close();
            }
            return tree;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    private static @Nullable SourceTree open(String location, Session session) {
        Path path = Path.of(location);
        if (Files.isRegularFile(path) && Backend.of(path) != Backend.JSON) {
            if (Backend.of(path) == null
                    && !location.endsWith(".nc")
                    && Signature.find(new LocalFile(path, session)) < 0) {
                return null;
            }
            Hdf5Node root = Hdf5Node.open(path, session, false);
            if (!root.attributes().containsKey("openPMD")) {
                return new Tree(new Hdf5Hierarchy(root).convert(), null, session);
            }
        } else if (!Catalogue.mayBeAt(path)) {
            return null;
        }
        Catalogue catalogue = Catalogue.of(location, session);
        return new Tree(SeriesHierarchy.convert(catalogue), catalogue.version(), session);
    }

    private record Tree(SourceNode root, @Nullable String version, Session session) implements SourceTree {
        @Override
        public void close() {
            session.close();
        }
    }
}
