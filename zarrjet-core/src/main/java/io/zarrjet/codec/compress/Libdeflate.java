package io.zarrjet.codec.compress;

import io.zarrjet.io.memory.Downcall;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Recycler;
import io.zarrjet.io.memory.Scratch;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One gzip member or zlib stream at a time through libdeflate, which is two to three times as fast as zlib.
final class Libdeflate {
    private static final MemorySegment @Nullable [] FUNCTIONS = Aircompressor.functions(
            "deflate",
            "libdeflate_alloc_decompressor",
            "libdeflate_free_decompressor",
            "libdeflate_gzip_decompress_ex",
            "libdeflate_zlib_decompress_ex",
            "libdeflate_alloc_compressor",
            "libdeflate_free_compressor",
            "libdeflate_gzip_compress",
            "libdeflate_zlib_compress");
    private static final int NEW_DECODER = 0;
    private static final int FREE_DECODER = 1;
    private static final int GZIP_DECODE = 2;
    private static final int ZLIB_DECODE = 3;
    private static final int NEW_ENCODER = 4;
    private static final int FREE_ENCODER = 5;
    private static final int GZIP_ENCODE = 6;
    private static final int ZLIB_ENCODE = 7;

    private static final int SUCCESS = 0;
    private static final int INSUFFICIENT_SPACE = 3;

    /// For each of zlib's levels, the one that stores as little. At its own number, libdeflate may store twice as much.
    private static final int[] LEVELS = {0, 5, 5, 5, 5, 6, 7, 8, 9, 9, 10, 11, 12};

    private static final Recycler<Context> DECODERS = new Recycler<>(new Factory(NEW_DECODER, FREE_DECODER, 0));
    private static final List<Recycler<Context>> ENCODERS = new ArrayList<>();

    static {
        for (int level = 0; level <= DeflateCodec.MAX_LEVEL; level++) {
            ENCODERS.add(new Recycler<>(new Factory(NEW_ENCODER, FREE_ENCODER, LEVELS[level])));
        }
    }

    private Libdeflate() {}

    static boolean isAvailable() {
        return FUNCTIONS != null;
    }

    static long encode(boolean gzip, int level, MemorySegment in, MemorySegment out) {
        Context context = ENCODERS.get(level).take();
        try {
            long length = call(gzip ? GZIP_ENCODE : ZLIB_ENCODE, context, in, out, 0, 0);
            if (length == 0) {
                throw new IllegalArgumentException("too little room to compress " + in.byteSize() + " bytes");
            }
            return length;
        } finally {
            ENCODERS.get(level).give(context);
        }
    }

    /// Decodes the member at the start of `in`, or returns null if `out` is too small for it.
    static DeflateCodec.@Nullable Member decode(boolean gzip, MemorySegment in, MemorySegment out) {
        Context context = DECODERS.take();
        try (Scratch scratch = Scratch.take(2 * Long.BYTES)) {
            MemorySegment sizes = scratch.segment();
            int result = (int) call(
                    gzip ? GZIP_DECODE : ZLIB_DECODE, context, in, out, sizes.address(), sizes.address() + Long.BYTES);
            return switch (result) {
                case SUCCESS -> new DeflateCodec.Member(sizes.get(Layouts.LONG, 0), sizes.get(Layouts.LONG, 8));
                case INSUFFICIENT_SPACE -> null;
                default -> throw DeflateCodec.damaged(gzip, "it is malformed, cut short or fails its checksum");
            };
        } finally {
            DECODERS.give(context);
        }
    }

    private static long call(int index, Context context, MemorySegment in, MemorySegment out, long read, long written) {
        return Downcall.invoke(
                in,
                out,
                function(index),
                context.address,
                in.address(),
                in.byteSize(),
                out.address(),
                out.byteSize(),
                read,
                written);
    }

    private static MemorySegment function(int index) {
        return Objects.requireNonNull(FUNCTIONS)[index];
    }

    private record Context(long address, int free) implements AutoCloseable {
        @Override
        public void close() {
            Downcall.invoke(function(free), address, 0, 0, 0, 0, 0, 0);
        }
    }

    private record Factory(int allocate, int free, int level) implements Supplier<Context> {
        @Override
        public Context get() {
            long address = Downcall.invoke(function(allocate), level, 0, 0, 0, 0, 0, 0);
            if (address == 0) {
                throw new OutOfMemoryError("cannot allocate a libdeflate context");
            }
            return new Context(address, free);
        }
    }
}
