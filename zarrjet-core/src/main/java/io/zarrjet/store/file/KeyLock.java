package io.zarrjet.store.file;

import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.Keys;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// The right to change one file, among all threads and processes. It is reentrant.
///
/// 1. Take the in-process lock for the file's real path. A system lock belongs to the whole process, and closing
///    any descriptor of its file drops it, so only one thread may come near it.
/// 2. Open or create an empty lock file beside the value, and lock that. The system releases it if the process
///    dies.
/// 3. The last holder may have removed that file in the meantime. So open the path again: the JVM refuses to lock
///    the second channel exactly if both are the same file. If they are not, start again at 2.
/// 4. To release, remove the lock file, and only then unlock it. So none is left behind, and one that a killed
///    writer did leave is simply used.
///
/// Another user's lock file can be opened only for reading. In step 2 it then gets a shared lock, which keeps out
/// all who lock it in the usual way. Those who share it take turns through the lock of the lock file itself, by
/// these same steps, before step 3. Where a sticky folder forbids step 4, the file stays.
///
/// A single writer takes step 1 alone. A key's first value is made by a hard link instead, with or without this
/// lock, where the file system has links.
///
/// Every release must keep to these steps and to the lock file's name, or writers of two releases would not exclude
/// each other. The `1` in the name is the protocol's version.
final class KeyLock implements Store.Lock {
    static final String PREFIX = Keys.HIDDEN + "lock1-";

    private static final ConcurrentHashMap<Path, KeyLock> IN_USE = new ConcurrentHashMap<>();

    private final Path path;
    private final ReentrantLock threads = new ReentrantLock();
    private int users;
    private @Nullable LockFile held;

    private KeyLock(Path path) {
        this.path = path;
    }

    static KeyLock take(Path file, StoreOptions options) throws IOException {
        return take(file, options, false);
    }

    /// As [#take], but does without a lock file that there is no room to create, since deleting is how room is
    /// made. That failure shows that no process holds the lock just now. One that has a lock file is still waited
    /// for.
    static KeyLock takeToDelete(Path file, StoreOptions options) throws IOException {
        return take(file, options, true);
    }

    static KeyLock take(Path file, StoreOptions options, boolean toDelete) throws IOException {
        Path folder = Disk.folderOf(file);
        String name = String.valueOf(file.getFileName());
        Path real = toDelete ? Disk.real(folder) : Folders.within(folder, options.sync(), folder::toRealPath);
        KeyLock lock = join(real.resolve(PREFIX + name));
        try {
            lock.threads.lockInterruptibly();
        } catch (InterruptedException e) {
            lock.leave();
            Thread.currentThread().interrupt();
            throw new ClosedByInterruptException();
        }
        try {
            if (lock.held == null && !options.singleWriter()) {
                lock.held = LockFile.take(lock.path, options, toDelete);
            }
        } catch (IOException | RuntimeException | Error e) {
            if (!(toDelete && e instanceof IOException failure && SystemError.isLackOfRoom(failure))) {
                lock.close();
                throw e;
            }
        }
        return lock;
    }

    /// Removes a lock file. It may be taken up again at any time, so it goes by being taken and released.
    static void remove(Path lockFile, StoreOptions options) throws IOException {
        String name = String.valueOf(lockFile.getFileName()).substring(PREFIX.length());
        try (KeyLock lock = takeToDelete(lockFile.resolveSibling(name), options)) {
            if (lock.threads.getHoldCount() > 1) {
                return;
            }
            if (options.singleWriter()) {
                Files.deleteIfExists(lockFile);
            }
            lock.release();
        }
    }

    /// Tests a file, unless it is a lock file that this process holds or waits for. No thread starts to meanwhile.
    static boolean ifUnused(Path realPath, BooleanSupplier test) {
        synchronized (IN_USE) {
            return !IN_USE.containsKey(realPath) && test.getAsBoolean();
        }
    }

    private static KeyLock join(Path path) {
        synchronized (IN_USE) {
            KeyLock lock = IN_USE.get(path);
            if (lock == null) {
                lock = new KeyLock(path);
                IN_USE.put(path, lock);
            }
            lock.users++;
            return lock;
        }
    }

    private void leave() {
        synchronized (IN_USE) {
            if (--users == 0) {
                IN_USE.remove(path);
            }
        }
    }

    private void release() throws IOException {
        LockFile file = held;
        held = null;
        if (file != null) {
            file.release();
        }
    }

    @Override
    public void close() {
        try {
            if (threads.getHoldCount() == 1) {
                release();
            }
        } catch (IOException e) {
            // The lock is released, and the next writer uses the file that stays.
        } finally {
            threads.unlock();
            leave();
        }
    }
}
