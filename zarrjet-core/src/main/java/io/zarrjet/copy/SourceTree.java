package io.zarrjet.copy;

import io.zarrjet.ZarrOptions;
import io.zarrjet.store.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An open file or series in a format other than Zarr.
public interface SourceTree extends AutoCloseable {
    /// The tree of a format that presents itself as the store of a Zarr. The tree closes the store, and so does a
    /// failure. Consolidated metadata is passed over.
    ///
    /// @param pinnedLocation see [#pinnedLocation]
    static SourceTree of(Store store, String format, @Nullable String pinnedLocation, ZarrOptions options) {
        return StoreTree.open(store, format, pinnedLocation, options);
    }

    /// The group or array at the top. Its arrays can be read until this is closed.
    SourceNode root();

    /// The name of the format, for people, such as `HDF5`.
    default String formatName() {
        return "other format";
    }

    /// A token that changes whenever the data does, so that a copy is not resumed from other data. With null, the
    /// default, the sizes and times of the files at the location stand in for it.
    default @Nullable String version() {
        return null;
    }

    /// In a format that keeps its history, the location at which any process finds the very state that this tree
    /// shows. Paths can be added to it after a `/`. The default is null.
    default @Nullable String pinnedLocation() {
        return null;
    }

    /// Where the arrays that have been opened so far may not be what their file meant, as sentences for people that
    /// name the file: planes that were never recorded, say. Every command shows them. By default there are none.
    default List<String> warnings() {
        return List.of();
    }

    /// What the files hold that no node shows, such as thumbnails, as sentences for people. A copy asks once it has
    /// opened its nodes, and adds them to its warnings. By default there are none.
    default List<String> omissions() {
        return List.of();
    }

    @Override
    void close();
}
