package io.zarrjet.store.file;

import io.zarrjet.io.ByteSource;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/// The open temporary file of a [FileUpload]. It is kept locked, so that a repair does not take it for one of the
/// [Leftovers].
sealed interface Draft extends Closeable permits ChannelDraft, LinuxDraft {
    /// The one byte that is locked lies beyond all data, because on Windows and SMB a lock also bars reading and
    /// writing through other descriptors.
    long LOCKED_BYTE = 1L << 62;

    /// Returns false if somebody else holds the lock. Where files cannot be locked, a repair removes none, and this
    /// returns true.
    boolean tryLock();

    /// Sets room aside, if that helps.
    void reserve(long size);

    void write(long position, ByteSource bytes) throws IOException;

    /// Cuts the file to its size, and sets its time. Returns false if the file system refuses the latter, as CIFS
    /// and exFAT do to all but the mount's owner.
    boolean finish(long size, Instant now) throws IOException;

    /// Reports any failure that the file system has put off, as network file systems do with a full disk.
    ///
    /// @param sync whether to make the bytes durable as well
    void flush(boolean sync) throws IOException;

    /// Gives the file a second name, unless that is taken or the file system has no links. Returns whether it knows
    /// that it has.
    boolean link(Path target) throws IOException;

    /// Whether something is known to be at a path in this file's folder.
    boolean finds(Path neighbour);

    /// Removes the file's first name.
    void unlink() throws IOException;

    Path path();

    /// A repair that looks at the file just now holds it for a moment.
    default void lock() {
        for (int tries = 0; !tryLock() && tries < 100; tries++) {
            LockSupport.parkNanos(1_000_000);
        }
    }
}
