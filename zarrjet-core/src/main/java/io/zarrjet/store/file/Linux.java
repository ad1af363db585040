package io.zarrjet.store.file;

import io.zarrjet.io.memory.Downcall;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Libc;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.io.memory.Segments;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/// The system calls on file descriptors of 64-bit Linux. Their constants and structures are alike on x86 and Arm:
/// `SystemHeadersTest` compares each number here with the headers of both, by its name.
///
/// A channel makes the same calls through some two hundred methods. With small chunks, running and compiling those
/// takes longer than the kernel's own work.
final class Linux {
    private static final int O_WRONLY = 1;
    private static final int O_CREAT = 0x40;
    private static final int O_EXCL = 0x80;
    private static final int O_NOCTTY = 0x100;
    private static final int O_NONBLOCK = 0x800;
    private static final int O_CLOEXEC = 0x80000;

    /// Without `O_NONBLOCK`, opening a named pipe would wait for a writer.
    static final int TO_READ = O_CLOEXEC | O_NONBLOCK | O_NOCTTY;

    static final int TO_CREATE = O_CLOEXEC | O_EXCL | O_CREAT | O_WRONLY;

    // The size of `struct statx`, and the places of its members.
    private static final int STATX_BYTES = 256;
    private static final int STX_MASK = 0;
    private static final int STX_MODE = 28;
    private static final int STX_INO = 32;
    private static final int STX_SIZE = 40;
    private static final int STX_SECONDS = 112;
    private static final int STX_NANOS = 120;

    private static final int STATFS_BYTES = 120;
    private static final int DEFFILEMODE = 0b110_110_110;
    private static final int S_IFMT = 0xf000;
    private static final int S_IFREG = 0x8000;
    private static final int AT_EMPTY_PATH = 0x1000;
    private static final int STATX_TYPE_TIME_INODE_SIZE = 0x341;
    private static final int F_OFD_SETLK = 37;
    private static final int F_WRLCK = 1;
    private static final int F_DUPFD_CLOEXEC = 1030;
    private static final long UTIME_OMIT = (1 << 30) - 2;
    private static final int FALLOC_FL_KEEP_SIZE = 1;
    private static final long EXT4_SUPER_MAGIC = 0xef53;
    private static final int EINTR = 4;

    /// The first character that we might encode otherwise than Java does in a path.
    private static final char DOUBTFUL =
            "UTF-8".equals(System.getProperty("sun.jnu.encoding")) ? Character.MIN_SURROGATE : 0x80;

    private static final @Nullable Linux INSTANCE = link();

    /// Whether a relative path means the same to the system as to Java, which has `user.dir`.
    private final boolean sharesWorkingFolder = isSameFile(Path.of(""), Path.of("/proc/self/cwd"));

    private final MemorySegment open;
    private final MemorySegment close;
    private final MemorySegment statx;
    private final MemorySegment pread;
    private final MemorySegment pwrite;
    private final MemorySegment fcntl;
    private final MemorySegment fstatfs;
    private final MemorySegment fallocate;
    private final MemorySegment ftruncate;
    private final MemorySegment futimens;
    private final MemorySegment fsync;
    private final MemorySegment errno;
    private final MemorySegment strerror;

    /// @param modified nanoseconds since 1970
    record Status(long inode, long size, long modified) {}

    private Linux(Libc libc) {
        open = libc.find("open");
        close = libc.find("close");
        statx = libc.find("statx");
        pread = libc.find("pread");
        pwrite = libc.find("pwrite");
        fcntl = libc.find("fcntl");
        fstatfs = libc.find("fstatfs");
        fallocate = libc.find("fallocate");
        ftruncate = libc.find("ftruncate");
        futimens = libc.find("futimens");
        fsync = libc.find("fsync");
        errno = libc.find("__errno_location");
        strerror = libc.find("strerror");
    }

    /// Returns null wherever these calls are not to be had.
    static @Nullable Linux get() {
        return INSTANCE;
    }

