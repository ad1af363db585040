package io.zarrjet.store.key;

import io.zarrjet.store.Store;
import java.util.List;
import java.util.stream.Stream;

/// The rules for keys: those that keep each inside its store's root, and the names that have a meaning.
public final class Keys {
    /// The name of the value that marks a node as being deleted, which [Store#deleteAll] removes last. The `1` is
    /// the protocol's version.
    public static final String DELETING = "~zarrjet-deleting1";

    /// What the names of this library's hidden files start with.
    public static final String HIDDEN = ".zarrjet-";

    /// What the names of an unfinished copy's own files start with.
    public static final String COPYING = HIDDEN + "copy";

    /// The value at the root of an unfinished copy.
    public static final String COPY_STATE = COPYING + ".json";

    /// The folder in a node where each running writer that must be known to others keeps a value. The `1` is the
    /// protocol's version.
    public static final String WRITERS = HIDDEN + "writers1/";

    /// The folder in an array that holds its chunk index. It is not a hidden name, which many servers would refuse.
    public static final String CHUNK_INDEX = "~zarrjet-index/";

    /// In a value's version, starts the part that release 0.1 did not give, and so left out of its fingerprints.
    public static final String VERSION_DETAIL = " detail ";

    /// What the name starts with of the value that a copy stores for a moment, to see whether it shows in the
    /// source. It is not a hidden name, which many servers would refuse.
    public static final String OVERLAP_MARKER = "zarrjet-marker-";

    /// The documents whose folder is an array or a group.
    public static final List<String> NODE_DOCUMENTS = List.of("zarr.json", ".zarray", ".zgroup", ".zmetadata");

    /// The most bytes in a value that [#isDocument].
    public static final int DOCUMENT_BYTES = 128 << 20;

    /// In a location, parts an Icechunk repository from a version of it, as in `repo|icechunk://tag.first/t`.
    public static final String ICECHUNK = "|icechunk:";

    private Keys() {}

    /// What follows a key's last `/`, or all of it.
    public static String lastName(String key) {
        return key.substring(key.lastIndexOf('/') + 1);
    }

    /// Whether a key names a metadata document.
    public static boolean isDocument(String key) {
        String name = lastName(key);
        return NODE_DOCUMENTS.contains(name) || name.equals(".zattrs");
    }

    /// Whether a name is a document's, or is kept for this library's own files now and in later releases.
    public static boolean isReserved(String name) {
        return isDocument(name) || name.startsWith(HIDDEN) || name.startsWith("~zarrjet-");
    }

    /// Whether a key names a value in a node's [#WRITERS] folder, or that folder.
    public static boolean isOfWriters(String key) {
        int folder = key.indexOf(WRITERS);
        return folder == 0 || (folder > 0 && key.charAt(folder - 1) == '/');
    }

    /// Whether a key names a temporary file, a lock or a marker, which a running or a killed writer made.
    public static boolean isTemporary(String key) {
        int name = key.lastIndexOf('/') + 1;
        return (key.startsWith(HIDDEN, name) && !key.startsWith(COPYING, name)) || isOfWriters(key);
    }

    /// Whether a name is like that of a chunk, or of a folder of chunks.
    public static boolean isChunkName(String name) {
        return name.chars().skip(name.startsWith("c") ? 1 : 0).allMatch(c -> c == '.' || (c >= '0' && c <= '9'));
    }

    /// Whether a key names a file that a desktop leaves in the folders that it shows or copies.
    public static boolean isLitter(String key) {
        String name = lastName(key);
        return name.equals(".DS_Store")
                || name.equals("Thumbs.db")
                || name.equals("desktop.ini")
                || name.startsWith("._");
    }

    /// The prefix of what lies beneath a path, which is empty for the root.
    public static String prefixOf(String path) {
        return path.isEmpty() ? "" : path.concat("/");
    }

    /// Returns the key.
    ///
    /// @throws IllegalArgumentException unless it [#isValid]
    public static String check(String key) {
        if (!isValid(key)) {
            throw new IllegalArgumentException(
                    "\"" + key + "\" is not a key: no name in it may be empty, \".\" or \"..\"");
        }
        return key;
    }

    /// Returns the prefix.
    ///
    /// @throws IllegalArgumentException unless it is empty, or a key followed by `/`
    public static String checkPrefix(String prefix) {
        if (!prefix.isEmpty() && !(prefix.endsWith("/") && isValid(prefix.substring(0, prefix.length() - 1)))) {
            throw new IllegalArgumentException(
                    "\"" + prefix + "\" is not a prefix: it must be empty, or a key and a /");
        }
        return prefix;
    }

    /// Whether this is a list of names joined by `/`, none of them empty, `.` or `..`, and without NUL.
    public static boolean isValid(String key) {
        for (int start = 0; start <= key.length(); ) {
            int slash = key.indexOf('/', start);
            int end = slash < 0 ? key.length() : slash;
            if (end - start <= 2 && key.regionMatches(start, "..", 0, end - start)) {
                return false;
            }
            start = end + 1;
        }
        return key.indexOf(0) < 0;
    }

    /// Turns a listing of all that lies beneath a prefix into one of the values and prefixes directly under it.
    public static Stream<Store.Entry> directlyUnder(String prefix, Stream<Store.Entry> beneath) {
        return beneath.map(entry -> {
                    int slash = entry.key().indexOf('/', prefix.length());
                    return slash < 0 ? entry : new Store.Entry(entry.key().substring(0, slash + 1), 0, null);
                })
                .distinct();
    }
}
