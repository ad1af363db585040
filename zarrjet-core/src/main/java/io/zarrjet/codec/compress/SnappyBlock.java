package io.zarrjet.codec.compress;

import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import io.airlift.compress.v3.snappy.SnappyJavaDecompressor;
import io.zarrjet.codec.Codec;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.memory.Downcall;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Scratch;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// A bare Snappy block, as Blosc holds it, through libsnappy where it loads.
///
/// Output that is too small counts as damage: the container knows the size.
public final class SnappyBlock implements Codec {
    private static final int DECODE = 0;
    private static final int ENCODE = 1;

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
        MemorySegment[] functions = Library.FUNCTIONS;
        long length = functions == null ? InJava.encode(in, out) : call(functions[ENCODE], in, out);
        if (length < 0) {
            throw new IllegalArgumentException("too little room to compress " + in.byteSize() + " bytes");
        }
        return length;
    }

    @Override
    public long decode(MemorySegment in, MemorySegment out) {
        MemorySegment[] functions = Library.FUNCTIONS;
        long length = functions == null ? InJava.decode(in, out) : call(functions[DECODE], in, out);
        if (length < 0) {
            throw new CorruptDataException(
                    "snappy data is damaged: it is malformed, cut short or longer than declared");
        }
        return length;
    }

    /// Returns the length, or -1. Both functions take the room, and leave the length, in their last argument.
    private static long call(MemorySegment function, MemorySegment in, MemorySegment out) {
        try (Scratch scratch = Scratch.take(Long.BYTES)) {
            MemorySegment length = scratch.segment();
            length.set(Layouts.LONG, 0, out.byteSize());
            int status = (int) Downcall.invoke(
                    in, out, function, in.address(), in.byteSize(), out.address(), length.address(), 0, 0, 0);
            return status == 0 ? length.get(Layouts.LONG, 0) : -1;
        }
    }

    private static final class Library {
        static final MemorySegment @Nullable [] FUNCTIONS =
                Aircompressor.functions("snappy", "snappy_uncompress", "snappy_compress");
    }

    private static final class InJava {
        static int encode(MemorySegment in, MemorySegment out) {
            return new SnappyJavaCompressor().compress(in, out);
        }

        static int decode(MemorySegment in, MemorySegment out) {
            try {
                return new SnappyJavaDecompressor().decompress(in, out);
            } catch (MalformedInputException | IllegalArgumentException e) {
                return -1;
            }
        }
    }
}
