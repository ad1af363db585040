package io.zarrjet.store.key;

import io.zarrjet.io.UnsupportedFeatureException;
import java.io.File;

/// `file:` URLs, as people type them: what is not escaped stands for itself.
public final class FileUrls {
    private FileUrls() {}

    public static boolean isOne(String location) {
        return location.regionMatches(true, 0, "file:/", 0, 6);
    }

    /// @throws UnsupportedFeatureException if the URL names another host
    public static String toPath(String url) {
        String path = url.substring("file:".length());
        if (path.regionMatches(true, 0, "//localhost/", 0, 12)) {
            path = path.substring(11);
        } else if (path.startsWith("///")) {
            path = path.substring(2);
        } else if (path.startsWith("//")) {
            throw new UnsupportedFeatureException("a file URL cannot name a host: write file:///path").at(url);
        }
        boolean drive = File.separatorChar == '\\' && path.indexOf(':') == 2;
        return Percent.decode(drive ? path.substring(1) : path);
    }
}
