package io.zarrjet.store.file;

import io.zarrjet.io.memory.CopiedCall;
import io.zarrjet.io.memory.Downcall;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Libc;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/// The system calls on files of 64-bit Linux. Their constants and structures are alike on x86 and Arm:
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
    private static final int ACCESSPERMS = 0b111_111_111;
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
    private static final int F_OK = 0;
    private static final int EINTR = 4;

    /// The first character that we might encode otherwise than Java does in a path.
    private static final char DOUBTFUL =
            "UTF-8".equals(System.getProperty("sun.jnu.encoding")) ? Character.MIN_SURROGATE : 0x80;

    private static final @Nullable Linux INSTANCE = bind();

    /// Whether a relative path means the same to the system as to Java, which has `user.dir`.
    private final boolean sharesWorkingFolder = isSameFile(Path.of(""), Path.of("/proc/self/cwd"));

    private final MemorySegment open;
    private final MemorySegment close;
    private final MemorySegment access;
    private final MemorySegment mkdir;
    private final MemorySegment link;
    private final MemorySegment unlink;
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
        access = libc.find("access");
        mkdir = libc.find("mkdir");
        link = libc.find("link");
        unlink = libc.find("unlink");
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

    private static @Nullable Linux bind() {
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

    /// Whether a path means the same to the system as to Java. The methods after [#open] take no other.
    boolean takes(String path) {
        return !isDoubtful(path) && (path.startsWith("/") || sharesWorkingFolder);
    }

    /// Returns a descriptor, or -1 on any failure: a channel then opens the file, or says why it cannot.
    int open(String path, int flags) {
        return takes(path) ? (int) onPath(open, path, flags, DEFFILEMODE) : -1;
    }

    /// Returns whether it has succeeded.
    boolean makeFolder(String path) {
        return (int) onPath(mkdir, path, ACCESSPERMS, 0) == 0;
    }

    boolean exists(String path) {
        return (int) onPath(access, path, F_OK, 0) == 0;
    }

    /// Returns whether it has succeeded.
    boolean unlink(String path) {
        return (int) onPath(unlink, path, 0, 0) == 0;
    }

    /// Gives a file another name, and returns whether that has succeeded.
    boolean link(String existing, String added) {
        byte[] first = existing.getBytes(StandardCharsets.UTF_8);
        byte[] second = added.getBytes(StandardCharsets.UTF_8);
        byte[] both = Arrays.copyOf(first, first.length + 1 + second.length);
        System.arraycopy(second, 0, both, first.length + 1, second.length);
        return (int) CopiedCall.run(link, both, 0b11, 0, first.length + 1, 0, 0, 0) == 0;
    }

    private static long onPath(MemorySegment function, String path, int second, int third) {
        return CopiedCall.run(function, path.getBytes(StandardCharsets.UTF_8), 0b1, 0, second, third, 0, 0);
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
        byte[] fields = new byte[STATX_BYTES];
        int wanted = STATX_TYPE_TIME_INODE_SIZE;
        // The zero after the structure serves as the empty path.
        if ((int) CopiedCall.run(statx, fields, 0b10010, descriptor, STATX_BYTES, AT_EMPTY_PATH, wanted, 0) != 0
                || (word(fields, STX_MASK) & wanted) != wanted
                || (word(fields, STX_MODE) & S_IFMT) != S_IFREG) {
            return null;
        }
        long modified = word(fields, STX_SECONDS) * 1_000_000_000 + (int) word(fields, STX_NANOS);
        return new Status(word(fields, STX_INO), word(fields, STX_SIZE), modified);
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
        byte[] flock = structure(F_WRLCK, position, 1, 0);
        return (int) CopiedCall.run(fcntl, flock, 0b100, descriptor, F_OFD_SETLK, 0, 0, 0) == 0
                || SystemError.meansNoLocks(errno());
    }

    /// Asks for a file's blocks in one go. A refusal does no harm. The size stays as it is: after a power cut, a
    /// file that was not synced must be too short, and not full of zeros.
    ///
    /// ext4 otherwise books each block as it is written, and writes the whole file out when it is renamed over
    /// another. It alone is asked: some other file systems would stop compressing the file.
    void reserve(int descriptor, long size) {
        byte[] statfs = new byte[STATFS_BYTES];
        if ((int) CopiedCall.run(fstatfs, statfs, 0b10, descriptor, 0, 0, 0, 0) == 0
                && word(statfs, 0) == EXT4_SUPER_MAGIC) {
            call(fallocate, descriptor, FALLOC_FL_KEEP_SIZE, 0, size);
        }
    }

    void truncate(int descriptor, long size) throws IOException {
        check(call(ftruncate, descriptor, size, 0, 0));
    }

    /// Returns whether the file system allowed it.
    boolean setModified(int descriptor, long seconds, int nanos) {
        byte[] times = structure(0, UTIME_OMIT, seconds, nanos);
        return (int) CopiedCall.run(futimens, times, 0b10, descriptor, 0, 0, 0, 0) == 0;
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

    private static byte[] structure(long... words) {
        byte[] bytes = new byte[words.length * Long.BYTES];
        for (int at = 0; at < bytes.length; at++) {
            bytes[at] = (byte) (words[at / Long.BYTES] >> (at % Long.BYTES * Byte.SIZE));
        }
        return bytes;
    }

    private static long word(byte[] structure, int place) {
        long word = 0;
        for (int at = place + Long.BYTES - 1; at >= place; at--) {
            word = word << Byte.SIZE | (structure[at] & 0xff);
        }
        return word;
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
