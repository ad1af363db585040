package io.zarrjet.store.file;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.memory.Transfers;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// A draft by direct system calls. Its lock belongs to the descriptor, and so outlives the closing of others.
final class LinuxDraft implements Draft, Transfers.Mover {
    /// For less, asking costs more than it saves.
    private static final long MIN_RESERVED = 64L << 10;

    private final Linux linux;
    private final String path;
    private int descriptor;
    private @Nullable FileChannel channel;

    /// The file has no bytes or room beyond this.
    private long end;

    private LinuxDraft(Linux linux, String path, int descriptor) {
        this.linux = linux;
        this.path = path;
        this.descriptor = descriptor;
    }

    /// Returns null unless the file is created without trouble.
    ///
    /// @param name in the folder of `target`, whose path the system [Linux#takes]
    static @Nullable LinuxDraft create(Linux linux, Path target, String name) {
        String beside = target.toString();
        String path = beside.substring(0, beside.lastIndexOf('/') + 1).concat(name);
        int descriptor = linux.open(path, Linux.TO_CREATE);
        return descriptor < 0 ? null : new LinuxDraft(linux, path, descriptor);
    }

    @Override
    public boolean tryLock() {
        return linux.tryLock(descriptor, LOCKED_BYTE);
    }

    @Override
    public void reserve(long size) {
        if (size >= MIN_RESERVED) {
            end = Math.max(end, size);
            linux.reserve(descriptor, size);
        }
    }

    /// A long source that is not in memory is given a channel: if it is a file, the kernel then copies it.
    @Override
    public void write(long position, ByteSource bytes) throws IOException {
        end = Math.max(end, position + bytes.size());
        MemorySegment view = bytes.view(0, bytes.size());
        if (view != null || bytes.size() <= Transfers.STAGE) {
            Transfers.write(this, position, view == null ? bytes : ByteSource.of(view));
            return;
        }
        if (channel == null) {
            channel = FileChannel.open(path(), StandardOpenOption.WRITE);
        }
        bytes.transferTo(0, bytes.size(), channel.position(position));
    }

    @Override
    public void move(long position, MemorySegment bytes) throws IOException {
        linux.write(descriptor, position, bytes);
    }

    @Override
    public boolean finish(long size, Instant now) throws IOException {
        if (end > size) {
            linux.truncate(descriptor, size);
            end = size;
        }
        return linux.setModified(descriptor, now.getEpochSecond(), now.getNano());
    }

    @Override
    public void flush(boolean sync) throws IOException {
        if (sync) {
            linux.sync(descriptor);
        } else {
            linux.close(linux.duplicate(descriptor));
        }
    }

    @Override
    public boolean link(Path target) {
        return linux.link(path, target.toString());
    }

    @Override
    public boolean finds(Path neighbour) {
        return linux.exists(neighbour.toString());
    }

    @Override
    public void unlink() throws IOException {
        if (!linux.unlink(path)) {
            Retries.delete(path());
        }
    }

    @Override
    public Path path() {
        return Path.of(path);
    }

    @Override
    public void close() throws IOException {
        int open = descriptor;
        descriptor = -1;
        try (FileChannel _ = channel) {
            if (open >= 0) {
                linux.close(open);
            }
        }
    }
}
