package io.zarrjet.join.lists;

import io.zarrjet.copy.source.CanonicalNames;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.UrlSecrets;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.FileLocation;
import io.zarrjet.store.key.NamePattern;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/// Patterns, and lists in files: see [Concatenation#expand].
public final class SourceLists {
    private static final int MAX_LIST_BYTES = 64 << 20;
    private static final String ANY_FOLDERS = "**";

    private SourceLists() {}

    public static List<String> expand(String location, StoreOptions options) {
        boolean list = location.startsWith("@");
        if ((!list && wildcardIn(location) < 0) || location.matches("(?is)https?://.*") || exists(location)) {
            return List.of(location);
        }
        if (list) {
            return read(location.substring(1));
        }
        return match(FileLocation.isPath(location) ? location.replace(File.separatorChar, '/') : location, options);
    }

    private static boolean exists(String location) {
        Path path = CanonicalNames.local(location);
        return path != null && Files.exists(path);
    }

    private static int wildcardIn(String text) {
        for (int at = 0; at < text.length(); at++) {
            if ("*?[{".indexOf(text.charAt(at)) >= 0) {
                return at;
            }
        }
        return -1;
    }

    private static List<String> read(String file) {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            bytes = in.readNBytes(MAX_LIST_BYTES + 1);
        } catch (NoSuchFileException e) {
            throw new StoreException("there is no such list of files", e).at(file);
        } catch (IOException e) {
            throw new StoreException("cannot read this list of files: " + e.getMessage(), e).at(file);
        }
        // PowerShell's redirection writes UTF-16, with a byte order mark.
        boolean wide = bytes.length > 1 && (bytes[0] & 0xfe) == 0xfe;
        String text = new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
        if (bytes.length > MAX_LIST_BYTES || text.contains("\0") || text.contains("\uFFFD")) {
            throw new ZarrException("a list of files must be text in UTF-8, of up to 64 MiB").at(file);
        }
        List<String> locations = text.replace("\uFEFF", "")
                .lines()
                .map(String::trim)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .map(SourceLists::location)
                .toList();
        if (locations.isEmpty()) {
            throw new ZarrException("this list names no file").at(file);
        }
        return locations;
    }

    /// Windows puts a copied path in quotes, and separates its names by backslashes.
    private static String location(String line) {
        boolean quoted = line.length() > 2 && line.startsWith("\"") && line.endsWith("\"");
        String bare = quoted ? line.substring(1, line.length() - 1) : line;
        return bare.contains("\\") && FileLocation.isPath(bare) && !exists(bare) ? bare.replace('\\', '/') : bare;
    }

    private static List<String> match(String pattern, StoreOptions options) {
        String folder = pattern.substring(0, pattern.lastIndexOf('/', wildcardIn(pattern)) + 1);
        List<String> names = Stream.of(pattern.substring(folder.length()).split("/"))
                .filter(name -> !name.isEmpty())
                .toList();
        Set<String> found = new TreeSet<>();
        try (Store store = Store.open(folder.isEmpty() ? "." : folder, options)) {
            collect(store, "", names, found);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(UrlSecrets.hide(pattern) + " is no pattern: " + e.getDescription(), e);
        }
        if (found.isEmpty()) {
            throw new NodeNotFoundException("nothing matches this pattern").at(UrlSecrets.hide(pattern));
        }
        return found.stream().map(folder::concat).toList();
    }

    private static void collect(Store store, String prefix, List<String> names, Set<String> found) {
        String wanted = names.getFirst();
        List<String> rest = names.subList(1, names.size());
        boolean deep = wanted.equals(ANY_FOLDERS) && !rest.isEmpty();
        if (deep) {
            collect(store, prefix, rest, found);
        }
        NamePattern matcher = new NamePattern(wanted, store.traits());
        List<Store.Entry> entries;
        try (Stream<Store.Entry> listing = store.list(prefix, false)) {
            entries = listing.toList();
        }
        for (Store.Entry entry : entries) {
            String key = entry.key();
            String name = key.substring(prefix.length(), key.length() - (entry.isPrefix() ? 1 : 0));
            if ((name.startsWith(".") && !wanted.startsWith(".")) || !matcher.matches(name)) {
                continue;
            }
            if (rest.isEmpty()) {
                found.add(prefix.concat(name));
            } else if (entry.isPrefix() && !(deep && store.isLink(key))) {
                collect(store, key, deep ? names : rest, found);
            }
        }
    }
}
