package io.zarrjet.store.file;

import io.zarrjet.io.ByteSource;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// A draft on any platform. Closing any descriptor of the file drops its lock, so each step that does takes it
/// again.
final class ChannelDraft implements Draft {
    private final Path path;
    private final FileChannel channel;
    private @Nullable FileLock held;

    ChannelDraft(Path path) throws IOException {
        this.path = path;
        this.channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    @Override
    public boolean tryLock() {
        try {
            if (held != null) {
                held.release();
            }
            held = channel.tryLock(LOCKED_BYTE, 1, false);
            return held != null;
        } catch (IOException | UnsupportedOperationException e) {
            return true;
        }
    }

    @Override
    public void reserve(long size) {
        // Java has no way to ask for this.
    }

    @Override
    public void write(long position, ByteSource bytes) throws IOException {
        bytes.transferTo(0, bytes.size(), channel.position(position));
    }

    @Override
    public boolean finish(long size, Instant now) throws IOException {
        channel.truncate(size);
        try {
            Files.setLastModifiedTime(path, FileTime.from(now));
            return true;
        } catch (FileSystemException | UnsupportedOperationException refused) {
            return false;
        } finally {
            lockAgain();
        }
    }

    private void lockAgain() {
        if (held != null) {
            lock();
        }
    }

    @Override
    public void flush(boolean sync) throws IOException {
        if (sync) {
            channel.force(true);
        } else {
            FileChannel.open(path, StandardOpenOption.WRITE).close();
            lockAgain();
        }
    }

    @Override
    public boolean link(Path target) throws IOException {
        try {
            Files.createLink(target, path);
            return true;
        } catch (FileSystemException | UnsupportedOperationException e) {
            return false;
        }
    }

    @Override
    public boolean finds(Path neighbour) {
        return Files.exists(neighbour);
    }

    @Override
    public void unlink() throws IOException {
        Retries.delete(path);
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