    private static @Nullable Linux link() {
        Libc libc = Libc.get();
        try {
            return libc == null ? null : new Linux(libc);
        } catch (NoSuchElementException tooOld) {
            return null;
        }
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            return false;
        }
    }

    /// Returns a descriptor, or -1 on any failure: a channel then opens the file, or says why it cannot.
    int open(String path, int flags) {
        if (isDoubtful(path) || !(path.startsWith("/") || sharesWorkingFolder)) {
            return -1;
        }
        try (Scratch name = copyOf(MemorySegment.ofArray(path.concat("\0").getBytes(StandardCharsets.UTF_8)))) {
            return (int) call(open, name.segment().address(), flags, DEFFILEMODE, 0);
        }
    }

    private static boolean isDoubtful(String path) {
        for (int i = 0; i < path.length(); i++) {
            if (path.charAt(i) >= DOUBTFUL) {
                return true;
            }
        }
        return false;
    }

    /// Returns null unless the descriptor is known to be that of a regular file.
    @Nullable
    Status status(int descriptor) {
        try (Scratch scratch = Scratch.take(STATX_BYTES + Long.BYTES)) {
            MemorySegment fields = scratch.segment();
            fields.set(Layouts.LONG, STATX_BYTES, 0);
            long emptyPath = fields.address() + STATX_BYTES;
            int wanted = STATX_TYPE_TIME_INODE_SIZE;
            if ((int) Downcall.invoke(statx, descriptor, emptyPath, AT_EMPTY_PATH, wanted, fields.address(), 0, 0) != 0
                    || (fields.get(Layouts.LONG, STX_MASK) & wanted) != wanted
                    || (fields.get(Layouts.LONG, STX_MODE) & S_IFMT) != S_IFREG) {
                return null;
            }
            long modified =
                    fields.get(Layouts.LONG, STX_SECONDS) * 1_000_000_000 + (int) fields.get(Layouts.LONG, STX_NANOS);
            return new Status(fields.get(Layouts.LONG, STX_INO), fields.get(Layouts.LONG, STX_SIZE), modified);
        }
    }

    /// @throws EOFException if the file ends first
    void read(int descriptor, long position, MemorySegment into) throws IOException {
        move(descriptor, position, into, true);
    }

    void write(int descriptor, long position, MemorySegment bytes) throws IOException {
        move(descriptor, position, bytes, false);
    }

    private void move(int descriptor, long position, MemorySegment bytes, boolean reads) throws IOException {
        MemorySegment in = reads ? MemorySegment.NULL : bytes;
        MemorySegment out = reads ? bytes : MemorySegment.NULL;
        MemorySegment function = reads ? pread : pwrite;
        for (long done = 0; done < bytes.byteSize(); ) {
            long rest = bytes.byteSize() - done;
            long count = Downcall.invoke(
                    in, out, function, descriptor, bytes.address() + done, rest, position + done, 0, 0, 0);
            if (count == 0) {
                throw new EOFException("the file ends at byte " + (position + done));
            }
            int error = count < 0 ? errno() : EINTR;
            if (error != EINTR) {
                throw failure(error);
            }
            done += Math.max(0, count);
        }
    }

    /// Locks one byte until this descriptor is closed, if it can be locked. Returns false if somebody else has
    /// it.
    boolean tryLock(int descriptor, long position) {
        try (Scratch flock = structure(F_WRLCK, position, 1, 0)) {
            if ((int) call(fcntl, descriptor, F_OFD_SETLK, flock.segment().address(), 0) == 0) {
                return true;
            }
            return SystemError.meansNoLocks(errno());
        }
    }

    /// Asks for a file's blocks in one go. A refusal does no harm. The size stays as it is: after a power cut, a
    /// file that was not synced must be too short, and not full of zeros.
    ///
    /// ext4 otherwise books each block as it is written, and writes the whole file out when it is renamed over
    /// another. It alone is asked: some other file systems would stop compressing the file.
    void reserve(int descriptor, long size) {
        try (Scratch statfs = Scratch.take(STATFS_BYTES)) {
            if ((int) call(fstatfs, descriptor, statfs.segment().address(), 0, 0) == 0
                    && statfs.segment().get(Layouts.LONG, 0) == EXT4_SUPER_MAGIC) {
                call(fallocate, descriptor, FALLOC_FL_KEEP_SIZE, 0, size);
            }
        }
    }

    void truncate(int descriptor, long size) throws IOException {
        check(call(ftruncate, descriptor, size, 0, 0));
    }

    /// Returns whether the file system allowed it.
    boolean setModified(int descriptor, long seconds, int nanos) {
        try (Scratch times = structure(0, UTIME_OMIT, seconds, nanos)) {
            return (int) call(futimens, descriptor, times.segment().address(), 0, 0) == 0;
        }
    }

    void sync(int descriptor) throws IOException {
        check(call(fsync, descriptor, 0, 0, 0));
    }

    int duplicate(int descriptor) throws IOException {
        return check(call(fcntl, descriptor, F_DUPFD_CLOEXEC, 0, 0));
    }

    void close(int descriptor) throws IOException {
        check(call(close, descriptor, 0, 0, 0));
    }

    private static Scratch structure(long... words) {
        return copyOf(MemorySegment.ofArray(words));
    }

    private static Scratch copyOf(MemorySegment bytes) {
        Scratch scratch = Scratch.take(bytes.byteSize());
        Segments.copy(bytes, 0, scratch.segment(), 0, bytes.byteSize());
        return scratch;
    }

    private static long call(MemorySegment function, long a, long b, long c, long d) {
        return Downcall.invoke(function, a, b, c, d, 0, 0, 0);
    }

    private int check(long result) throws IOException {
        if ((int) result < 0) {
            throw failure(errno());
        }
        return (int) result;
    }

    /// The JVM may have changed it since the call. So no byte depends on it.
    @SuppressWarnings("restricted")
    private int errno() {
        return MemorySegment.ofAddress(call(errno, 0, 0, 0, 0))
                .reinterpret(Integer.BYTES)
                .get(Layouts.INT, 0);
    }

    private IOException failure(int error) {
        return new IOException(describe(error));
    }

    /// The text for an error's number, as Java's own exceptions have it.
    @SuppressWarnings("restricted")
    String describe(int error) {
        return MemorySegment.ofAddress(call(strerror, error, 0, 0, 0))
                .reinterpret(1024)
                .getString(0);
    }
}
