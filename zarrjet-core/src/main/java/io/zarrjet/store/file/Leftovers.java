package io.zarrjet.store.file;

import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.key.Keys;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CancellationException;

/// Tells the temporary and lock files of killed writers from those of running ones.
///
/// A running writer holds a system lock on each of its files, apart from a moment at either end of the file's life.
/// So a file is abandoned if it is found unlocked twice, some time apart. This process's own files are never opened
/// here, because closing any descriptor of a file drops the process's lock on it.
final class Leftovers {
    private static final long PAUSE_MILLIS = 500;

    private Leftovers() {}

    /// Whether a key has the name of a [FileUpload]'s or a [KeyLock]'s file.
    static boolean isOfWriter(String key) {
        String name = Keys.lastName(key);
        return name.matches("\\.zarrjet-[0-9a-f]+\\.tmp")
                || (name.startsWith(KeyLock.PREFIX) && !name.equals(KeyLock.PREFIX));
    }

    /// Those of the keys whose writers have gone. To a single writer, those are all but its own.
    static List<String> abandoned(FileStore store, List<String> keys, boolean singleWriter) {
        List<String> unlocked = unlocked(store, keys, singleWriter);
        try {
            Thread.sleep(unlocked.isEmpty() ? 0 : PAUSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
        return unlocked(store, unlocked, singleWriter);
    }

    private static List<String> unlocked(FileStore store, List<String> keys, boolean singleWriter) {
        return keys.stream()
                .filter(key -> isUnlocked(store.resolve(key), singleWriter))
                .toList();
    }

    /// Removes an [#abandoned] file.
    static void remove(Path file, StoreOptions options) throws IOException {
        if (!String.valueOf(file.getFileName()).startsWith(KeyLock.PREFIX)) {
            Retries.delete(file);
        } else if (Disk.statFile(file) != null) {
            KeyLock.remove(file, options);
        }
    }

    private static boolean isUnlocked(Path file, boolean singleWriter) {
        try {
            return Files.isRegularFile(file)
                    && !FileUpload.isOwn(file)
                    && KeyLock.ifUnused(file.toRealPath(), () -> singleWriter || canLock(file));
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean canLock(Path file) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) != null;
        } catch (IOException | OverlappingFileLockException e) {
            // A file that has gone or cannot be examined is left alone.
            return false;
        }
    }
}
