package io.zarrjet.copy;

import io.zarrjet.copy.source.CanonicalNames;
import io.zarrjet.format.change.ReadOnlyFolders;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.StoreException;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.FileLocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// One way to read a location: as a file or folder, and the names that lead on inside it.
///
/// @param location that of the file or folder, with a URL's query
/// @param file the same as a store and a key, or null if it has no name of its own
record SourcePath(String location, @Nullable FileLocation file, List<String> member) {
    private static final int MAX_LEVELS = 32;

    /// The location itself, and then each level above it: up to a host, a zip file or a local folder that exists.
    static List<SourcePath> levels(String location) {
        List<SourcePath> levels = new ArrayList<>();
        List<String> member = new ArrayList<>();
        String next = location;
        while (true) {
            FileLocation file = FileLocation.of(withoutSlash(next));
            SourcePath level = new SourcePath(file == null ? next : withoutSlash(next), file, List.copyOf(member));
            levels.add(level);
            if (file == null || file.folder().isEmpty() || level.isFolder() || levels.size() == MAX_LEVELS) {
                level.addFormatAround(levels);
                return levels;
            }
            member.addFirst(file.name());
            next = file.folder();
        }
    }

    /// Parquet references have a folder for each array, and a repository's own folders may be named like its nodes.
    private void addFormatAround(List<SourcePath> levels) {
        Path path = CanonicalNames.local(location);
        Path around = path == null ? null : ReadOnlyFolders.around(path);
        if (path != null
                && around != null
                && !around.equals(path.toAbsolutePath().normalize())) {
            List<String> names = new ArrayList<>();
            around.relativize(path.toAbsolutePath().normalize()).forEach(name -> names.add(name.toString()));
            names.addAll(member);
            levels.add(new SourcePath(around.toString(), FileLocation.of(around.toString()), names));
        }
    }

    private static String withoutSlash(String location) {
        boolean http =
                location.regionMatches(true, 0, "http:", 0, 5) || location.regionMatches(true, 0, "https:", 0, 6);
        return location.replaceFirst(http ? "^([^?#]*[^/?#])/+(?=[?#]|$)" : "([^/:])/+$", "$1");
    }

    boolean isRemote() {
        return CanonicalNames.local(location) == null && !isIllegal();
    }

    boolean isIllegal() {
        return FileLocation.isIllegalPath(location);
    }

    /// Whether this is a local folder, or a zip file, which opens as one.
    boolean isFolder() {
        Path path = CanonicalNames.local(location);
        return name().endsWith(".zip") || name().endsWith(".ozx") || (path != null && Files.isDirectory(path));
    }

    private String name() {
        return file == null ? "" : file.name().toLowerCase(Locale.ROOT);
    }

    boolean hasExtension() {
        return name().matches(".+\\.[a-z][a-z0-9]*");
    }

    /// A server does not tell, so the name must.
    boolean mayBeRemoteFolder() {
        return isRemote() && (!hasExtension() || name().matches(".*\\.(zarr|n5|bp[45]?|icechunk|parq|parquet)"));
    }

    boolean mayBeRemoteRepository() {
        return isRemote() && (!hasExtension() || name().endsWith(".icechunk") || name().endsWith(".zarr"));
    }

    /// The first bytes of the file here, or null if there is none.
    byte @Nullable [] head(StoreOptions options) {
        if (file == null || isFolder()) {
            return null;
        }
        try (Store folder = Store.open(file.folder(), options)) {
            return Signatures.head(folder, file.name());
        } catch (StoreException e) {
            // Servers answer in many ways when asked for a folder, or for what is absent.
            if (isIllegal() || mayBeRemoteFolder() || (isRemote() && e instanceof PermissionDeniedException)) {
                return null;
            }
            throw e;
        }
    }
}
