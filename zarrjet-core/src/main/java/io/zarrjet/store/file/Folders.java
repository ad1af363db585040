package io.zarrjet.store.file;

import io.zarrjet.store.key.Keys;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Creates, syncs and removes folders. Any of them may vanish at any moment, because the last writer to leave a
/// node removes its [Keys#WRITERS] folder, and then the node's own if that is empty.
final class Folders {
    private static final String MARKERS = Keys.WRITERS.substring(0, Keys.WRITERS.length() - 1);
    private static final boolean SYNCS = File.separatorChar == '/';
    private static final int MAX_TRIES = 1000;
    private static final int MAX_DENIALS = 20;
    private static final long PAUSE_NANOS = 2_000_000;
    private static final int STICKY = 0x200;

    private Folders() {}

    static boolean isForMarkers(Path folder) {
        return folder.endsWith(MARKERS);
    }

    /// Takes a step that needs a folder, which is created whenever the step misses it.
    ///
    /// @param sync whether each new folder is made durable in its parent. One for markers never is.
    static <T> T within(Path folder, boolean sync, Retries.Step<T> step) throws IOException {
        for (int tries = 0, denials = 0; ; tries++) {
            try {
                if (tries > 0) {
                    create(folder, sync);
                }
                return step.take();
            } catch (AccessDeniedException e) {
                // Another user has made the folder and not yet opened it to others, or was killed just then.
                if (!isForMarkers(folder) || ++denials == MAX_DENIALS) {
                    throw e;
                }
                Retries.park(removeIfEmpty(folder) ? 0 : PAUSE_NANOS);
            } catch (FileSystemException e) {
                boolean missing = e instanceof NoSuchFileException || SystemError.STALE.caused(e);
                // After any other failure, creating tells which of the folders above is a file.
                if (missing ? tries == MAX_TRIES : tries > 0 || Files.isDirectory(folder)) {
                    throw e;
                }
                // SMB also calls a file missing whose name is blocked until all have closed its deleted forerunner.
                if (tries > 2) {
                    Retries.park(PAUSE_NANOS);
                }
            }
        }
    }

    /// Makes the missing folders above a path that Linux [Linux#takes], none of them for markers. Returns false on any
    /// trouble, which [#within] then overcomes or explains.
    static boolean createAbove(String path, boolean sync, Linux linux) throws IOException {
        String folder = path.substring(0, Math.max(0, path.lastIndexOf('/')));
        if (folder.isEmpty() || linux.exists(folder)) {
            return true;
        }
        if (!createAbove(folder, sync, linux) || !(linux.makeFolder(folder) || linux.exists(folder))) {
            return false;
        }
        if (sync) {
            sync(Disk.folderOf(Path.of(folder)));
        }
        return true;
    }

    private static void create(Path folder, boolean sync) throws IOException {
        if (Files.isDirectory(folder)) {
            return;
        }
        Path above = Disk.folderOf(folder);
        create(above, sync);
        try {
            Files.createDirectory(folder);
            if (isForMarkers(folder)) {
                copyPermissions(above, folder);
            }
        } catch (FileAlreadyExistsException e) {
            BasicFileAttributes found = Disk.stat(folder);
            if (found != null && !found.isDirectory()) {
                throw new FileSystemException(folder.toString(), null, folder + " is a file and not a folder");
            }
        }
        if (sync && !isForMarkers(folder)) {
            sync(above);
        }
    }

    /// Lets those use a folder who may use its parent, as far as this user may arrange that. It is not made sticky,
    /// so that each can remove a killed writer's marker.
    private static void copyPermissions(Path parent, Path folder) {
        if (!Disk.hasUnixAttributes(folder)) {
            // On Windows it inherits them.
            return;
        }
        try {
            Map<String, Object> wanted = new HashMap<>(Files.readAttributes(parent, "unix:mode,gid,uid"));
            Map<String, Object> given = Files.readAttributes(folder, "unix:mode,gid,uid");
            wanted.computeIfPresent("mode", (_, mode) -> (Integer) mode & ~STICKY);
            for (String name : List.of("mode", "gid", "uid")) {
                Object value = wanted.get(name);
                if (value != null && !value.equals(given.get(name))) {
                    Files.setAttribute(folder, "unix:".concat(name), value, LinkOption.NOFOLLOW_LINKS);
                }
            }
        } catch (IOException | UnsupportedOperationException e) {
            // Only root may give a folder away.
        }
    }

    /// Makes the names in a folder durable, or if the folder has been removed, its removal. It does nothing where
    /// folders cannot be synced, as on Windows and some CIFS and FUSE mounts, or where this one may not be read.
    static void sync(Path folder) throws IOException {
        if (SYNCS && Disk.isOfSystem(folder)) {
            try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
                channel.force(true);
            } catch (IOException e) {
                if (hasVanished(folder, e)) {
                    sync(Disk.folderOf(folder));
                } else if (!(e instanceof AccessDeniedException
                        || SystemError.INVALID.caused(e)
                        || SystemError.isUnsupported(e))) {
                    throw e;
                }
            }
        }
    }

    /// Whether a call failed because its folder was removed, which NFS reports as a stale handle.
    static boolean hasVanished(Path folder, IOException e) {
        return e instanceof NoSuchFileException || (SystemError.STALE.caused(e) && Files.notExists(folder));
    }

    static boolean isSticky(Path folder) {
        try {
            return Disk.hasUnixAttributes(folder) && ((Integer) Files.getAttribute(folder, "unix:mode") & STICKY) != 0;
        } catch (IOException e) {
            return false;
        }
    }

    /// Returns whether the folder has gone. A link to a folder stays.
    static boolean removeIfEmpty(Path folder) {
        try {
            BasicFileAttributes found = Disk.attributes(folder, LinkOption.NOFOLLOW_LINKS);
            if (!found.isDirectory() || found.isOther()) {
                return false;
            }
            Files.delete(folder);
            return true;
        } catch (NoSuchFileException e) {
            return true;
        } catch (IOException inUseOrAnotherUsers) {
            return false;
        }
    }
}
