package io.zarrjet.copy.source;

import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.file.FileStore;
import io.zarrjet.store.http.HttpStore;
import io.zarrjet.store.key.FileLocation;
import io.zarrjet.store.key.FileUrls;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Compares the locations of a copy, so that it never writes or deletes what it reads.
public final class CanonicalNames {
    private CanonicalNames() {}

    /// The path that a location names, or null if it is the URL of something else.
    public static @Nullable Path local(String location) {
        try {
            if (FileUrls.isOne(location)) {
                return Path.of(FileUrls.toPath(location));
            }
            return location.indexOf(":/") > 1 && location.indexOf(":/") == location.indexOf('/') - 1
                    ? null
                    : Path.of(location);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /// Whether one [#name] is the other, or lies inside it.
    public static boolean overlap(String one, String other) {
        return one.startsWith(other) || other.startsWith(one);
    }

    /// The canonical name of a key or prefix, ending in `/`.
    public static String name(Store store, String key) {
        String identity = store.identity(key);
        return identity == null ? name(store.locate(key)) : withSlash(identity);
    }

    /// The same for a path or URL.
    public static String name(String location) {
        FileLocation pattern = FileLocation.isIllegalPath(location) ? FileLocation.of(location) : null;
        if (pattern != null) {
            return name(pattern.folder()) + pattern.name() + "/";
        }
        Path path = local(location);
        return withSlash(path != null ? new FileStore(path, StoreOptions.defaults()).identity("") : urlName(location));
    }

    private static String urlName(String url) {
        return url.matches("(?i)https?://.+") ? new HttpStore(url, StoreOptions.defaults()).identity("") : url;
    }

    private static String withSlash(String name) {
        return name.endsWith("/") ? name : name.concat("/");
    }
}
