package io.zarrjet.openpmd.convert;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceProvider;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.hdf5.Hdf5Object;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.openpmd.io.SeriesResources;
import io.zarrjet.openpmd.series.Backend;
import io.zarrjet.openpmd.series.IterationFiles;
import io.zarrjet.reference.ReferencedFile;
import io.zarrjet.reference.ReferencedFiles;
import io.zarrjet.store.StoreOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Recognises a local series by its files' names, or one HDF5 file in any store by its attribute. Other HDF5 files
/// are left to their own provider.
public final class SeriesProvider implements SourceProvider {
    /// For [java.util.ServiceLoader].
    public SeriesProvider() {}

    @Override
    public @Nullable SourceTree open(String location, StoreOptions options) {
        return open(location, ZarrOptions.readOnly().withStore(options));
    }

    @Override
    public @Nullable SourceTree open(String location, ZarrOptions options) {
        SeriesResources resources = new SeriesResources(options, new ReferencedFiles(options));
        try {
            SourceTree tree = open(location, resources);
            if (tree == null) {
                resources.close();
            }
            return tree;
        } catch (RuntimeException e) {
            resources.close();
            throw e;
        }
    }

    private static @Nullable SourceTree open(String location, SeriesResources resources) {
        if (IterationFiles.isInStore(location)) {
            ReferencedFile file = resources.files().find(location);
            return file == null || !isSeries(file, resources)
                    ? null
                    : new SeriesTree(
                            SeriesHierarchy.convert(IterationFiles.ofHdf5(location, resources)),
                            file.location() + " " + file.size() + " " + file.version(),
                            resources);
        }
        Path path = Path.of(location);
        boolean mayBeHdf5 = Files.isRegularFile(path) && Backend.of(path) != Backend.JSON;
        if (mayBeHdf5 ? !isSeries(resources.files().open(location), resources) : !IterationFiles.mayBeAt(path)) {
            return null;
        }
        try {
            IterationFiles iterationFiles = IterationFiles.of(location, resources);
            return new SeriesTree(SeriesHierarchy.convert(iterationFiles), iterationFiles.version(), resources);
        } catch (InvalidMetadataException e) {
            // The folder of another format may hold notes in JSON, or results in HDF5.
            if (IterationFiles.isFolderOfOtherFiles(path, resources)) {
                return null;
            }
            throw e;
        }
    }

    private static boolean isSeries(ReferencedFile file, SeriesResources resources) {
        return Hdf5Object.isHdf5(file)
                && Hdf5Object.open(file, false, resources.blockCounter())
                        .attributes()
                        .containsKey("openPMD");
    }

    private record SeriesTree(SourceNode root, @Nullable String version, SeriesResources resources)
            implements SourceTree {
        @Override
        public String formatName() {
            return "openPMD";
        }

        @Override
        public void close() {
            resources.close();
        }
    }
}
