package io.zarrjet.codec.compress;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.contract.PrefixCodec;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.Downcall;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Recycler;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The libzstd in aircompressor's jar, which unlike zstd-jni lets every parameter be set.
///
/// Slower levels differ from level 1 only in their search for matches. So noise, which has none, gets level 1 or no
/// search at all. Some kinds of numbers go to our own encoder, and for the others the default level splits no blocks.
/// `bench/sizes` compares what is stored with other programs.
final class Libzstd {
    private static final MemorySegment @Nullable [] FUNCTIONS = Aircompressor.functions(
            "zstd",
            "ZSTD_createCCtx",
            "ZSTD_freeCCtx",
            "ZSTD_CCtx_setParameter",
            "ZSTD_compress2",
            "ZSTD_versionNumber",
            "ZSTD_createDCtx",
            "ZSTD_freeDCtx",
            "ZSTD_decompressDCtx",
            "ZSTD_getErrorName",
            "ZSTD_getFrameContentSize",
            "ZSTD_findFrameCompressedSize",
            "ZSTD_decompressBegin",
            "ZSTD_nextSrcSizeToDecompress",
            "ZSTD_decompressContinue");
    private static final int NEW = 0;
    private static final int FREE = 1;
    private static final int SET = 2;
    private static final int COMPRESS = 3;
    private static final int VERSION = 4;
    private static final int NEW_DECODER = 5;
    private static final int FREE_DECODER = 6;
    private static final int DECOMPRESS = 7;
    private static final int ERROR_NAME = 8;
    private static final int DECODED_SIZE = 9;
    private static final int ENCODED_SIZE = 10;
    private static final int BEGIN = 11;
    private static final int NEXT_SIZE = 12;
    private static final int CONTINUE = 13;

    private static final int MAGIC = 0xfd2fb528;

    /// The bit in the byte after the magic number that says whether a frame ends with a checksum.
    private static final int HAS_CHECKSUM = 4;

    /// The most that a block of a frame decodes to.
    private static final long BLOCK_BYTES = 128 << 10;

    /// Errors are returned negated.
    private static final int DESTINATION_TOO_SMALL = 70;

    private static final int LEVEL = 100;
    private static final int CHECKSUM = 201;

    private static final int DEFAULT_LEVEL = 3;
    /// Higher levels also find matches of three bytes, which the test for noise does not see.
    private static final int LAST_LAZY_LEVEL = 12;
    /// Up to this size, that test stands for the search of the lazy levels, and beyond it for that of the default.
    private static final long MAX_SMALL_BYTES = 256 << 10;

    /// What follows is experimental in libzstd, so it is trusted only for the version that we checked.
    private static final boolean IS_CHECKED = FUNCTIONS != null && (int) call(VERSION, 0, 0, 0) == 10507;

    /// `ZSTD_c_blockSplitterLevel`.
    private static final int SPLITTER = 1017;

    /// As before libzstd 1.5.7, whose scan takes time and makes some label maps larger.
    private static final int NO_SPLITTING = 1;
    /// What the lazy levels choose.
    private static final int THOROUGH_SPLITTING = 5;

    private static final Recycler<Context> ENCODERS = new Recycler<>(() -> newContext(NEW, FREE));
    private static final Recycler<Context> DECODERS = new Recycler<>(() -> newContext(NEW_DECODER, FREE_DECODER));

    private Libzstd() {}

    static boolean isAvailable() {
        return FUNCTIONS != null;
    }

