package io.zarrjet.store.file;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.memory.Downcall;
import io.zarrjet.store.Appender;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.StoreTraits;
import io.zarrjet.store.Upload;
import io.zarrjet.store.key.Keys;
import io.zarrjet.store.key.WindowsNames;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A store in a folder, where a key is a relative path.
///
/// A value is written to a hidden file beside its own and renamed over it, under the key's [KeyLock]. Those hidden
/// files are listed like any other, so that what a killed writer left can be found; see [#abandoned].
public final class FileStore implements Store {
    private static final String NO_FILE_NAME = "cannot be a file name here: ";
    private static final StoreTraits TRAITS = StoreTraits.local().withAppendable(true);
    private static final StoreTraits SYNCING_TRAITS = TRAITS.withSyncs(true);

    private final Path root;
    private final StoreOptions options;
    private final boolean direct;
    private final boolean onWindows;
    private final Spelling spelling;

    public FileStore(Path root, StoreOptions options) {
        this(root, options, Disk.isOfSystem(root));
    }

    /// @param direct whether to make system calls without a channel, where the platform allows it
    FileStore(Path root, StoreOptions options, boolean direct) {
        this.root = root;
        this.options = options;
        this.direct = direct;
        onWindows = root.getFileSystem().getSeparator().equals("\\");
        spelling = new Spelling(root);
    }

    @Override
    public @Nullable Snapshot open(String key, ByteRange hint) {
        Linux linux = linux(false);
        Snapshot opened = linux == null ? null : LinuxSnapshot.open(linux, this, Keys.check(key));
        return opened != null ? opened : ChannelSnapshot.open(resolve(key));
    }

    /// Only writing chunks repays the time that linking takes. Other work gains once something has linked.
    private @Nullable Linux linux(boolean mayLink) {
        return direct && (mayLink || Downcall.isLinked()) ? Linux.get() : null;
    }

    @Override
    public boolean put(String key, ByteSource value, Condition condition) {
        try (Upload upload = upload(key)) {
            upload.write(0, value);
            return upload.commit(value.size(), condition);
        }
    }

    @Override
    public Upload upload(String key) {
        Path file = resolve(key);
        boolean checked = checkChange(key);
        boolean marker = Keys.isOfWriters(key);
        Upload upload = FileUpload.start(file, options, marker, linux(!marker && !Keys.isDocument(key)));
        try {
            // Another writer may have made the folders just now, and spelled them otherwise.
            var _ = checked || spelling.checkFolders(key);
            return upload;
        } catch (RuntimeException e) {
            upload.close();
            throw e;
        }
    }

    @Override
    public boolean delete(String key, Condition condition) {
        Path file = resolveToChange(key);
        try {
            if (Leftovers.isOfWriter(key) && condition.equals(Condition.ALWAYS)) {
                Leftovers.remove(file, options);
                return true;
            }
            if (versionToDelete(file) == null) {
                return condition.holdsFor(null);
            }
            Spelling.checkName(file);
            try (Lock _ = KeyLock.takeToDelete(file, options)) {
                if (!condition.holdsFor(versionToDelete(file))) {
                    return false;
                }
                if (Retries.delete(file) && options.sync() && !Keys.isOfWriters(key)) {
                    Folders.sync(Disk.folderOf(file));
                }
                return true;
            }
        } catch (IOException e) {
            throw Failures.of("delete", file, e);
        } finally {
            removeFoldersOfMarker(key);
        }
    }

    /// A link to nowhere is listed as a value, and so can be deleted as one.
    private static @Nullable String versionToDelete(Path file) throws IOException {
        try {
            return Disk.version(file);
        } catch (FileSystemException e) {
            if (Files.isSymbolicLink(file)) {
                return "broken link";
            }
            throw e;
        }
    }

    /// A writer's marker leaves nothing behind, not even the folder of a node that was never made.
    private void removeFoldersOfMarker(String key) {
        if (Keys.isOfWriters(key)) {
            Path markers = Disk.folderOf(resolve(key));
            if (Folders.isForMarkers(markers) && Folders.removeIfEmpty(markers) && !key.startsWith(Keys.WRITERS)) {
                Folders.removeIfEmpty(Disk.folderOf(markers));
            }
        }
    }

