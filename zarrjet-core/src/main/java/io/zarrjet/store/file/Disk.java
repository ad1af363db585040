package io.zarrjet.store.file;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Looks up what is at a path.
final class Disk {
    private Disk() {}

    /// The attributes of what is at a path, or null if nothing is.
    static @Nullable BasicFileAttributes stat(Path path) throws IOException {
        try {
            return attributes(path);
        } catch (NoSuchFileException e) {
            // A link to nowhere stands for data that is missing, as in a checkout that was not fetched.
            for (Path missing = path; missing != null; missing = missingParent(missing)) {
                if (Files.isSymbolicLink(missing) && !Files.exists(missing)) {
                    String link = missing.equals(path) ? "it is a link to a file" : missing + " is a link to a folder";
                    throw new FileSystemException(path.toString(), null, link + " that does not exist");
                }
            }
            return null;
        } catch (FileSystemException e) {
            if (isBeneathFile(path)) {
                return null;
            }
            throw e;
        }
    }

    static BasicFileAttributes attributes(Path path, LinkOption... options) throws IOException {
        for (int tries = 0; ; tries++) {
            try {
                return Files.readAttributes(path, BasicFileAttributes.class, options);
            } catch (IOException e) {
                Retries.pauseOrThrow(e, tries);
            }
        }
    }

    /// Whether a path is a symbolic link, or a junction of Windows.
    static boolean isLink(Path path) throws IOException {
        try {
            BasicFileAttributes found = attributes(path, LinkOption.NOFOLLOW_LINKS);
            return found.isSymbolicLink()
                    || (found.isDirectory()
                            && found.isOther()
                            && !path.toRealPath().equals(real(folderOf(path)).resolve(path.getFileName())));
        } catch (FileSystemException e) {
            if (e instanceof NoSuchFileException || isBeneathFile(path)) {
                return false;
            }
            throw e;
        }
    }

    private static @Nullable Path missingParent(Path path) {
        Path parent = path.getParent();
        return parent == null || Files.exists(parent) ? null : parent;
    }

    private static boolean isBeneathFile(Path path) {
        for (Path above = path.getParent(); above != null; above = above.getParent()) {
            if (Files.isRegularFile(above)) {
                return true;
            }
        }
        return false;
    }

    /// The version of the file at a path, or null if there is no file.
    static @Nullable String version(Path path) throws IOException {
        BasicFileAttributes attributes = statFile(path);
        return attributes == null ? null : version(attributes);
    }

    /// As [#stat], but a folder counts as nothing.
    static @Nullable BasicFileAttributes statFile(Path path) throws IOException {
        BasicFileAttributes attributes = stat(path);
        return attributes == null || attributes.isDirectory() ? null : attributes;
    }

    /// A replacement has another inode, and an append another size. Uploads stamp the time to the clock's full
    /// precision, which tells versions apart where an inode is used again; see also [ModificationTimes].
    static String version(BasicFileAttributes attributes) {
        return attributes.fileKey() + " " + attributes.size() + " "
                + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    }

    /// The absolute name of a path, with links followed as far as it exists, and with `/` between its names.
    static String canonicalName(Path path) {
        return real(path.toAbsolutePath())
                .toString()
                .replace(path.getFileSystem().getSeparator(), "/");
    }

    static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            Path parent = path.getParent();
            return parent == null
                    ? path
                    : real(parent).resolve(path.getFileName()).normalize();
        }
    }

    /// Whether a path is one of the operating system's, and not of a file system that a library provides.
    static boolean isOfSystem(Path path) {
        return path.getFileSystem().equals(FileSystems.getDefault());
    }

    static boolean hasUnixAttributes(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("unix");
    }

    static Path folderOf(Path file) {
        return Objects.requireNonNull(file.toAbsolutePath().getParent());
    }
}
