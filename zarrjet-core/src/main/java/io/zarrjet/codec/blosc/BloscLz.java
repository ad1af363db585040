package io.zarrjet.codec.blosc;

import io.zarrjet.codec.Codec;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;

/// BloscLZ, a relative of FastLZ. A stream is a row of tokens that starts and ends with literals.
///
/// A token's first byte below 32 is followed by that many literals and one more. Otherwise its top three bits are the
/// length of a match less 2, where 7 is continued by bytes up to the first that is not 255. Its low five bits and the
/// next byte are the distance less 1, where all ones is continued by two big-endian bytes to add.
final class BloscLz implements Codec {
    static final int MAX_LITERALS = 32;
    static final int LONG_MATCH = 7;
    static final int FAR = 8191;

    private BloscLz() {}

    static Codec of() {
        return new BloscLz();
    }

    @Override
    public long maxEncodedSize(long decodedSize) {
        return decodedSize + decodedSize / MAX_LITERALS + 16;
    }

    @Override
    public long decode(MemorySegment in, MemorySegment out) {
        long read = 0;
        long written = 0;
        while (read < in.byteSize()) {
            // The top bits of the very first byte are a format marker.
            int token = byteAt(in, read) & (read == 0 ? 31 : 255);
            read++;
            long length;
            if (token < MAX_LITERALS) {
                length = token + 1L;
                if (length > in.byteSize() - read) {
                    throw damaged("it is cut short");
                }
                if (length > out.byteSize() - written) {
                    return OUTPUT_TOO_SMALL;
                }
                MemorySegment.copy(in, read, out, written, length);
                read += length;
            } else {
                length = (token >> 5) + 2L;
                for (int more = token >> 5 == LONG_MATCH ? 255 : 0; more == 255; length += more) {
                    more = byteAt(in, read++);
                }
                int distance = (token & 31) << 8 | byteAt(in, read++);
                if (distance == FAR) {
                    distance += byteAt(in, read) << 8 | byteAt(in, read + 1);
                    read += 2;
                }
                if (distance >= written) {
                    throw damaged("a match starts before the data");
                }
                if (length > out.byteSize() - written) {
                    return OUTPUT_TOO_SMALL;
                }
                repeat(out, written - distance - 1, written, written + length);
            }
            written += length;
        }
        return written;
    }

    /// A match may overlap itself. Each copy takes all that is there so far, so a run doubles at every step.
    private static void repeat(MemorySegment out, long from, long start, long end) {
        for (long at = start; at < end; ) {
            long length = Math.min(at - from, end - at);
            MemorySegment.copy(out, from, out, at, length);
            at += length;
        }
    }

    private static int byteAt(MemorySegment in, long at) {
        if (at >= in.byteSize()) {
            throw damaged("it is cut short");
        }
        return in.get(Layouts.BYTE, at) & 0xff;
    }

    private static CorruptDataException damaged(String why) {
        return new CorruptDataException("blosclz data is damaged: " + why);
    }

    @Override
    public long encode(MemorySegment in, MemorySegment out) {
        return BloscLzEncoder.encode(in, out);
    }
}
