package io.zarrjet.copy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrNode;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.key.FileLocation;
import io.zarrjet.store.key.Keys;
import java.util.Locale;

/// Opens a location in any format, for reading, as a tree of groups and lazy arrays.
///
/// ```java
/// try (OpenedSource t2m = Sources.open("https://example.org/era.nc/t2m")) {
///     String digest = Digest.of(t2m.array());
/// }
/// ```
///
/// A location is a path or URL, which may lead into a zip file, and on into a file to one of its members. It holds
/// a Zarr, a `.npy` file, kerchunk's references in JSON, or whatever a [SourceProvider] opens.
/// A Zarr is looked for first, with the requests of
/// [Zarr#open], and no provider is loaded unless there is none. Only a name that ends in `.npy` is tried as that
/// before.
public final class Sources {
    private Sources() {}

    /// As [#open(String, ZarrOptions)], with the default options.
    public static OpenedSource open(String location) {
        return open(location, ZarrOptions.readOnly());
    }

    /// Opens a location. It reads only metadata, and changes nothing.
    ///
    /// @throws NodeNotFoundException if nothing is there, naming the members that exist; or if no provider opens
    ///     what is there, naming its format where that is a known one
    /// @throws ZarrException if it is damaged, needs something unknown, or its store fails
    public static OpenedSource open(String location, ZarrOptions options) {
        return new OpenedSource(find(location, options), location);
    }

    private static OpenedSource find(String location, ZarrOptions options) {
        if (location.contains(Keys.ICECHUNK)) {
            return SourceSearch.openVersion(location, options);
        }
        if (location.toLowerCase(Locale.ROOT).contains(".npy") && NpyTree.isNamed(location)) {
            return openNamedNpy(location, options);
        }
        try {
            return openZarr(location, options);
        } catch (NodeNotFoundException | PermissionDeniedException e) {
            return new SourceSearch(location, options, e).open();
        } catch (StoreException e) {
            if (!FileLocation.isIllegalPath(location)) {
                throw e;
            }
            return new SourceSearch(location, options, e).open();
        }
    }

    private static OpenedSource openZarr(String location, ZarrOptions options) {
        ZarrNode node = Zarr.open(location, options);
        try {
            return new OpenedSource(node);
        } catch (RuntimeException e) {
            node.close();
            throw e;
        }
    }

    /// This takes one request. But a Zarr may have such a name too, and so may a member of a file.
    private static OpenedSource openNamedNpy(String location, ZarrOptions options) {
        try {
            return new OpenedSource(NpyTree.open(location, options.store()), location);
        } catch (ZarrException notNpy) {
            if (SourceSearch.isOutage(notNpy)) {
                throw notNpy;
            }
            try {
                return openZarr(location, options);
            } catch (NodeNotFoundException | PermissionDeniedException _) {
                return new SourceSearch(location, options, notNpy).open();
            }
        }
    }
}
