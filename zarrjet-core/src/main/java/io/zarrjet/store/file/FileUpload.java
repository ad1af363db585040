package io.zarrjet.store.file;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.names.RandomNames;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.Upload;
import io.zarrjet.store.key.Keys;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A hidden file beside the value's own, renamed over it on commit. Its name is random, so one that a killed writer
/// left is in nobody's way.
final class FileUpload implements Upload {
    /// Sets this process's files apart from those of others.
    private static final String NAME_START = Keys.HIDDEN + RandomNames.hex();

    private final Path target;
    private final Draft draft;
    private final StoreOptions options;
    private final boolean sync;
    private boolean stamped;
    private long written;
    private boolean ended;

    private FileUpload(Path target, Draft draft, StoreOptions options, boolean sync) {
        this.target = target;
        this.draft = draft;
        this.options = options;
        this.sync = sync;
    }

    /// @param marker whether the value is a writer's marker, which need not be durable
    static FileUpload start(Path target, StoreOptions options, boolean marker, @Nullable Linux linux) {
        try {
            Draft draft = createDraft(
                    target, options.sync(), marker, linux != null && linux.takes(target.toString()) ? linux : null);
            if (!options.singleWriter()) {
                draft.lock();
            }
            return new FileUpload(target, draft, options, options.sync() && !marker);
        } catch (IOException e) {
            throw Failures.of("write", target, e);
        }
    }

    private static Draft createDraft(Path target, boolean sync, boolean marker, @Nullable Linux linux)
            throws IOException {
        String name = NAME_START + RandomNames.hex() + ".tmp";
        Draft draft = linux == null ? null : LinuxDraft.create(linux, target, name);
        if (draft == null && linux != null && !marker && Folders.createAbove(target.toString(), sync, linux)) {
            draft = LinuxDraft.create(linux, target, name);
        }
        return draft != null
                ? draft
                : Folders.within(Disk.folderOf(target), sync, () -> {
                    Draft direct = linux == null ? null : LinuxDraft.create(linux, target, name);
                    return direct == null ? new ChannelDraft(target.resolveSibling(name)) : direct;
                });
    }

    /// Whether this process made a temporary file.
    static boolean isOwn(Path file) {
        return String.valueOf(file.getFileName()).startsWith(NAME_START);
    }

    @Override
    public void expect(long size) {
        checkOpen();
        draft.reserve(size);
    }

    @Override
    public void write(long position, ByteSource bytes) {
        checkOpen();
        if (position < 0) {
            throw new IllegalArgumentException(target + ": cannot write at byte " + position);
        }
        try {
            draft.write(position, bytes);
            written = bytes.size() == 0 ? written : Math.max(written, position + bytes.size());
        } catch (IOException e) {
            throw Failures.of("write", target, e);
        }
    }

    @Override
    public boolean commit(long size, Condition condition) {
        boolean done = commitFile(size, condition);
        if (done && sync) {
            new FolderSync(target).run();
        }
        return done;
    }

    @Override
    public boolean commit(long size, Condition condition, Consumer<Runnable> lastSteps) {
        boolean done = commitFile(size, condition);
        if (done && sync) {
            lastSteps.accept(new FolderSync(target));
        }
        return done;
    }

    private boolean commitFile(long size, Condition condition) {
        checkOpen();
        if (size < 0 || written < size) {
            throw new IllegalArgumentException(target + ": only " + written + " of " + size + " bytes written");
        }
        try {
            stamped = draft.finish(size, Instant.now());
            written = size;
            draft.flush(sync);
            if (Thread.currentThread().isInterrupted()) {
                throw new ClosedByInterruptException();
            }
            if (!(condition.holdsFor(null) && !draft.finds(target) && link())) {
                try (Store.Lock _ = KeyLock.take(target, options)) {
                    if (!place(condition)) {
                        return false;
                    }
                }
            }
            return true;
        } catch (IOException e) {
            throw Failures.of("write", target, e);
        }
    }

    /// Gives the file its name, under the key's lock. A first value may appear meanwhile, because that takes no
    /// lock: so where there is none, a link is tried first even now.
    private boolean place(Condition condition) throws IOException {
        BasicFileAttributes old = Disk.statFile(target);
        if (old == null && condition.holdsFor(null)) {
            if (link()) {
                return true;
            }
            old = Disk.statFile(target);
        }
        if (old != null) {
            Spelling.checkName(target);
        }
        if (!condition.holdsFor(old == null ? null : Disk.version(old))) {
            return false;
        }
        draft.close();
        if (old != null) {
            ModificationTimes.advance(draft.path(), old.lastModifiedTime(), stamped, sync);
        }
        rename();
        ended = true;
        return true;
    }

    private void rename() throws IOException {
        try {
            Retries.change(target, () -> Files.move(draft.path(), target, ATOMIC_MOVE, REPLACE_EXISTING));
        } catch (FileSystemException e) {
            if (e instanceof AtomicMoveNotSupportedException || SystemError.isUnsupported(e)) {
                throw new IOException(
                        "this file system cannot rename files (" + e.getReason() + "), so no write would be atomic. "
                                + Failures.USE_BUCKET,
                        e);
            }
            throw e;
        }
    }

    /// Makes this the key's first value. A link fails if the name is taken, so it needs no lock. It also returns
    /// false where the file system has no links, and then every writer goes through the lock.
    private boolean link() throws IOException {
        // A network file system that repeats the request finds the name taken by this very file.
        if (!draft.link(target) && !isLinked()) {
            return false;
        }
        discard();
        return true;
    }

    private boolean isLinked() throws IOException {
        try {
            return Files.isSameFile(target, draft.path());
        } catch (IOException e) {
            if (e instanceof NoSuchFileException || SystemError.STALE.caused(e)) {
                return false;
            }
            throw e;
        }
    }

    private void checkOpen() {
        if (ended) {
            throw new IllegalStateException(target + ": this upload is committed or closed already");
        }
    }

    /// Closes first, or a network file system would keep the open file under another hidden name.
    private void discard() throws IOException {
        ended = true;
        try {
            draft.close();
        } finally {
            draft.unlink();
        }
    }

    @Override
    public void close() {
        try {
            if (!ended) {
                discard();
            }
        } catch (IOException e) {
            throw Failures.of("delete", draft.path(), e);
        }
    }
}
