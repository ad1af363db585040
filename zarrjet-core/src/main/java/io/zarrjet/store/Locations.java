package io.zarrjet.store;

import io.zarrjet.io.StoreException;
import io.zarrjet.store.file.FileStore;
import io.zarrjet.store.key.FileUrls;
import io.zarrjet.store.key.Keys;
import io.zarrjet.store.zip.ZipStore;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/// Chooses the store for a path or URL. A plain folder loads no class but its own store's.
final class Locations {
    private Locations() {}

    static Store open(String location, StoreOptions options) {
        if (location.contains(Keys.ICECHUNK)) {
            return Urls.provider("icechunk").open(location, options);
        }
        int colon = location.indexOf("://");
        if (FileUrls.isOne(location)) {
            return local(FileUrls.toPath(location), options);
        }
        return isScheme(location, colon) ? Urls.open(location, colon, options) : local(location, options);
    }

    private static Store local(String path, StoreOptions options) {
        try {
            for (int end = endOfZipName(path, 0); end >= 0; end = endOfZipName(path, end)) {
                Path file = Path.of(path.substring(0, end));
                if (!Files.isDirectory(file)) {
                    return ZipStore.local(file, path.substring(end).replace(File.separatorChar, '/'), options);
                }
            }
            return new FileStore(Path.of(path), options);
        } catch (InvalidPathException e) {
            throw new StoreException("cannot be a file name here: " + e.getReason(), e).at(path);
        }
    }

    /// Where the first name after `from` ends that is a zip file's, or -1. OME-Zarr calls its zip files `.ozx`.
    static int endOfZipName(String path, int from) {
        for (int dot = path.indexOf('.', from); dot >= 0; dot = path.indexOf('.', dot + 1)) {
            int end = dot + 4;
            if ((path.regionMatches(true, dot, ".zip", 0, 4) || path.regionMatches(true, dot, ".ozx", 0, 4))
                    && (end == path.length() || path.charAt(end) == '/' || path.charAt(end) == File.separatorChar)) {
                return end;
            }
        }
        return -1;
    }

    /// A single letter is a drive.
    private static boolean isScheme(String location, int length) {
        for (int i = 0; i < length; i++) {
            char c = location.charAt(i);
            if (!Character.isLetter(c) && (i == 0 || (!Character.isDigit(c) && "+-.".indexOf(c) < 0))) {
                return false;
            }
        }
        return length > 1;
    }
}
