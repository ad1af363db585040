package io.zarrjet.codec.compress;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.checksum.Checksum32;
import io.zarrjet.codec.contract.CodecConfiguration;
import io.zarrjet.codec.contract.NumberAware;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;
import java.util.zip.Adler32;
import java.util.zip.CRC32;

/// `gzip` and `zlib`. Either reads the other's bytes, as some writers confuse the two, and any number of gzip
/// members.
public final class DeflateCodec implements NumberAware {
    /// libdeflate goes beyond zlib's 9, and TensorStore and others only read the level, so higher ones do no harm.
    static final int MAX_LEVEL = 12;

    /// Deflate, no flags, no time and no operating system, so that the bytes never vary.
    static final byte[] GZIP_HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, (byte) 0xff};

    static final int GZIP_TRAILER = 8;
    /// Deflate with the full window, at a fast level.
    private static final byte[] ZLIB_HEADER = {0x78, 0x5e};
    /// Above this, zlib stores labels smaller than `deflate_runs.c` does.
    private static final int LAST_QUICK_LEVEL = 5;

    /// Up to here zlib takes every match of three bytes, and so stores noisy images of bytes smaller than libdeflate.
    private static final int LAST_GREEDY_LEVEL = 3;

    private final boolean gzip;
    private final int level;
    /// The size of the numbers that the input is likely to hold, or 0.
    private final int numberSize;

    /// The sizes of one gzip member or zlib stream.
    record Member(long encodedSize, long decodedSize) {}

    private DeflateCodec(boolean gzip, int level, int numberSize) {
        this.gzip = gzip;
        this.level = level;
        this.numberSize = numberSize;
    }

    public static Codec of(boolean gzip, CodecConfiguration settings) {
        int level = settings.integer("level", -1, MAX_LEVEL, 1);
        return new DeflateCodec(gzip, level < 0 ? 6 : level, 0);
    }

    public static Codec zlib(int level) {
        return new DeflateCodec(false, level, 0);
    }

    @Override
    public Codec forNumbers(int size) {
        return new DeflateCodec(gzip, level, size);
    }

    @Override
    public long maxEncodedSize(long decodedSize) {
        // Both libraries fall back on stored blocks, which cost 5 bytes for 5,000 or more.
        return decodedSize + (decodedSize >> 9) + 64;
    }

    @Override
    public long encode(MemorySegment in, MemorySegment out) {
        long length = level > 0 && level <= LAST_QUICK_LEVEL ? encodeRuns(in, out) : 0;
        if (length > 0) {
            return length;
        }
        boolean suitsZlib = numberSize == 1 && level > 0 && level <= LAST_GREEDY_LEVEL;
        return Libdeflate.isAvailable() && !suitsZlib
                ? Libdeflate.encode(gzip, level, in, out)
                : JdkDeflate.encode(gzip, Math.min(level, 9), in, out);
    }

    /// Returns 0 unless the input is labels or the like.
    private long encodeRuns(MemorySegment in, MemorySegment out) {
        byte[] header = gzip ? GZIP_HEADER : ZLIB_HEADER;
        long room = out.byteSize() - header.length - GZIP_TRAILER;
        long length = room <= 0 ? 0 : CodecKernels.deflateRuns(in, out.asSlice(header.length, room), numberSize);
        if (length == 0) {
            return 0;
        }
        out.copyFrom(MemorySegment.ofArray(header));
        long end = header.length + length;
        if (gzip) {
            return endMember(in, out, end);
        }
        out.set(Layouts.INT, end, Integer.reverseBytes(Checksum32.compute(new Adler32(), in)));
        return end + Integer.BYTES;
    }

    /// Writes the end of a gzip member, and returns the member's length.
    static long endMember(MemorySegment in, MemorySegment out, long at) {
        out.set(Layouts.INT, at, Checksum32.compute(new CRC32(), in));
        out.set(Layouts.INT, at + Integer.BYTES, (int) in.byteSize());
        return at + GZIP_TRAILER;
    }

    @Override
    public long decode(MemorySegment in, MemorySegment out) {
        if (in.byteSize() < 2) {
            throw damaged(gzip, "it is cut short");
        }
        boolean members = startsMember(in, 0);
        if (gzip && !members && (in.get(Layouts.BYTE, 0) & 0x0f) != 8) {
            throw damaged(true, "it does not start with a gzip header");
        }
        long read = 0;
        long written = 0;
        do {
            Member member = Libdeflate.isAvailable()
                    ? Libdeflate.decode(members, in.asSlice(read), out.asSlice(written))
                    : JdkDeflate.decode(members, in.asSlice(read), out.asSlice(written));
            if (member == null) {
                return OUTPUT_TOO_SMALL;
            }
            read += member.encodedSize;
            written += member.decodedSize;
            // Zeros may pad a member, as the gzip program and Python allow.
            while (read < in.byteSize() && in.get(Layouts.BYTE, read) == 0) {
                read++;
            }
        } while (members && startsMember(in, read));
        if (read < in.byteSize()) {
            throw damaged(members, in.byteSize() - read + " stray bytes follow its end");
        }
        return written;
    }

    private static boolean startsMember(MemorySegment in, long at) {
        return at + 2 <= in.byteSize()
                && in.get(Layouts.BYTE, at) == 0x1f
                && in.get(Layouts.BYTE, at + 1) == (byte) 0x8b;
    }

    static CorruptDataException damaged(boolean gzip, String why) {
        return new CorruptDataException((gzip ? "gzip" : "zlib") + " data is damaged: " + why);
    }
}
