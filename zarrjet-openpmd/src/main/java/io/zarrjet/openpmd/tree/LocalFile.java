package io.zarrjet.openpmd.tree;

import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.ValueChangedException;
import io.zarrjet.io.ZarrException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// A file that is read by position. It opens itself again after the session, or another thread's interrupt, closed it.
public final class LocalFile implements Session.Handle {
    /// Reads into the heap pass through a hidden buffer of their own size, which should fit the processor's cache.
    private static final int HEAP_WINDOW = 1 << 18;

    private static final int NATIVE_WINDOW = 1 << 30;

    private final Path path;
    private final Session session;
    private final BasicFileAttributes first;
    private final AtomicReference<@Nullable FileChannel> channel = new AtomicReference<>();

    public LocalFile(Path path, Session session) {
        this.path = path;
        this.session = session;
        try {
            first = Files.readAttributes(path, BasicFileAttributes.class);
        } catch (IOException e) {
            throw failure(path, e);
        }
        if (!first.isRegularFile()) {
            throw new InvalidMetadataException("is not a regular file").at(path.toString());
        }
    }

    public static ZarrException failure(Path path, IOException cause) {
        ZarrException typed = switch (cause) {
            case NoSuchFileException _ -> new NodeNotFoundException("no such file or folder");
            case AccessDeniedException _ -> new PermissionDeniedException("permission denied", cause);
            default -> new StoreException("cannot read: " + cause.getMessage(), cause);
        };
        return typed.at(path.toString());
    }

    public Path path() {
        return path;
    }

    public long size() {
        return first.size();
    }

    public Session session() {
        return session;
    }

    /// Refuses a range that the file does not have, before anybody allocates for it.
    public void checkRange(long position, long length) {
        if (position < 0 || length < 0 || length > size() - position) {
            throw new CorruptDataException("the file is truncated or damaged: it has " + size() + " bytes, but "
                    + length + " are wanted at " + position);
        }
    }

    public byte[] read(long position, int length) {
        checkRange(position, length);
        byte[] bytes = new byte[length];
        read(position, MemorySegment.ofArray(bytes));
        return bytes;
    }

    public void read(long position, MemorySegment into) {
        long length = into.byteSize();
        checkRange(position, length);
        if (into.isNative() || into.heapBase().orElse(null) instanceof byte[]) {
            int window = into.isNative() ? NATIVE_WINDOW : HEAP_WINDOW;
            for (long done = 0; done < length; done += window) {
                read(
                        position + done,
                        into.asSlice(done, Math.min(window, length - done)).asByteBuffer());
            }
            return;
        }
        try (Buffer stage = Buffer.take(Math.min(length, HEAP_WINDOW))) {
            for (long done = 0; done < length; done += HEAP_WINDOW) {
                MemorySegment piece = stage.memory().asSlice(0, Math.min(HEAP_WINDOW, length - done));
                read(position + done, piece.asByteBuffer());
                MemorySegment.copy(piece, 0, into, done, piece.byteSize());
            }
        }
    }

    private void read(long position, ByteBuffer into) {
        while (into.hasRemaining()) {
            Workers.checkInterrupt();
            try {
                if (channel().read(into, position + into.position()) < 0) {
                    throw new ValueChangedException("the file was truncated while it was read");
                }
            } catch (ClosedChannelException e) {
                session.checkOpen();
            } catch (IOException e) {
                throw failure(path, e);
            }
        }
    }

    private FileChannel channel() throws IOException {
        FileChannel known = channel.get();
        if (known != null && known.isOpen()) {
            return known;
        }
        session.checkOpen();
        FileChannel fresh = FileChannel.open(path, StandardOpenOption.READ);
        try {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            if (!now.lastModifiedTime().equals(first.lastModifiedTime())
                    || now.size() != first.size()
                    || !Objects.equals(now.fileKey(), first.fileKey())) {
                throw new ValueChangedException("the file has changed since it was opened; open it again");
            }
        } catch (IOException | RuntimeException e) {
            fresh.close();
            throw e;
        }
        if (channel.compareAndSet(known, fresh)) {
            session.opened(this);
        } else {
            // Another thread was first. Reading from the closed channel leads back here.
            fresh.close();
        }
        return fresh;
    }

    @Override
    public void release() {
        FileChannel known = channel.getAndSet(null);
        try {
            if (known != null) {
                known.close();
            }
        } catch (IOException e) {
            throw failure(path, e);
        }
    }
}
