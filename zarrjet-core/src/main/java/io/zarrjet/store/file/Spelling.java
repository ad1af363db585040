package io.zarrjet.store.file;

import io.zarrjet.io.StoreException;
import io.zarrjet.io.memory.Platform;
import io.zarrjet.store.key.Keys;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// Keeps a change to one key from reaching another that the file system cannot tell from it.
///
/// Keys are case-sensitive. Most disks of macOS and Windows, and exFAT and SMB anywhere, take `T` and `t` for one name,
/// and macOS also the two ways in which Unicode writes `é`. So a key is changed only if each of its names that exists
/// is stored just so. That goes for the root too while it lies in a group, since it is then a node with neighbours.
///
/// 1. Look up another spelling of the name. Where that is absent, as it is on most of Linux, all is well.
/// 2. Else ask how the name is stored, and refuse if that differs.
///
/// A folder has one spelling from its making on. So of two writers who make it at once, and look afterwards, one is
/// refused.
final class Spelling {
    private static final int MAX_KNOWN = 1024;

    private final Path root;

    /// The folders of chunks that were found in order, so that writing a chunk takes no look-up.
    private final Set<String> known = ConcurrentHashMap.newKeySet();

    private volatile boolean rootIsKnown;

    Spelling(Path root) {
        this.root = root;
    }

    /// Checks the folders on the way to a key, or all of a prefix. Returns false if one of them does not exist yet.
    boolean checkFolders(String key) {
        int end = endOfLetters(key);
        String folders = key.substring(0, end);
        boolean isChunk = isChunk(key, key.lastIndexOf('/') + 1);
        if (isChunk && known.contains(folders)) {
            return true;
        }
        checkKept(key);
        if (!checkRoot()) {
            return false;
        }
        for (int slash = folders.indexOf('/'); slash >= 0; slash = folders.indexOf('/', slash + 1)) {
            if (!checkFolder(root.resolve(folders.substring(0, slash)))) {
                return false;
            }
        }
        // A prefix is checked in order to delete it, and its name may then be taken in another spelling.
        if (known.size() >= MAX_KNOWN || key.isEmpty() || key.endsWith("/")) {
            known.clear();
        }
        if (isChunk) {
            known.add(folders);
        }
        return true;
    }

    /// Some file systems respell accents as soon as a path is made of them.
    private void checkKept(String key) {
        Path path = root.getFileSystem().getPath(key);
        int start = 0;
        for (Path part : path) {
            String name = part.toString();
            if (!key.startsWith(name, start)) {
                throw refusal(root.resolve(path), key.substring(start).split("/", 2)[0], name);
            }
            start += name.length() + 1;
        }
    }

    /// Where the folders of a key end, without those at the end that are numbers, and so have one spelling.
    private static int endOfLetters(String key) {
        int end = key.lastIndexOf('/') + 1;
        for (int at = end - 2; at >= -1 && end > 0; at--) {
            char c = at < 0 ? '/' : key.charAt(at);
            if (c == '/') {
                end = at + 1;
            } else if (!isDigit(c)) {
                break;
            }
        }
        return end;
    }

    /// Whether the name from `start` on is like `7`, `7.0` or `c.7.0`.
    private static boolean isChunk(String key, int start) {
        int first = key.startsWith("c.", start) ? start + 2 : start;
        for (int at = first; at < key.length(); at++) {
            if (!isDigit(key.charAt(at)) && key.charAt(at) != '.') {
                return false;
            }
        }
        return first < key.length();
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private boolean checkRoot() {
        if (!rootIsKnown) {
            boolean exists = true;
            for (Path node = root.toAbsolutePath().normalize(); isInGroup(node); node = Disk.folderOf(node)) {
                exists &= checkFolder(node);
            }
            rootIsKnown = exists;
        }
        return rootIsKnown;
    }

    private static boolean isInGroup(Path node) {
        return node.getParent() != null
                && (Files.exists(node.resolveSibling("zarr.json")) || Files.exists(node.resolveSibling(".zgroup")));
    }

    private static boolean checkFolder(Path folder) {
        boolean exists = Files.exists(folder);
        if (exists) {
            checkName(folder);
        }
        return exists;
    }

    /// Checks the last name of a path that exists. Those that only Zarr gives have no other spellings.
    static void checkName(Path path) {
        String name = String.valueOf(path.getFileName());
        if (isChunk(name, 0) || Keys.isReserved(name) || !hasOtherSpelling(path, name)) {
            return;
        }
        String stored = storedName(path, name);
        if (!stored.equals(name)) {
            throw refusal(path, name, stored);
        }
    }

    private static RuntimeException refusal(Path path, String name, String stored) {
        String cause = composed(stored).equals(composed(name))
                ? "which Unicode writes in another way"
                : "since it ignores letter case";
        return new StoreException("this file system cannot tell \"" + name + "\" from \"" + stored + "\", " + cause
                        + "; use another name, or write to a zip file")
                .at(path.toString());
    }

    private static boolean hasOtherSpelling(Path path, String name) {
        int cased = -1;
        boolean ascii = true;
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            ascii &= c < 0x80;
            // Some file systems know only the cases of ASCII.
            cased = otherCase(c) != c && (cased < 0 || c < 0x80) ? i : cased;
        }
        return (cased >= 0 && exists(path, name, name.replace(name.charAt(cased), otherCase(name.charAt(cased)))))
                || (!ascii
                        && (exists(path, name, composed(name))
                                || exists(path, name, Normalizer.normalize(name, Normalizer.Form.NFD))));
    }

    private static char otherCase(char c) {
        return Character.isUpperCase(c) ? Character.toLowerCase(c) : Character.toUpperCase(c);
    }

    private static String composed(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC);
    }

    private static boolean exists(Path path, String name, String other) {
        try {
            return !other.equals(name) && Files.exists(path.resolveSibling(other));
        } catch (InvalidPathException notInThisLocale) {
            return false;
        }
    }

    /// A real path has the stored names, but on Linux, where it keeps the given ones.
    private static String storedName(Path path, String name) {
        try {
            boolean lists = (Platform.isLinux() && Disk.isOfSystem(path)) || Disk.isLink(path);
            return lists
                    ? listedName(path, name)
                    : String.valueOf(path.toRealPath().getFileName());
        } catch (NoSuchFileException gone) {
            return name;
        } catch (IOException e) {
            throw Failures.of("write", path, e);
        }
    }

    private static String listedName(Path path, String name) throws IOException {
        String wanted = composed(name);
        String alike = name;
        try (DirectoryStream<Path> neighbours = Files.newDirectoryStream(Disk.folderOf(path))) {
            for (Path neighbour : neighbours) {
                String listed = String.valueOf(neighbour.getFileName());
                if (listed.equals(name)) {
                    return name;
                }
                alike = composed(listed).equalsIgnoreCase(wanted) ? listed : alike;
            }
        } catch (DirectoryIteratorException e) {
            throw new IOException(e.getMessage(), e);
        }
        return alike;
    }
}
