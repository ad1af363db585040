package io.zarrjet.store.file;

import io.zarrjet.io.memory.Transfers;
import io.zarrjet.store.Snapshot;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// An open file. The descriptor pins the version, whatever is renamed over its path, and the size is taken once, so
/// that later appends are not seen.
final class ChannelSnapshot implements Snapshot {
    private static final Set<StandardOpenOption> READING = Set.of(StandardOpenOption.READ);

    private final Path path;
    private final FileChannel channel;
    private final BasicFileAttributes before;
    private final long size;
    private volatile @Nullable String version;

    private ChannelSnapshot(Path path, FileChannel channel, BasicFileAttributes before, long size) {
        this.path = path;
        this.channel = channel;
        this.before = before;
        this.size = size;
    }

    static @Nullable ChannelSnapshot open(Path path) {
        try {
            BasicFileAttributes before = Disk.stat(path);
            if (before == null || before.isDirectory()) {
                return null;
            }
            if (!before.isRegularFile()) {
                throw new FileSystemException(path.toString(), null, "it is not a regular file");
            }
            FileChannel channel = FileChannel.open(path, READING);
            try {
                return new ChannelSnapshot(path, channel, before, channel.size());
            } catch (IOException e) {
                channel.close();
                throw e;
            }
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            throw Disk.failure("read", path, e);
        }
    }

    @Override
    public long size() {
        return size;
    }

    /// Java cannot ask a descriptor which file it is. If the path had the same version before and after opening,
    /// that is the one. If not, the value has changed since, and a token that matches nothing is the right answer.
    @Override
    public String version() {
        String known = version;
        if (known == null) {
            try {
                String first = Disk.version(before);
                known = first.equals(Disk.version(path))
                        ? first
                        : UUID.randomUUID().toString();
            } catch (IOException e) {
                throw Disk.failure("read", path, e);
            }
            version = known;
        }
        return known;
    }

    @Override
    public void read(long position, MemorySegment into) {
        Objects.checkFromIndexSize(position, into.byteSize(), size);
        try {
            Transfers.read(channel, position, into);
        } catch (IOException e) {
            throw Disk.readFailure(path, e);
        }
    }

    @Override
    public void transferTo(long position, long length, WritableByteChannel target) throws IOException {
        Objects.checkFromIndexSize(position, length, size);
        for (long done = 0; done < length; ) {
            long moved = channel.transferTo(position + done, length - done, target);
            if (moved == 0 && channel.size() <= position + done) {
                throw Disk.readFailure(path, new EOFException());
            }
            done += moved;
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw Disk.failure("close", path, e);
        }
    }
}