    /// @param numberSize the size of the little-endian numbers that the input is likely to hold, or 0
    static long encode(int level, boolean checksum, int numberSize, MemorySegment in, MemorySegment out) {
        boolean usual = level == 0 || level == DEFAULT_LEVEL;
        boolean lazy = level > DEFAULT_LEVEL + 1 && level <= LAST_LAZY_LEVEL;
        boolean small = in.byteSize() <= MAX_SMALL_BYTES;
        boolean noise = (small ? lazy : usual) && CodecKernels.isNoise(in, small);
        if (!checksum && level >= 0 && level <= DEFAULT_LEVEL) {
            long length = noise && usual
                    ? CodecKernels.encodeNoise(in, out)
                    : CodecKernels.encodeZstd(in, out, usual ? DEFAULT_LEVEL : level, numberSize);
            if (length >= 0) {
                return length;
            }
        }
        Context context = ENCODERS.take();
        long length = -1;
        try {
            if (IS_CHECKED) {
                call(SET, context.address, SPLITTER, usual ? NO_SPLITTING : noise ? THOROUGH_SPLITTING : 0);
            }
            call(SET, context.address, LEVEL, noise ? 1 : level);
            call(SET, context.address, CHECKSUM, checksum ? 1 : 0);
            length = convert(COMPRESS, context, in, out);
        } finally {
            // A context that failed is stuck in its frame, and would ignore the next settings.
            if (length < 0) {
                context.close();
            } else {
                ENCODERS.give(context);
            }
        }
        if (length < 0) {
            throw new ZarrException("zstd cannot compress " + in.byteSize() + " bytes: " + describe(length));
        }
        return length;
    }

    static long decode(MemorySegment in, MemorySegment out) {
        Context context = DECODERS.take();
        try {
            long length = convert(DECOMPRESS, context, in, out);
            if (length < 0 && length != -DESTINATION_TOO_SMALL) {
                throw new CorruptDataException("zstd data is damaged: " + describe(length));
            }
            return length < 0 ? Codec.OUTPUT_TOO_SMALL : length;
        } finally {
            DECODERS.give(context);
        }
    }

    /// Decodes a single frame block by block, straight into `out`. The stable streaming functions would copy each
    /// block through a window of their own.
    static long decodePrefix(MemorySegment in, MemorySegment out, long wanted) {
        boolean reachesLastBlock = (wanted - 1) / BLOCK_BYTES == (out.byteSize() - 1) / BLOCK_BYTES;
        if (!IS_CHECKED || reachesLastBlock || !isPlainFrame(in, out.byteSize())) {
            return PrefixCodec.DECLINED;
        }
        Context context = DECODERS.take();
        try {
            call(BEGIN, context.address, 0, 0);
            long written = 0;
            for (long read = 0; written < wanted; ) {
                long next = call(NEXT_SIZE, context.address, 0, 0);
                long length = next <= 0 || next > in.byteSize() - read
                        ? -1
                        : convert(CONTINUE, context, in.asSlice(read, next), out.asSlice(written));
                if (length < 0) {
                    return PrefixCodec.DECLINED;
                }
                read += next;
                written += length;
            }
            return written;
        } finally {
            DECODERS.give(context);
        }
    }

    /// Whether `in` is one complete frame that declares this size and has no checksum.
    private static boolean isPlainFrame(MemorySegment in, long size) {
        return in.byteSize() > Integer.BYTES
                && in.get(Layouts.INT, 0) == MAGIC
                && (in.get(Layouts.BYTE, Integer.BYTES) & HAS_CHECKSUM) == 0
                && measure(DECODED_SIZE, in) == size
                && measure(ENCODED_SIZE, in) == in.byteSize();
    }

    private static long measure(int function, MemorySegment in) {
        MemorySegment target = Objects.requireNonNull(FUNCTIONS)[function];
        return Downcall.invoke(in, MemorySegment.NULL, target, in.address(), in.byteSize(), 0, 0, 0, 0, 0);
    }

    @SuppressWarnings("restricted")
    private static String describe(long error) {
        return MemorySegment.ofAddress(call(ERROR_NAME, error, 0, 0))
                .reinterpret(256)
                .getString(0);
    }

    private static Context newContext(int create, int free) {
        long address = call(create, 0, 0, 0);
        if (address == 0) {
            throw new OutOfMemoryError("cannot allocate a zstd context");
        }
        return new Context(address, free);
    }

    private static long call(int function, long a, long b, long c) {
        return Downcall.invoke(Objects.requireNonNull(FUNCTIONS)[function], a, b, c, 0, 0, 0, 0);
    }

    private static long convert(int function, Context context, MemorySegment in, MemorySegment out) {
        MemorySegment target = Objects.requireNonNull(FUNCTIONS)[function];
        return Downcall.invoke(
                in, out, target, context.address, out.address(), out.byteSize(), in.address(), in.byteSize(), 0, 0);
    }

    private record Context(long address, int free) implements AutoCloseable {
        @Override
        public void close() {
            call(free, address, 0, 0);
        }
    }
}
