package io.zarrjet;

import io.zarrjet.engine.Preloader;
import io.zarrjet.format.draft.ArrayDraft;
import io.zarrjet.format.json.Json;
import io.zarrjet.format.metadata.GroupMetadata;
import io.zarrjet.format.node.NodeOpener;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.store.Store;
import java.nio.file.Path;

/// Where everything starts: opens and creates arrays and groups.
///
/// ```java
/// ZarrArray volume = Zarr.newArray(DataType.UINT16, 512, 512, 512).chunks(64, 64, 64).create("scan.zarr");
/// ZarrGroup survey = Zarr.openGroup("https://example.org/survey.zarr");
/// ```
///
/// A location is a folder, a zip file or a URL, or that of a node's `zarr.json`, `.zarray` or `.zgroup`. Opening
/// changes nothing, detects the format, and is read-only unless the options say otherwise. It throws
/// [io.zarrjet.io.NodeNotFoundException] if there is no node of the wanted kind,
/// [io.zarrjet.io.InvalidMetadataException] if its metadata is damaged, and
/// [io.zarrjet.io.UnsupportedFeatureException] if that needs something unknown or passes a limit.
///
/// Creating a group throws [io.zarrjet.io.NodeExistsException] if an array or group is already there.
public final class Zarr {
    static {
        Preloader.startOnce();
    }

    private Zarr() {}

    /// Opens the array or group at a path or URL, for reading.
    public static ZarrNode open(String location) {
        return open(location, ZarrOptions.readOnly());
    }

    /// Opens the array or group at a path or URL.
    public static ZarrNode open(String location, ZarrOptions options) {
        return NodeLocation.of(location, options).open(NodeOpener.Kind.ANY, options);
    }

    /// Opens the array or group at a path, for reading.
    public static ZarrNode open(Path path) {
        return open(path, ZarrOptions.readOnly());
    }

    /// Opens the array or group at a path.
    public static ZarrNode open(Path path, ZarrOptions options) {
        return NodeLocation.of(path, options).open(NodeOpener.Kind.ANY, options);
    }

    /// Opens the array or group at a store's root, for reading.
    public static ZarrNode open(Store store) {
        return open(store, ZarrOptions.readOnly());
    }

    /// Opens the array or group at a store's root.
    public static ZarrNode open(Store store, ZarrOptions options) {
        return NodeLocation.of(store).open(NodeOpener.Kind.ANY, options);
    }

    /// Opens the array at a path or URL, for reading.
    public static ZarrArray openArray(String location) {
        return openArray(location, ZarrOptions.readOnly());
    }

    /// Opens the array at a path or URL.
    public static ZarrArray openArray(String location, ZarrOptions options) {
        return (ZarrArray) NodeLocation.of(location, options).open(NodeOpener.Kind.ARRAY, options);
    }

    /// Opens the array at a path, for reading.
    public static ZarrArray openArray(Path path) {
        return openArray(path, ZarrOptions.readOnly());
    }

    /// Opens the array at a path.
    public static ZarrArray openArray(Path path, ZarrOptions options) {
        return (ZarrArray) NodeLocation.of(path, options).open(NodeOpener.Kind.ARRAY, options);
    }

    /// Opens the array at a store's root, for reading.
    public static ZarrArray openArray(Store store) {
        return openArray(store, ZarrOptions.readOnly());
    }

    /// Opens the array at a store's root.
    public static ZarrArray openArray(Store store, ZarrOptions options) {
        return (ZarrArray) NodeLocation.of(store).open(NodeOpener.Kind.ARRAY, options);
    }

    /// Opens the group at a path or URL, for reading.
    public static ZarrGroup openGroup(String location) {
        return openGroup(location, ZarrOptions.readOnly());
    }

    /// Opens the group at a path or URL.
    public static ZarrGroup openGroup(String location, ZarrOptions options) {
        return (ZarrGroup) NodeLocation.of(location, options).open(NodeOpener.Kind.GROUP, options);
    }

