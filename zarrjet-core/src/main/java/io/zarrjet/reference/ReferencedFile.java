package io.zarrjet.reference;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.ValueChangedException;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreTraits;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// One version of a file in any store. It opens itself again after its [ReferencedFiles], or another thread's
/// interrupt, closed it, and throws [ValueChangedException] if it then finds another version.
public final class ReferencedFile implements ByteSource, ReferencedFiles.Descriptor {
    /// A larger range is read straight to where it is wanted, and not held in between.
    private static final long MAX_FETCHED_AT_OPEN = 512 << 10;

    private final ReferencedFiles files;
    private final Store store;
    private final String key;
    private final long size;
    private final @Nullable String version;
    private final AtomicReference<@Nullable Snapshot> current;

    private ReferencedFile(ReferencedFiles files, Store store, String key, Snapshot first) {
        this.files = files;
        this.store = store;
        this.key = key;
        size = first.size();
        version = first.version();
        current = new AtomicReference<>(first);
    }

    static ReferencedFile open(ReferencedFiles files, Store store, String key) {
        Snapshot first = store.open(key, new ByteRange(0, IndexBlocks.blockSize(store.traits())));
        if (first == null) {
            throw new NodeNotFoundException("no such file or folder").at(store.locate(key));
        }
        ReferencedFile file = new ReferencedFile(files, store, key, first);
        files.opened(file);
        return file;
    }

    /// Opens a file in or beneath this one's folder. A file from elsewhere must not be able to pull in whatever
    /// the user can read, so any other path gives null.
    ///
    /// @param path relative to the folder
    /// @throws NodeNotFoundException if there is no such file
    public @Nullable ReferencedFile openBeside(String path) {
        List<String> names = new ArrayList<>();
        for (String name : path.split("[/\\\\]")) {
            if (name.equals("..")) {
                if (names.isEmpty()) {
                    return null;
                }
                names.removeLast();
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.add(name);
            }
        }
        boolean absolute = path.startsWith("/") || path.startsWith("\\") || path.indexOf(':') == 1;
        return absolute || names.isEmpty() ? null : open(files, store, folder() + String.join("/", names));
    }

    private String folder() {
        return key.substring(0, key.lastIndexOf('/') + 1);
    }

    /// Whether a file from [#openBeside] is still in or beneath this one's folder once links are followed.
    public boolean sharesFolderWith(ReferencedFile beside) {
        String folder = store.identity(folder());
        String target = store.identity(beside.key);
        return folder == null || target == null || target.startsWith(folder.endsWith("/") ? folder : folder + "/");
    }

    /// A name that is the same whichever links lead to this file's folder.
    public String canonicalName() {
        String folder = store.identity(folder());
        return folder == null ? location() : folder + "/" + key.substring(folder().length());
    }

    /// The path or URL, without secrets.
    public String location() {
        return store.locate(key);
    }

    public StoreTraits traits() {
        return store.traits();
    }

    public ReferencedFiles files() {
        return files;
    }

    /// As [Snapshot#version].
    public @Nullable String version() {
        return version;
    }

    @Override
    public long size() {
        return size;
    }

    /// Refuses a range that the file does not have, before anybody allocates for it.
    public void checkRange(long position, long length) {
        if (position < 0 || length < 0 || length > size - position) {
            throw new CorruptDataException("the file is truncated or damaged: it has " + size + " bytes, but " + length
                    + " are wanted at " + position);
        }
    }

    /// Reads a part of the file's index or headers. Small parts come through a cache of blocks.
    public byte[] readIndex(long position, int length) {
        checkRange(position, length);
        files.checkOpen();
        return files.blocks.read(this, position, length);
    }

    @Override
    public void read(long position, MemorySegment into) {
        while (true) {
            Snapshot snapshot = snapshot();
            try {
                snapshot.read(position, into);
                return;
            } catch (StoreException | IllegalStateException e) {
                if (e.getCause() instanceof ClosedChannelException) {
                    current.compareAndSet(snapshot, null);
                } else if (snapshot.equals(current.get())) {
                    throw e;
                }
            }
        }
    }

    /// Requests a small range of a remote file, or returns null where [#read] does as well. Such a request can be
    /// shared with threads that want the neighbouring ranges.
    @Nullable
    Snapshot fetch(long position, long length) {
        files.checkOpen();
        // A server that ignores ranges has sent all of the file already.
        if (!traits().isRemote()
                || version == null
                || length == 0
                || length > MAX_FETCHED_AT_OPEN
                || snapshot().view(position, length) != null) {
            return null;
        }
        return reopen(new ByteRange(position, length));
    }

    void countReferenced(long bytes) {
        files.referencedBytes.add(bytes);
    }

    private Snapshot snapshot() {
        for (Snapshot known = current.get(); ; known = current.get()) {
            if (known != null) {
                return known;
            }
            files.checkOpen();
            Snapshot fresh = reopen(ByteRange.NONE);
            if (current.compareAndSet(null, fresh)) {
                files.opened(this);
                return fresh;
            }
            fresh.close();
        }
    }

    private Snapshot reopen(ByteRange hint) {
        Snapshot fresh = store.open(key, hint);
        if (fresh != null && fresh.size() == size && Objects.equals(fresh.version(), version)) {
            return fresh;
        }
        if (fresh != null) {
            fresh.close();
        }
        throw new ValueChangedException("the file has changed since it was opened; open it again").at(location());
    }

    @Override
    public void release() {
        Snapshot known = current.getAndSet(null);
        if (known != null) {
            known.close();
        }
    }
}