    @Override
    public void deleteAll(String prefix) {
        new FolderDeletion(_ -> false, false).run(resolvePrefixToChange(prefix), prefix, options.sync());
    }

    @Override
    public void deleteAllBut(String prefix, Predicate<String> spared) {
        new FolderDeletion(spared, true).run(resolvePrefixToChange(prefix), prefix, options.sync());
    }

    @Override
    public boolean isLink(String key) {
        Path path = resolveAny(key);
        try {
            return !key.isEmpty() && Disk.isLink(path);
        } catch (IOException e) {
            throw Failures.of("read", path, e);
        }
    }

    @Override
    public @Nullable Store linkTarget(String prefix) {
        Path named = resolvePrefix(prefix).toAbsolutePath();
        Path real = Disk.real(named);
        return real.equals(named.normalize()) ? null : new FileStore(real, options, direct);
    }

    @Override
    public String identity(String key) {
        return Disk.canonicalName(resolveAny(key));
    }

    @Override
    public List<String> abandoned(List<String> keys) {
        return Leftovers.abandoned(
                this, keys.stream().filter(Leftovers::isOfWriter).toList(), options.singleWriter());
    }

    @Override
    public Stream<Entry> list(String prefix, boolean recursive) {
        return FileListing.of(resolvePrefix(prefix), prefix, recursive);
    }

    @Override
    public Lock lock(String key) {
        Path file = resolveToChange(key);
        try {
            Lock lock = KeyLock.take(file, options);
            return !Keys.isOfWriters(key)
                    ? lock
                    : () -> {
                        lock.close();
                        removeFoldersOfMarker(key);
                    };
        } catch (IOException e) {
            throw Failures.of("lock", file, e);
        }
    }

    @Override
    public Appender append(String key) {
        Path file = resolveToChange(key);
        Spelling.checkName(file);
        return FileAppender.open(file, options.sync());
    }

    @Override
    public StoreTraits traits() {
        return options.sync() ? SYNCING_TRAITS : TRAITS;
    }

    @Override
    public String locate(String key) {
        String folder = root.toString();
        boolean ended = folder.endsWith("/") || (onWindows && folder.endsWith("\\"));
        return key.isEmpty() || folder.isEmpty() || ended ? folder + key : folder + "/" + key;
    }

    /// Two file systems of libraries may have the same paths.
    @Override
    public String cacheScope() {
        Path top = Disk.isOfSystem(root) ? null : root.toAbsolutePath().getRoot();
        return top == null ? "" : top.toUri().toString();
    }

    @Override
    public @Nullable Parent parent() {
        Path folder = root.toAbsolutePath().normalize();
        Path above = folder.getParent();
        return above == null
                ? null
                : new Parent(new FileStore(above, options, direct), String.valueOf(folder.getFileName()));
    }

    private Path resolveAny(String key) {
        return key.isEmpty() || key.endsWith("/") ? resolvePrefix(key) : resolve(key);
    }

    private Path resolvePrefix(String prefix) {
        return Keys.checkPrefix(prefix).isEmpty() ? root : resolve(prefix.substring(0, prefix.length() - 1));
    }

    private Path resolvePrefixToChange(String prefix) {
        Path folder = resolvePrefix(prefix);
        checkChange(prefix);
        return folder;
    }

    private Path resolveToChange(String key) {
        Path file = resolve(key);
        checkChange(key);
        return file;
    }

    /// Refuses a key or prefix that would stand for another here. Returns false if a folder of it does not exist yet.
    private boolean checkChange(String key) {
        refuseFor(onWindows ? WindowsNames.whyUnwritable(key) : null, key);
        return spelling.checkFolders(key);
    }

    Path resolve(String key) {
        Keys.check(key);
        refuseFor(onWindows ? WindowsNames.whyUnsafe(key) : null, key);
        try {
            return root.resolve(key);
        } catch (InvalidPathException e) {
            throw new StoreException(NO_FILE_NAME + e.getReason(), e).at(locate(key));
        }
    }

    private void refuseFor(@Nullable String reason, String key) {
        if (reason != null) {
            throw new StoreException(NO_FILE_NAME + reason).at(locate(key));
        }
    }
}
