package io.zarrjet.hdf5.tree;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceProvider;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.hdf5.Hdf5Object;
import io.zarrjet.hdf5.classic.ClassicFile;
import io.zarrjet.reference.ReferencedFile;
import io.zarrjet.reference.ReferencedFiles;
import io.zarrjet.store.StoreOptions;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Recognises an HDF5 or netCDF file, at a path or URL, by its signature.
public final class Hdf5Provider implements SourceProvider {
    /// For [java.util.ServiceLoader].
    public Hdf5Provider() {}

    /// Formats that are built on HDF5 come first.
    @Override
    public int priority() {
        return -1;
    }

    @Override
    public @Nullable SourceTree open(String location, StoreOptions options) {
        return open(location, ZarrOptions.readOnly().withStore(options));
    }

    @Override
    public @Nullable SourceTree open(String location, ZarrOptions options) {
        return ReferencedFiles.attempt(options, files -> treeOf(files.find(location)));
    }

    private static @Nullable SourceTree treeOf(@Nullable ReferencedFile file) {
        if (file != null && ClassicFile.isClassic(file)) {
            return new OpenTree(ClassicFile.open(file), "netCDF-3", file, List::of);
        }
        if (file == null || !Hdf5Object.isHdf5(file)) {
            return null;
        }
        Hdf5Object root = Hdf5Object.open(file, false, new LongAdder());
        Hdf5Hierarchy hierarchy = new Hdf5Hierarchy(root);
        return new OpenTree(hierarchy.group(root), "HDF5", file, hierarchy::omissions);
    }

    private record OpenTree(SourceNode root, String formatName, ReferencedFile file, Supplier<List<String>> omitted)
            implements SourceTree {
        @Override
        public List<String> omissions() {
            return omitted.get();
        }

        /// A local file is known by its size and time, which stay the same when it is mounted elsewhere.
        @Override
        public @Nullable String version() {
            return file.traits().isRemote() ? file.location() + " " + file.size() + " " + file.version() : null;
        }

        @Override
        public void close() {
            file.files().close();
        }
    }
}
