package io.zarrjet.store.file;

import io.zarrjet.store.StoreOptions;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The part of a [KeyLock] that keeps other processes out: steps 2 to 4 of its protocol.
final class LockFile {
    static final String ADVICE =
            "If only one process writes here at a time, say so with --single-writer or StoreOptions.withSingleWriter(true)";

    private static final long MAX_PAUSE_NANOS = 2_000_000;

    private final Path path;
    private @Nullable FileChannel locked;
    private @Nullable FileChannel witness;
    private boolean shared;
    private boolean waited;
    private @Nullable KeyLock turn;

    private LockFile(Path path) {
        this.path = path;
    }

    /// Waits for the lock, however long its holder takes.
    ///
    /// @param toDelete see [KeyLock#takeToDelete]
    static LockFile take(Path path, StoreOptions options, boolean toDelete) throws IOException {
        Mount.warnOfLocalLocks(path);
        for (int failures = 0; ; ) {
            LockFile file = new LockFile(path);
            boolean held = false;
            try {
                Folders.within(Disk.folderOf(path), options.sync(), file::open);
                file.lock(options, toDelete);
                held = file.isStillThere();
                failures = 0;
            } catch (IOException e) {
                // On NFS, the removal of the file that we waited for shows as a stale handle. That is progress.
                if (!(file.waited && SystemError.STALE.caused(e))) {
                    file.close();
                    Retries.pauseOrThrow(e, failures++);
                }
            } finally {
                if (!held) {
                    file.close();
                }
            }
            if (held) {
                return file;
            }
        }
    }

    private FileChannel open() throws IOException {
        try {
            locked = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            shared = false;
        } catch (AccessDeniedException denied) {
            locked = openOfAnotherUser(denied);
            shared = true;
        }
        return locked;
    }

    private FileChannel openOfAnotherUser(AccessDeniedException denied) throws IOException {
        for (int tries = 0; ; tries++) {
            try {
                return FileChannel.open(path, StandardOpenOption.READ);
            } catch (NoSuchFileException e) {
                // Either it was released just now, or the denial was about the folder.
                throw Files.isWritable(Disk.folderOf(path)) ? e : denied;
            } catch (AccessDeniedException e) {
                if (!Files.isWritable(Disk.folderOf(path))) {
                    throw denied;
                }
                if (tries == Retries.MAX_TRIES) {
                    throw new AccessDeniedException(
                            path.toString(),
                            null,
                            "another user's lock file " + path + " cannot be read; delete it if that writer has ended");
                }
                Retries.pause(tries);
            }
        }
    }

    private void lock(StoreOptions options, boolean toDelete) throws IOException {
        // Polled, because the kernel sees a deadlock where two processes' different threads wait for each other's
        // files.
        for (long pause = 20_000; !tryLock(); pause = Math.min(2 * pause, MAX_PAUSE_NANOS)) {
            waited = true;
            Retries.park(pause);
        }
        if (shared) {
            turn = KeyLock.take(path, options, toDelete);
        }
    }

    private boolean tryLock() throws IOException {
        try {
            return Objects.requireNonNull(locked).tryLock(0, Long.MAX_VALUE, shared) != null;
        } catch (OverlappingFileLockException heldByAnotherClassLoader) {
            return false;
        } catch (IOException e) {
            if (SystemError.isUnsupported(e) || SystemError.NO_LOCKS.caused(e)) {
                throw new FileSystemException(
                        path.toString(), null, "this file system has no locks (" + e.getMessage() + "). " + ADVICE);
            }
            throw e;
        }
    }

    private boolean isStillThere() throws IOException {
        try {
            witness = FileChannel.open(path, shared ? StandardOpenOption.READ : StandardOpenOption.WRITE);
            witness.tryLock(0, Long.MAX_VALUE, shared);
            // A file system in memory may grant every lock, even one that is held. No other process can reach it, so
            // the lock within this one is enough.
            return !Disk.isOfSystem(path) && tryLock();
        } catch (OverlappingFileLockException sameFile) {
            return true;
        } catch (NoSuchFileException | AccessDeniedException removedOrNowAnotherUsers) {
            Retries.park(MAX_PAUSE_NANOS / 10);
            return false;
        }
    }

    /// Removes the file, and then unlocks it.
    ///
    /// @throws IOException if the file stays, which blocks nobody
    void release() throws IOException {
        try {
            Files.deleteIfExists(path);
        } finally {
            close();
        }
    }

    private void close() {
        try (KeyLock _ = turn;
                FileChannel _ = locked;
                FileChannel _ = witness) {
            turn = null;
            locked = null;
            witness = null;
        } catch (IOException stale) {
            // The descriptors and their lock are gone all the same, and nothing was written through them.
        }
    }
}
