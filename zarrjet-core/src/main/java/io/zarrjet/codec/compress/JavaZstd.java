package io.zarrjet.codec.compress;

import io.airlift.compress.v3.zstd.ZstdJavaCompressor;
import io.airlift.compress.v3.zstd.ZstdJavaDecompressor;
import io.zarrjet.codec.Codec;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.memory.Scratch;
import java.lang.foreign.MemorySegment;

/// Zstandard in Java, for where the C library does not load. It has one level, and always writes a checksum.
final class JavaZstd {
    private JavaZstd() {}

    static long encode(MemorySegment in, MemorySegment out) {
        checkSize(out);
        return new ZstdJavaCompressor().compress(in, out);
    }

    static long decode(MemorySegment in, MemorySegment out) {
        checkSize(in);
        checkSize(out);
        // With no room at all the decoder returns without looking at its input.
        try (Scratch spare = Scratch.take(1)) {
            long length = new ZstdJavaDecompressor().decompress(in, out.byteSize() == 0 ? spare.segment() : out);
            return length > out.byteSize() ? Codec.OUTPUT_TOO_SMALL : length;
        } catch (RuntimeException e) {
            // Damage shows as several kinds of exception, and only the message tells a lack of room from it.
            if (String.valueOf(e.getMessage()).contains("Output buffer too small")) {
                return Codec.OUTPUT_TOO_SMALL;
            }
            throw new CorruptDataException("zstd data is damaged: " + e.getMessage(), e);
        }
    }

    private static void checkSize(MemorySegment bytes) {
        if (bytes.byteSize() > Integer.MAX_VALUE) {
            throw new UnsupportedFeatureException(
                    "zstd chunks of over 2 GiB need the native library: start Java with --enable-native-access");
        }
    }
}
