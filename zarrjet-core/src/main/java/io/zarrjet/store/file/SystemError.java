package io.zarrjet.store.file;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The failures of system calls that the store acts on. Java passes on only the C library's text for them, which
/// may be in the user's language. So on Linux the library is asked for it, and elsewhere only English is
/// understood.
enum SystemError {
    NOT_PERMITTED(1, "Operation not permitted"),
    BUSY(16, "Device or resource busy", "Resource busy"),
    INVALID(22, "Invalid argument"),
    TOO_LARGE(27, "File too large"),
    NO_SPACE(28, "No space left on device", "There is not enough space on the disk"),
    NO_LOCKS(37, "No locks available"),
    NOT_IMPLEMENTED(38, "Function not implemented"),
    NOT_SUPPORTED(95, "Operation not supported", "Not supported"),
    STALE(116, "Stale file handle", "Stale NFS file handle"),
    OVER_QUOTA(122, "Disk quota exceeded", "Disc quota exceeded");

    private final int numberOnLinux;

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
    private final List<String> texts;

    SystemError(int numberOnLinux, String... texts) {
        this.numberOnLinux = numberOnLinux;
        this.texts = List.of(texts);
    }

    boolean caused(IOException e) {
        String reason = reason(e);
        if (reason == null) {
            return false;
        }
        Linux linux = Linux.get();
        return texts.stream().anyMatch(reason::startsWith)
                || (linux != null && reason.startsWith(linux.describe(numberOnLinux)));
    }

    static boolean isUnsupported(IOException e) {
        return NOT_IMPLEMENTED.caused(e) || NOT_SUPPORTED.caused(e);
    }

    /// Whether Linux, failing with this number to lock a file, says that nobody can.
    static boolean meansNoLocks(int number) {
        return Stream.of(INVALID, NO_LOCKS, NOT_IMPLEMENTED, NOT_SUPPORTED).anyMatch(e -> e.numberOnLinux == number);
    }

    static boolean isLackOfRoom(IOException e) {
        return NO_SPACE.caused(e) || OVER_QUOTA.caused(e) || TOO_LARGE.caused(e);
    }

    /// The system's own words, without the path.
    static @Nullable String reason(IOException e) {
        return e instanceof FileSystemException system ? system.getReason() : e.getMessage();
    }
}
