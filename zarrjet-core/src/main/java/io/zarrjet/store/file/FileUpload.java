package io.zarrjet.store.file;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.memory.Preallocation;
import io.zarrjet.io.memory.Transfers;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.Upload;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/// A hidden file beside the value's own, renamed over it on commit. Its name is random, so one that a killed writer
/// left is in nobody's way.
final class FileUpload implements Upload {
    /// Sets this process's files apart from those of others.
    private static final String NAME_START = FileStore.OWN_PREFIX.concat(randomName());

    private final Path target;
    private final Path temporary;
    private final FileChannel channel;
    private final boolean sync;
    private boolean committed;

    private FileUpload(Path target, Path temporary, FileChannel channel, boolean sync) {
        this.target = target;
        this.temporary = temporary;
        this.channel = channel;
        this.sync = sync;
    }

    static FileUpload start(Path target, boolean sync) {
        Path temporary = target.resolveSibling(NAME_START.concat(randomName()).concat(".tmp"));
        try {
            Disk.createFolder(Disk.folderOf(target), sync);
            FileChannel channel = FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            markAsRunning(channel);
            return new FileUpload(target, temporary, channel, sync);
        } catch (IOException e) {
            throw Disk.failure("write", target, e);
        }
    }

    /// The clock is mixed in because two processes may seed their generators alike.
    private static String randomName() {
        return Long.toHexString((ThreadLocalRandom.current().nextLong() ^ System.nanoTime()) | Long.MIN_VALUE);
    }

    /// The lock lasts as long as the channel, and keeps a repair from taking the file for one of the [Leftovers].
    private static void markAsRunning(FileChannel channel) {
        try {
            // A repair that looks at the file just now holds it for a moment.
            for (int tries = 0; channel.tryLock() == null && tries < 100; tries++) {
                LockSupport.parkNanos(1_000_000);
            }
        } catch (IOException | UnsupportedOperationException e) {
            // Where files cannot be locked, a repair removes none.
        }
    }

    /// Whether this process made a temporary file.
    static boolean isOwn(Path file) {
        return String.valueOf(file.getFileName()).startsWith(NAME_START);
    }

    @Override
    public void expect(long size) {
        checkOpen();
        Preallocation.request(temporary, size);
    }

    @Override
    public void write(long position, MemorySegment bytes) {
        checkOpen();
        try {
            Transfers.write(channel, position, bytes);
        } catch (IOException e) {
            throw Disk.failure("write", target, e);
        }
    }

    @Override
    public void write(long position, ByteSource bytes) {
        checkOpen();
        try {
            bytes.transferTo(0, bytes.size(), channel.position(position));
        } catch (IOException e) {
            throw Disk.failure("write", target, e);
        }
    }

    @Override
    public boolean commit(long size, Condition condition) {
        checkOpen();
        try {
            if (channel.size() < size) {
                throw new IllegalArgumentException(
                        target + ": only " + channel.size() + " of " + size + " bytes written");
            }
            channel.truncate(size);
            Files.setLastModifiedTime(temporary, FileTime.from(Instant.now()));
            if (sync) {
                channel.force(true);
            }
            if (!(condition.holdsFor(null) && Disk.version(target) == null && link())) {
                try (Store.Lock _ = KeyLock.take(target, sync)) {
                    if (!place(condition)) {
                        return false;
                    }
                }
            }
            if (sync) {
                Disk.syncFolder(Disk.folderOf(target));
            }
            return true;
        } catch (IOException e) {
            throw Disk.failure("write", target, e);
        }
    }

    /// Gives the file its name, under the key's lock. Only a first value can appear meanwhile, because that takes
    /// no lock.
    private boolean place(Condition condition) throws IOException {
        String version = Disk.version(target);
        if (version == null && condition.holdsFor(null)) {
            if (link()) {
                return true;
            }
            version = Disk.version(target);
        }
        if (!condition.holdsFor(version)) {
            return false;
        }
        // Network file systems report a full disk only here.
        channel.close();
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        committed = true;
        return true;
    }

    /// Makes this the key's first value. A link fails if the name is taken, so it needs no lock. It also returns
    /// false where the file system has no links, and then every writer goes through the lock.
    private boolean link() throws IOException {
        if (!sync) {
            // Closing any descriptor makes a network file system report a full disk, and this one stays usable.
            FileChannel.open(temporary, StandardOpenOption.WRITE).close();
        }
        try {
            Files.createLink(target, temporary);
        } catch (FileSystemException | UnsupportedOperationException e) {
            // A network file system that repeats the request finds the name taken by this very file.
            if (!isLinked()) {
                return false;
            }
        }
        committed = true;
        try (FileChannel _ = channel) {
            Files.deleteIfExists(temporary);
        }
        return true;
    }

    private boolean isLinked() throws IOException {
        try {
            return Files.isSameFile(target, temporary);
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    private void checkOpen() {
        if (committed) {
            throw new IllegalStateException(target + ": this upload is committed already");
        }
    }

    @Override
    public void close() {
        if (!committed) {
            try (FileChannel _ = channel) {
                Files.deleteIfExists(temporary);
            } catch (IOException e) {
                throw Disk.failure("delete", temporary, e);
            }
        }
    }
}
