package io.zarrjet.codec.compress;

import io.zarrjet.codec.checksum.Checksum32;
import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/// What [Libdeflate] does, on the JDK's zlib, for platforms where that library does not load.
final class JdkDeflate {
    private static final long WINDOW = 1L << 30;
    private static final int HAS_CRC = 2;
    private static final int HAS_EXTRA = 4;
    private static final int HAS_NAME = 8;
    private static final int HAS_COMMENT = 16;
    private static final int RESERVED = 0xe0;

    private JdkDeflate() {}

    static long encode(boolean gzip, int level, MemorySegment in, MemorySegment out) {
        long written = 0;
        if (gzip) {
            out.copyFrom(MemorySegment.ofArray(DeflateCodec.GZIP_HEADER));
            written = DeflateCodec.GZIP_HEADER.length;
        }
        try (Deflater deflater = new Deflater(level, gzip)) {
            long given = 0;
            while (!deflater.finished()) {
                if (deflater.needsInput()) {
                    ByteBuffer next = window(in, given);
                    given += next.remaining();
                    deflater.setInput(next);
                    if (given == in.byteSize()) {
                        deflater.finish();
                    }
                }
                if (written == out.byteSize()) {
                    throw new IllegalArgumentException("too little room to compress " + in.byteSize() + " bytes");
                }
                written += deflater.deflate(window(out, written));
            }
        }
        return gzip ? DeflateCodec.endMember(in, out, written) : written;
    }

    /// Decodes the member at the start of `in`, or returns null if `out` is too small for it.
    static DeflateCodec.@Nullable Member decode(boolean gzip, MemorySegment in, MemorySegment out) {
        long start = gzip ? headerSize(in) : 0;
        long written = 0;
        long read;
        try (Inflater inflater = new Inflater(gzip)) {
            while (!inflater.finished()) {
                long before = inflater.getBytesRead();
                inflater.setInput(window(in, start + before));
                boolean full = written == out.byteSize();
                int count = inflater.inflate(full ? ByteBuffer.allocate(1) : window(out, written));
                if (full && count > 0) {
                    return null;
                }
                if (count == 0 && inflater.getBytesRead() == before && !inflater.finished()) {
                    throw DeflateCodec.damaged(gzip, "it is cut short");
                }
                written += count;
            }
            read = start + inflater.getBytesRead();
        } catch (DataFormatException e) {
            throw DeflateCodec.damaged(gzip, String.valueOf(e.getMessage()));
        }
        if (gzip
                && (read + DeflateCodec.GZIP_TRAILER > in.byteSize()
                        || in.get(Layouts.INT, read) != Checksum32.compute(new CRC32(), out.asSlice(0, written))
                        || in.get(Layouts.INT, read + 4) != (int) written)) {
            throw DeflateCodec.damaged(true, "it is cut short or fails its checksum");
        }
        return new DeflateCodec.Member(gzip ? read + DeflateCodec.GZIP_TRAILER : read, written);
    }

    private static long headerSize(MemorySegment in) {
        int flags = byteAt(in, 3);
        if (byteAt(in, 2) != 8 || (flags & RESERVED) != 0) {
            throw DeflateCodec.damaged(true, "its header is malformed");
        }
        long at = DeflateCodec.GZIP_HEADER.length;
        if ((flags & HAS_EXTRA) != 0) {
            at += 2L + byteAt(in, at) + (byteAt(in, at + 1) << 8);
        }
        for (int strings = Integer.bitCount(flags & (HAS_NAME | HAS_COMMENT)); strings > 0; at++) {
            if (byteAt(in, at) == 0) {
                strings--;
            }
        }
        return Math.min(in.byteSize(), (flags & HAS_CRC) != 0 ? at + 2 : at);
    }

    private static int byteAt(MemorySegment in, long at) {
        if (at >= in.byteSize()) {
            throw DeflateCodec.damaged(true, "it is cut short");
        }
        return in.get(Layouts.BYTE, at) & 0xff;
    }

    private static ByteBuffer window(MemorySegment bytes, long from) {
        return bytes.asSlice(from, Math.min(WINDOW, bytes.byteSize() - from)).asByteBuffer();
    }
}
