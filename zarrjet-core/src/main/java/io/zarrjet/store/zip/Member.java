package io.zarrjet.store.zip;

import io.zarrjet.io.ByteSource;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// One file in a zip, as the central directory describes it.
///
/// @param name the name as it is stored
/// @param madeBy the system and version of its writer, which give meaning to `attributes`
/// @param modified the time and date in MS-DOS form
/// @param offset where its local header starts in the zip; -1 if it is staged
/// @param staged its bytes, if it was written since the zip was opened
record Member(
        byte[] name,
        int madeBy,
        int flags,
        int method,
        int modified,
        int crc,
        long packedSize,
        long size,
        int attributes,
        long offset,
        @Nullable ByteSource staged,
        String version) {
    static final int STORED = 0;
    static final int DEFLATED = 8;
    static final int UTF8_NAME = 1 << 11;
    static final int SIZES_FOLLOW = 1 << 3;

    static final int LOCAL_SIGNATURE = 0x04034b50;
    static final int LOCAL_LENGTH = 30;

    private static final int UNIX = 3 << 8 | 45;
    private static final int READABLE_FILE = 0x81a4 << 16;

    /// A new member. It is stored as it is: chunks are compressed already, and ranges of it can then be read.
    static Member staged(byte[] name, ByteSource bytes, int crc, String version) {
        LocalDateTime now = LocalDateTime.now(ZoneId.systemDefault());
        int date = Math.clamp(now.getYear() - 1980L, 0, 127) << 9 | now.getMonthValue() << 5 | now.getDayOfMonth();
        int modified = date << 16 | now.getHour() << 11 | now.getMinute() << 5 | now.getSecond() / 2;
        long size = bytes.size();
        return new Member(name, UNIX, UTF8_NAME, STORED, modified, crc, size, size, READABLE_FILE, -1, bytes, version);
    }

    boolean isEncrypted() {
        return (flags & 1) != 0;
    }

    /// Whether two members, either of which may be absent, have the same length and checksum.
    static boolean alike(@Nullable Member a, @Nullable Member b) {
        return a == null || b == null ? a == null && b == null : a.crc == b.crc && a.size == b.size;
    }
}