    /// Opens the group at a path, for reading.
    public static ZarrGroup openGroup(Path path) {
        return openGroup(path, ZarrOptions.readOnly());
    }

    /// Opens the group at a path.
    public static ZarrGroup openGroup(Path path, ZarrOptions options) {
        return (ZarrGroup) NodeLocation.of(path, options).open(NodeOpener.Kind.GROUP, options);
    }

    /// Opens the group at a store's root, for reading.
    public static ZarrGroup openGroup(Store store) {
        return openGroup(store, ZarrOptions.readOnly());
    }

    /// Opens the group at a store's root.
    public static ZarrGroup openGroup(Store store, ZarrOptions options) {
        return (ZarrGroup) NodeLocation.of(store).open(NodeOpener.Kind.GROUP, options);
    }

    /// Starts to describe a new array. With no extents it has rank 0, and holds one element.
    public static ArrayBuilder newArray(DataType type, long... shape) {
        return new ArrayBuilder(new ArrayDraft(type, shape.clone()));
    }

    /// Starts to describe a new array of a source's type, shape and [ArraySource#fillValue], and reads no data.
    /// From a [ZarrArray] it also takes the format, chunks, shards, codecs, key encoding, dimension names and
    /// attributes. A codec that is only read, such as that of N5's blocks, gives way to the default compressor.
    public static ArrayBuilder newArrayLike(ArraySource source) {
        if (source instanceof ZarrArray array) {
            return new ArrayBuilder(ArrayDraft.like(array.node().array()));
        }
        ArrayBuilder builder = newArray(source.dataType(), source.shape());
        NdArray fill = SourceChecks.fillOf(source);
        return fill == null ? builder : builder.fillValue(fill);
    }

    /// Creates a Zarr v3 group at a path or URL.
    public static ZarrGroup createGroup(String location) {
        return createGroup(location, ZarrOptions.readWrite());
    }

    /// Creates a group at a path or URL, in the options' format.
    public static ZarrGroup createGroup(String location, ZarrOptions options) {
        return (ZarrGroup) NodeLocation.of(location, options).create(emptyGroup(options), false, options);
    }

    /// Creates a Zarr v3 group at a path.
    public static ZarrGroup createGroup(Path path) {
        return createGroup(path, ZarrOptions.readWrite());
    }

    /// Creates a group at a path, in the options' format.
    public static ZarrGroup createGroup(Path path, ZarrOptions options) {
        return (ZarrGroup) NodeLocation.of(path, options).create(emptyGroup(options), false, options);
    }

    /// Creates a Zarr v3 group at a store's root.
    public static ZarrGroup createGroup(Store store) {
        return createGroup(store, ZarrOptions.readWrite());
    }

    /// Creates a group at a store's root, in the options' format.
    public static ZarrGroup createGroup(Store store, ZarrOptions options) {
        return (ZarrGroup) NodeLocation.of(store).create(emptyGroup(options), false, options);
    }

    /// Creates a group at a path or URL, after deleting any array or group there with all that it holds. A folder
    /// with other content is refused.
    public static ZarrGroup overwriteGroup(String location, ZarrOptions options) {
        return (ZarrGroup) NodeLocation.of(location, options).create(emptyGroup(options), true, options);
    }

    /// Creates a group at a path, after deleting any array or group there with all that it holds. A folder with
    /// other content is refused.
    public static ZarrGroup overwriteGroup(Path path, ZarrOptions options) {
        return (ZarrGroup) NodeLocation.of(path, options).create(emptyGroup(options), true, options);
    }

    /// Creates a group at a store's root, after deleting any array or group there with all that it holds. A folder
    /// with other content is refused.
    public static ZarrGroup overwriteGroup(Store store, ZarrOptions options) {
        return (ZarrGroup) NodeLocation.of(store).create(emptyGroup(options), true, options);
    }

    private static GroupMetadata emptyGroup(ZarrOptions options) {
        return GroupMetadata.of(options.zarrFormat() == 2 ? 2 : 3, Json.of());
    }
}
