package io.zarrjet.store.zip;

import static io.zarrjet.io.memory.Layouts.INT;
import static io.zarrjet.io.memory.Layouts.LONG;
import static io.zarrjet.io.memory.Layouts.SHORT;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.memory.Scratch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/// The central directory of a zip file, with or without ZIP64.
///
/// @param members by name, with `/` between folders. The last of a name wins. Names that are no keys are here too,
///     so that a rewrite keeps them.
/// @param end where the members' data ends
/// @param comment the zip's own comment
record Directory(NavigableMap<String, Member> members, long end, byte[] comment) {
    static final int ENTRY_SIGNATURE = 0x02014b50;
    static final int END_SIGNATURE = 0x06054b50;
    static final int END64_SIGNATURE = 0x06064b50;
    static final int LOCATOR_SIGNATURE = 0x07064b50;
    static final long IN_ZIP64 = 0xffffffffL;

    /// The end records with the longest comment.
    static final int MAX_TAIL = 56 + 20 + 22 + 0xffff;

    private static final long MAX_LENGTH = 1L << 30;

    static Directory empty() {
        return new Directory(new TreeMap<>(), 0, new byte[0]);
    }

    static Directory read(ByteSource zip) {
        if (zip.size() == 0) {
            return empty();
        }
        try {
            return parse(zip);
        } catch (IndexOutOfBoundsException e) {
            throw new CorruptDataException("the zip file's directory is damaged: a record runs past its end", e);
        }
    }

    private static Directory parse(ByteSource zip) {
        long tailStart = Math.max(0, zip.size() - MAX_TAIL);
        MemorySegment tail = load(zip, tailStart, zip.size() - tailStart);
        long at = findEnd(tail);
        long length = u32(tail, at + 12);
        long start = u32(tail, at + 16);
        boolean split = u16(tail, at + 4) != 0;
        if (at >= 20 && tail.get(INT, at - 20) == LOCATOR_SIGNATURE) {
            MemorySegment end64 = load(zip, tail.get(LONG, at - 12), 56);
            if (end64.get(INT, 0) != END64_SIGNATURE) {
                throw damaged("its ZIP64 record is missing");
            }
            split = end64.get(INT, 16) != 0;
            length = end64.get(LONG, 40);
            start = end64.get(LONG, 48);
        }
        if (split) {
            throw new UnsupportedFeatureException("the zip is split over several files; join them first");
        }
        Objects.checkFromIndexSize(start, length, tailStart + at);
        if (length > MAX_LENGTH) {
            throw new UnsupportedFeatureException("the zip's directory has " + length + " bytes; the limit is 1 GiB");
        }
        byte[] comment = tail.asSlice(at + 22, u16(tail, at + 20)).toArray(ValueLayout.JAVA_BYTE);
        Directory directory = new Directory(new TreeMap<>(), start, comment);
        try (Scratch records = Scratch.take(length)) {
            zip.read(start, records.segment());
            // The count in the end record is not used: writers without ZIP64 let it wrap around.
            for (long next = 0; next < length; ) {
                next += directory.add(records.segment().asSlice(next));
            }
        }
        return directory;
    }

    /// A comment may hold the signature too, so a record that reaches exactly to the end is preferred.
    private static long findEnd(MemorySegment tail) {
        long padded = -1;
        for (long at = tail.byteSize() - 22; at >= 0; at--) {
            if (tail.get(INT, at) == END_SIGNATURE) {
                long after = tail.byteSize() - at - 22 - u16(tail, at + 20);
                if (after == 0) {
                    return at;
                }
                // A record further in could be that of a zip inside a zip that was cut short.
                if (after > 0 && padded < 0 && isZero(tail.asSlice(tail.byteSize() - after))) {
                    padded = at;
                }
            }
        }
        if (padded < 0) {
            throw new CorruptDataException("this is not a zip file, or it was cut short: it has no directory");
        }
        return padded;
    }

    private static boolean isZero(MemorySegment bytes) {
        return bytes.mismatch(MemorySegment.ofArray(new byte[(int) bytes.byteSize()])) < 0;
    }

    /// Adds the member whose record comes first, and returns the record's length.
    @SuppressWarnings("UnnecessaryStringBuilder") // Linking a concatenation costs start-up time.
    private long add(MemorySegment entry) {
        if (entry.get(INT, 0) != ENTRY_SIGNATURE) {
            throw damaged("a record has the wrong signature");
        }
        byte[] name = entry.asSlice(46, u16(entry, 28)).toArray(ValueLayout.JAVA_BYTE);
        MemorySegment extra = entry.asSlice(46L + name.length, u16(entry, 30));
        long[] wide = {u32(entry, 24), u32(entry, 20), u32(entry, 42)};
        for (long at = 0; at + 4 <= extra.byteSize(); at += 4 + u16(extra, at + 2)) {
            if (u16(extra, at) == 1) {
                MemorySegment values = extra.asSlice(at + 4, u16(extra, at + 2));
                int used = 0;
                for (int i = 0; i < wide.length; i++) {
                    wide[i] = wide[i] == IN_ZIP64 ? values.get(LONG, 8L * used++) : wide[i];
                }
            }
        }
        if (wide[0] < 0 || wide[1] < 0 || wide[2] < 0 || wide[1] > end - wide[2]) {
            throw damaged("an entry lies outside the file");
        }
        int madeBy = u16(entry, 4);
        int crc = entry.get(INT, 16);
        String key = normalize(name, madeBy);
        if (!key.endsWith("/")) {
            String version =
                    new StringBuilder().append(wide[2]).append(' ').append(crc).toString();
            members.put(
                    key,
                    new Member(
                            name,
                            madeBy,
                            u16(entry, 8),
                            u16(entry, 10),
                            entry.get(INT, 12),
                            crc,
                            wide[1],
                            wide[0],
                            entry.get(INT, 38),
                            wide[2],
                            null,
                            version));
        }
        return 46 + name.length + extra.byteSize() + u16(entry, 32);
    }

    private static String normalize(byte[] stored, int madeBy) {
        String name;
        try {
            // Many writers use UTF-8 without setting its flag.
            name = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(stored))
                    .toString();
        } catch (CharacterCodingException e) {
            name = new String(stored, Charset.forName("IBM437"));
        }
        int system = madeBy >> 8;
        if (system == 0 || system == 10 || system == 11 || system == 14) {
            // Some writers on Windows leave its separator in.
            name = name.replace('\\', '/');
        }
        return name.startsWith("./") && name.length() > 2 ? name.substring(2) : name;
    }

    private static MemorySegment load(ByteSource zip, long start, long length) {
        return MemorySegment.ofArray(zip.slice(start, length).toByteArray());
    }

    static int u16(MemorySegment bytes, long at) {
        return Short.toUnsignedInt(bytes.get(SHORT, at));
    }

    private static long u32(MemorySegment bytes, long at) {
        return Integer.toUnsignedLong(bytes.get(INT, at));
    }

    private static CorruptDataException damaged(String how) {
        return new CorruptDataException("the zip file's directory is damaged: " + how);
    }
}
