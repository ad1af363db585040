package io.zarrjet.store.zip;

import static io.zarrjet.io.memory.Layouts.INT;
import static io.zarrjet.io.memory.Layouts.LONG;
import static io.zarrjet.store.zip.Directory.damaged;
import static io.zarrjet.store.zip.Directory.u16;
import static io.zarrjet.store.zip.Directory.u32;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// What the records at a zip's end say, with or without ZIP64. Other bytes may come before the zip and after it.
///
/// @param start where the central directory starts in the file
/// @param length its bytes
/// @param origin the place in the file that the zip's offsets count from. It is past a self-extractor's program,
///     unless they were adjusted.
/// @param after where the zip, with its comment, ends
record EndRecord(long start, long length, long origin, long after, byte[] comment) {
    static final int SIGNATURE = 0x06054b50;
    static final int ZIP64_SIGNATURE = 0x06064b50;
    static final int LOCATOR_SIGNATURE = 0x07064b50;

    /// The end records with the longest comment.
    static final int MAX_LENGTH = 56 + 20 + 22 + 0xffff;

    static final EndRecord NONE = new EndRecord(0, 0, 0, 0, new byte[0]);

    private static final int MAX_TRAILING = 16 << 20;
    private static final int MAX_CANDIDATES = 64;
    private static final int DESCRIPTOR_SIGNATURE = 0x08074b50;

    /// The signature may also occur in a comment or in a member, so the last record that fits its file counts.
    static EndRecord find(ByteSource zip) {
        CorruptDataException damage = null;
        // An empty zip after other bytes may be only a part of a comment, so any other comes first.
        EndRecord empty = null;
        int candidates = 0;
        long at = zip.size() - 22;
        for (long reach : new long[] {MAX_LENGTH, MAX_LENGTH + MAX_TRAILING}) {
            long from = Math.max(0, zip.size() - reach);
            MemorySegment tail = load(zip, from, at < from ? 0 : at + 4 - from);
            for (; at >= from && candidates < MAX_CANDIDATES; at--) {
                if (tail.get(INT, at - from) == SIGNATURE) {
                    candidates++;
                    try {
                        EndRecord found = read(zip, at);
                        if (found != null && (found.length > 0 || found.start == 0)) {
                            return found;
                        }
                        empty = empty == null ? found : empty;
                    } catch (CorruptDataException e) {
                        damage = damage == null ? e : damage;
                    }
                }
            }
        }
        if (empty != null && damage == null) {
            return empty;
        }
        throw damage != null
                ? damage
                : new CorruptDataException(
                        "this is not a zip file, or it was cut short: it has no directory in its last 16 MiB");
    }

    /// Returns null for what is no record, or is that of a zip inside a zip that was cut short.
    private static @Nullable EndRecord read(ByteSource zip, long at) {
        MemorySegment end = load(zip, at, 22);
        long after = at + 22 + u16(end, 20);
        if (after > zip.size() || goesOn(signatureAt(zip, after))) {
            return null;
        }
        long length = u32(end, 12);
        long offset = u32(end, 16);
        long limit = at;
        boolean split = u16(end, 4) != 0;
        boolean zip64 = signatureAt(zip, at - 20) == LOCATOR_SIGNATURE;
        if (zip64) {
            limit = findZip64(zip, at - 20);
            MemorySegment end64 = load(zip, limit, 56);
            split = end64.get(INT, 16) != 0;
            length = end64.get(LONG, 40);
            offset = end64.get(LONG, 48);
        }
        if (split) {
            if (after < zip.size()) {
                return null;
            }
            throw new UnsupportedFeatureException("the zip is split over several files; join them first");
        }
        if (offset < 0 || length < 0 || length > limit - offset) {
            throw damaged("it lies outside the file");
        }
        // What the offsets do not account for lies before the zip, unless the directory is where they say.
        long origin = limit - length - offset;
        if (origin > 0
                && length > 0
                && signatureAt(zip, offset) == Directory.ENTRY_SIGNATURE
                && signatureAt(zip, offset + length) != Directory.ENTRY_SIGNATURE) {
            origin = 0;
        } else if (origin > 0 && signatureAt(zip, 0) == Member.LOCAL_SIGNATURE) {
            if (after < zip.size()) {
                return null;
            }
            throw damaged("it does not describe the entry at the start of the file, which may have been cut short");
        } else if (origin > 0 && length > 0 && signatureAt(zip, origin + offset) != Directory.ENTRY_SIGNATURE) {
            throw damaged("it is not where the end record says");
        } else if (origin > 0 && startsAMember(zip, origin)) {
            return null;
        }
        byte[] comment = load(zip, at + 22, u16(end, 20)).toArray(ValueLayout.JAVA_BYTE);
        // Zeros after a chance signature, in a file of another kind, would pass for an empty zip.
        boolean chance = origin > 0 && after < zip.size() && !Arrays.equals(comment, Arrangement.ROOTED);
        if (length == 0 && (u16(end, 10) != 0 || chance)) {
            return null;
        }
        return new EndRecord(origin + offset, length, origin, after, comment);
    }

    /// Whether a local header ends at a place.
    private static boolean startsAMember(ByteSource zip, long place) {
        long reach = Math.min(place, Member.LOCAL_LENGTH + 2 * 0xffff);
        MemorySegment before = load(zip, place - reach, reach);
        for (long at = reach - Member.LOCAL_LENGTH; at >= 0; at--) {
            if (before.get(INT, at) == Member.LOCAL_SIGNATURE
                    && at + Member.LOCAL_LENGTH + u16(before, at + 26) + u16(before, at + 28) == reach) {
                return true;
            }
        }
        return false;
    }

    private static boolean goesOn(int signature) {
        return signature == Member.LOCAL_SIGNATURE
                || signature == Directory.ENTRY_SIGNATURE
                || signature == DESCRIPTOR_SIGNATURE;
    }

    /// The locator's offset may leave out bytes before the zip, but the record always reaches up to the locator.
    private static long findZip64(ByteSource zip, long locator) {
        long declared = load(zip, locator, 20).get(LONG, 8);
        if (declared == locator - 56 && signatureAt(zip, declared) == ZIP64_SIGNATURE) {
            return declared;
        }
        long from = Math.max(0, locator - 0xffff);
        MemorySegment before = load(zip, from, locator - from);
        for (long at = before.byteSize() - 56; at >= 0; at--) {
            if (before.get(INT, at) == ZIP64_SIGNATURE && before.get(LONG, at + 4) == before.byteSize() - at - 12) {
                return from + at;
            }
        }
        if (declared > locator - 56 || signatureAt(zip, declared) != ZIP64_SIGNATURE) {
            throw damaged("its ZIP64 record is missing");
        }
        return declared;
    }

    /// Gives 0 outside the file.
    static int signatureAt(ByteSource zip, long at) {
        return at < 0 || at > zip.size() - 4 ? 0 : load(zip, at, 4).get(INT, 0);
    }

    private static MemorySegment load(ByteSource zip, long start, long length) {
        return MemorySegment.ofArray(
                length == 0 ? new byte[0] : zip.slice(start, length).toByteArray());
    }
}
