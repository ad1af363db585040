package io.zarrjet.store.file;

import io.zarrjet.store.Store;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Objects;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/// A lazy walk over a folder. It follows links, refuses loops, and passes over files that vanish meanwhile.
final class FileListing extends Spliterators.AbstractSpliterator<Store.Entry> {
    private final ArrayDeque<Level> levels = new ArrayDeque<>();
    private final boolean recursive;

    private FileListing(boolean recursive) {
        super(Long.MAX_VALUE, NONNULL);
        this.recursive = recursive;
    }

    static Stream<Store.Entry> of(Path folder, String prefix, boolean recursive) {
        FileListing listing = new FileListing(recursive);
        listing.enter(folder, prefix);
        return StreamSupport.stream(listing, false).onClose(listing::close);
    }

    @SuppressWarnings("StreamResourceLeak") // Closed when its level ends, or with the listing.
    private void enter(Path folder, String prefix) {
        try {
            boolean link = !levels.isEmpty() && Files.isSymbolicLink(folder);
            for (Level above : levels) {
                if (link && Files.isSameFile(above.folder, folder)) {
                    throw new FileSystemException(folder.toString(), null, "the link " + folder + " makes a loop");
                }
            }
            DirectoryStream<Path> stream = Files.newDirectoryStream(folder);
            levels.push(new Level(folder, prefix, stream, stream.iterator()));
        } catch (IOException e) {
            if (!(e instanceof NotDirectoryException || Folders.hasVanished(folder, e))) {
                throw Failures.of("list", folder, e);
            }
        }
    }

    @Override
    public boolean tryAdvance(Consumer<? super Store.Entry> action) {
        for (Level level = levels.peek(); level != null; level = levels.peek()) {
            Store.Entry entry = next(level);
            if (entry != null) {
                action.accept(entry);
                return true;
            }
        }
        return false;
    }

    private static boolean hasNext(Level level) {
        try {
            return level.children.hasNext();
        } catch (DirectoryIteratorException e) {
            IOException cause = Objects.requireNonNull(e.getCause());
            if (Folders.hasVanished(level.folder, cause)) {
                return false;
            }
            throw Failures.of("list", level.folder, cause);
        }
    }

    /// Takes one step, which may find nothing to report.
    private Store.@Nullable Entry next(Level level) {
        if (!hasNext(level)) {
            leave();
            return null;
        }
        Path child = level.children.next();
        String key = level.prefix + child.getFileName();
        BasicFileAttributes attributes;
        try {
            attributes = Disk.attributes(child);
        } catch (NoSuchFileException e) {
            // A link to nowhere is listed, so that reading it fails instead of giving fill values.
            return Files.isSymbolicLink(child) ? new Store.Entry(key, 0, null) : null;
        } catch (IOException e) {
            throw Failures.of("list", child, e);
        }
        if (!attributes.isDirectory()) {
            return new Store.Entry(
                    key, attributes.size(), Disk.version(attributes), new FileChangeToken(child, attributes));
        }
        if (!recursive) {
            return new Store.Entry(key + "/", 0, null);
        }
        enter(child, key + "/");
        return null;
    }

    private void leave() {
        Level level = levels.pop();
        try {
            level.stream.close();
        } catch (IOException e) {
            throw Failures.of("list", level.folder, e);
        }
    }

    private void close() {
        while (!levels.isEmpty()) {
            leave();
        }
    }

    private record Level(Path folder, String prefix, DirectoryStream<Path> stream, Iterator<Path> children) {}
}
