package io.zarrjet.codec.compress;

import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import io.airlift.compress.v3.snappy.SnappyJavaDecompressor;
import io.zarrjet.codec.Codec;
import io.zarrjet.io.CorruptDataException;
import java.lang.foreign.MemorySegment;

/// A bare Snappy block, as Blosc holds it. Output that is too small counts as damage: the container knows the size.
public final class SnappyBlock implements Codec {
    private SnappyBlock() {}

    public static Codec of() {
        return new SnappyBlock();
    }

    @Override
    public long maxEncodedSize(long decodedSize) {
        return 32 + decodedSize + decodedSize / 6;
    }

    @Override
    public long encode(MemorySegment in, MemorySegment out) {
        return new SnappyJavaCompressor().compress(in, out);
    }

    @Override
    public long decode(MemorySegment in, MemorySegment out) {
        try {
            return new SnappyJavaDecompressor().decompress(in, out);
        } catch (MalformedInputException | IllegalArgumentException e) {
            throw new CorruptDataException("snappy data is damaged: " + e.getMessage(), e);
        }
    }
}
