package io.zarrjet.store.file;

import java.io.File;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/// Waits out failures that pass by themselves, for about two seconds.
///
/// Windows and SMB refuse to replace or remove a file that a reader, a virus scanner or an indexer has open. NFS
/// calls a handle stale once another host has replaced its file, and finds the new file at the next try.
final class Retries {
    /// With these pauses: 0.1 ms, doubled up to 100 ms.
    static final int MAX_TRIES = 30;

    private static final boolean WINDOWS = File.separatorChar == '\\';

    private Retries() {}

    /// Calls to the file system that may be made again.
    interface Step<T> {
        T take() throws IOException;
    }

    /// Pauses before the next try, or throws the failure if it is lasting or the tries are used up.
    ///
    /// @param tries how many came before the one that failed
    static void pauseOrThrow(IOException failure, int tries) throws IOException {
        if (tries >= MAX_TRIES || !mayPass(failure)) {
            throw failure;
        }
        pause(tries);
    }

    private static boolean mayPass(IOException e) {
        // Java gives a sharing violation no class of its own, and Windows words it in the user's language.
        return WINDOWS
                ? e instanceof AccessDeniedException || e.getClass() == FileSystemException.class
                : SystemError.STALE.caused(e) || SystemError.BUSY.caused(e);
    }

    /// Replaces or removes a file. A denial in a folder that this user may change means that the file is open.
    static <T> T change(Path file, Step<T> step) throws IOException {
        for (int tries = 0; ; tries++) {
            try {
                return step.take();
            } catch (AccessDeniedException e) {
                if (!Files.isWritable(Disk.folderOf(file))) {
                    throw e;
                }
                if (tries >= MAX_TRIES) {
                    throw new AccessDeniedException(file.toString(), null, "another program may have the file open");
                }
                pause(tries);
            } catch (IOException e) {
                pauseOrThrow(e, tries);
            }
        }
    }

    /// Returns whether there was something to remove.
    static boolean delete(Path file) throws IOException {
        return change(file, () -> Files.deleteIfExists(file));
    }

    static void pause(int tries) throws ClosedByInterruptException {
        park(Math.min(100_000_000, 100_000L << Math.min(tries, 10)));
    }

    static void park(long nanos) throws ClosedByInterruptException {
        LockSupport.parkNanos(nanos);
        if (Thread.currentThread().isInterrupted()) {
            throw new ClosedByInterruptException();
        }
    }
}
