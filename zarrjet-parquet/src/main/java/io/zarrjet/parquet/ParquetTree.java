package io.zarrjet.parquet;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.reference.Reference;
import io.zarrjet.reference.References;
import io.zarrjet.store.Store;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The Zarr that the references make, with a warning about the files that it lacks.
record ParquetTree(SourceTree zarr, AbsentFiles absent) implements SourceTree {
    /// Keys that tell which arrays are opened.
    record WatchedKeys(References keys, AbsentFiles absent) implements References {
        @Override
        public @Nullable Reference find(String key) {
            Reference found = keys.find(key);
            if (found != null) {
                absent.noteRead(key);
            }
            return found;
        }

        @Override
        public Stream<Map.Entry<String, Reference>> list(String prefix) {
            return keys.list(prefix);
        }

        @Override
        public Stream<Map.Entry<String, Reference>> listTop(String prefix) {
            return keys.listTop(prefix);
        }
    }

    static SourceTree open(Store references, AbsentFiles absent, ZarrOptions options) {
        return new ParquetTree(SourceTree.of(references, "kerchunk Parquet", null, options), absent);
    }

    @Override
    public SourceNode root() {
        return zarr.root();
    }

    @Override
    public String formatName() {
        return zarr.formatName();
    }

    @Override
    public List<String> warnings() {
        return absent.warnings(Objects.requireNonNull(root().zarr()));
    }

    @Override
    public void close() {
        zarr.close();
    }
}
