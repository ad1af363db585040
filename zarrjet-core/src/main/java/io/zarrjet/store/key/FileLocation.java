package io.zarrjet.store.key;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// The path or URL of one file, as a store and a key.
///
/// @param folder the store's location, which keeps a URL's query
/// @param name the key, unescaped
public record FileLocation(String folder, String name) {
    /// Returns null if the location does not end in a name.
    public static @Nullable FileLocation of(String location) {
        boolean http =
                location.regionMatches(true, 0, "http://", 0, 7) || location.regionMatches(true, 0, "https://", 0, 8);
        int end = location.length();
        for (int i = end - 1; http && i >= 0; i--) {
            end = location.charAt(i) == '?' || location.charAt(i) == '#' ? i : end;
        }
        char separator = isPath(location) ? File.separatorChar : '/';
        int start = 1 + Math.max(location.lastIndexOf('/', end - 1), location.lastIndexOf(separator, end - 1));
        String name = location.substring(start, end);
        if (name.isEmpty() || name.equals(".") || name.equals("..") || location.startsWith("://", start - 3)) {
            return null;
        }
        boolean escaped = http || FileUrls.isOne(location);
        return new FileLocation(
                location.substring(0, start).concat(location.substring(end)), escaped ? Percent.decode(name) : name);
    }

    /// Whether a location is a path or a file's URL, so that this system's rules for names hold in it.
    public static boolean isPath(String location) {
        return !location.contains("://") || FileUrls.isOne(location);
    }

    /// Whether a location is a path that no file on this system can have. It may still mean something: Windows
    /// allows neither the pattern `scan/*.tif` nor the member `run.h5/12:00`.
    public static boolean isIllegalPath(String location) {
        if (!isPath(location)) {
            return false;
        }
        try {
            var _ = Path.of(FileUrls.isOne(location) ? FileUrls.toPath(location) : location);
            return false;
        } catch (InvalidPathException _) {
            return true;
        }
    }
}
