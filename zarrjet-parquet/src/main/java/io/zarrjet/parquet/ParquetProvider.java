package io.zarrjet.parquet;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.SourceProvider;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.format.metadata.NodeDocuments;
import io.zarrjet.format.node.Documents;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.reference.ReferenceStore;
import io.zarrjet.reference.References;
import io.zarrjet.reference.external.Targets;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.FileLocation;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Recognises a folder of references by the `record_size` in its `.zmetadata`.
public final class ParquetProvider implements SourceProvider {
    /// For [java.util.ServiceLoader].
    public ParquetProvider() {}

    /// Formats of single files come first, so that they cost no request more.
    @Override
    public int priority() {
        return -10;
    }

    @Override
    public @Nullable SourceTree open(String location, StoreOptions options) {
        return open(location, ZarrOptions.readOnly().withStore(options));
    }

    @Override
    public @Nullable SourceTree open(String location, ZarrOptions options) {
        Store folder = Store.open(location, options.store());
        Store references = null;
        ParquetChunks.Shared set;
        try {
            Map<String, @Nullable Object> document = document(folder);
            if (document == null || !document.containsKey(NodeDocuments.RECORD_SIZE)) {
                return null;
            }
            // The folder stands for one file, so what lies beside it is its own.
            FileLocation name = FileLocation.of(location);
            Targets targets = new Targets(name == null ? location : name.folder(), false, options.store());
            set = ParquetChunks.Shared.of(document, folder, targets);
            References keys = ParquetChunks.ofAllArrays(document, set);
            references = new ReferenceStore("a set of references", folder.locate(""), keys, targets, folder::close);
        } catch (ZarrException e) {
            throw e.at(folder.locate(NodeDocuments.ZMETADATA));
        } finally {
            if (references == null) {
                folder.close();
            }
        }
        return ParquetTree.open(references, set.absent(), options);
    }

    private static @Nullable Map<String, @Nullable Object> document(Store folder) {
        try {
            return Documents.read(folder, NodeDocuments.ZMETADATA);
        } catch (PermissionDeniedException _) {
            return null;
        } catch (InvalidMetadataException e) {
            // A web server may answer any URL with a page.
            if (folder.traits().isRemote()) {
                return null;
            }
            throw e;
        }
    }
}
