package io.zarrjet.codec.compress;

import io.airlift.compress.v3.lz4.Lz4JavaCompressor;
import io.airlift.compress.v3.lz4.Lz4JavaDecompressor;
import io.zarrjet.codec.Codec;
import io.zarrjet.codec.contract.KernelCodec;
import io.zarrjet.codec.contract.PrefixCodec;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.Downcall;
import io.zarrjet.io.memory.Kernels;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A bare LZ4 block, through liblz4 where it loads.
///
/// A block does not tell its size, so output that is too small counts as damage: the container must know the size.
public final class Lz4Block implements PrefixCodec {
    /// LZ4_MAX_INPUT_SIZE.
    static final long MAX_SIZE = 0x7e000000;

    private static final int DECODE = 0;
    private static final int ENCODE_FAST = 1;
    private static final int ENCODE_HIGH = 2;
    private static final int DECODE_PREFIX = 3;

    /// liblz4 copies the match in which it stops byte by byte. A block that shrank more than this has long matches,
    /// and decodes sooner in full.
    private static final long MAX_PREFIX_RATIO = 16;

    private final int encoder;
    private final int effort;

    private Lz4Block(int encoder, int effort) {
        this.encoder = encoder;
        this.effort = effort;
    }

    /// The usual encoder. Each step of acceleration above 1 trades some size for speed.
    public static PrefixCodec fast(int acceleration) {
        return new Lz4Block(ENCODE_FAST, acceleration);
    }

    /// The high-compression encoder. Without liblz4 it is the usual one, which has the same format.
    public static Codec high(int level) {
        return new Lz4Block(ENCODE_HIGH, level);
    }

    /// Of liblz4's fast encoder, which takes the [#effort] last. It is 0 without liblz4, and for the other encoder,
    /// which is too slow to be called while a Java array is held in place.
    public long fastEncoderAddress() {
        MemorySegment[] functions = Library.FUNCTIONS;
        return functions == null || encoder != ENCODE_FAST ? 0 : functions[encoder].address();
    }

    public int effort() {
        return effort;
    }

    /// For Blosc's frames of such blocks. Null without liblz4.
    public static KernelCodec.@Nullable Format inBlosc() {
        MemorySegment[] functions = Library.FUNCTIONS;
        return functions == null
                ? null
                : new KernelCodec.Format(true, functions[DECODE].address(), functions[DECODE_PREFIX].address());
    }

    @Override
    public long maxEncodedSize(long decodedSize) {
        if (decodedSize > MAX_SIZE) {
            throw new UnsupportedFeatureException(
                    "lz4 takes at most " + MAX_SIZE + " bytes, not " + decodedSize + "; use smaller chunks, or zstd");
        }
        return decodedSize + decodedSize / 255 + 16;
    }

    @Override
    public long encode(MemorySegment in, MemorySegment out) {
        if (out.byteSize() < maxEncodedSize(in.byteSize())) {
            throw new IllegalArgumentException("too little room to compress " + in.byteSize() + " bytes");
        }
        MemorySegment[] functions = Library.FUNCTIONS;
        int length = functions == null ? InJava.encode(in, out) : encodeInC(functions[encoder], in, out);
        if (length <= 0) {
            throw new ZarrException("lz4 cannot compress " + in.byteSize() + " bytes");
        }
        return length;
    }

    /// Our kernel has a shortcut for runs, and passes all else on.
    private int encodeInC(MemorySegment function, MemorySegment in, MemorySegment out) {
        if (!Kernels.take(in, out)) {
            return call(function, in, out, effort);
        }
        long room = Math.min(out.byteSize(), Integer.MAX_VALUE);
        return (int) Downcall.invoke(
                in,
                out,
                Kernel.ENCODE,
                in.address(),
                out.address(),
                in.byteSize(),
                room,
                effort,
                function.address(),
                0);
    }

    @Override
    public long decode(MemorySegment in, MemorySegment out) {
        MemorySegment[] functions = Library.FUNCTIONS;
        int length = -1;
        if (in.byteSize() > 0 && in.byteSize() <= Integer.MAX_VALUE) {
            length = functions == null ? InJava.decode(in, out) : call(functions[DECODE], in, out, 0);
        }
        if (length < 0) {
            throw new CorruptDataException("lz4 data is damaged: it is malformed, cut short or longer than declared");
        }
        return length;
    }

    /// Takes the container's word for the size.
    @Override
    public long decodePrefix(MemorySegment in, MemorySegment out, long wanted) {
        MemorySegment[] functions = Library.FUNCTIONS;
        if (functions == null
                || in.byteSize() <= out.byteSize() / MAX_PREFIX_RATIO
                || Math.max(in.byteSize(), wanted) > Integer.MAX_VALUE) {
            return DECLINED;
        }
        return call(functions[DECODE_PREFIX], in, out.asSlice(0, wanted), (int) wanted) == wanted ? wanted : DECLINED;
    }

    private static int call(MemorySegment function, MemorySegment in, MemorySegment out, int effort) {
        long room = Math.min(out.byteSize(), Integer.MAX_VALUE);
        return (int) Downcall.invoke(in, out, function, in.address(), out.address(), in.byteSize(), room, effort, 0, 0);
    }

    private static final class Library {
        static final MemorySegment @Nullable [] FUNCTIONS = Aircompressor.functions(
                "lz4", "LZ4_decompress_safe", "LZ4_compress_fast", "LZ4_compress_HC", "LZ4_decompress_safe_partial");
    }

    private static final class Kernel {
        static final MemorySegment ENCODE = Objects.requireNonNull(Kernels.functions("lz4_encode"))[0];
    }

    private static final class InJava {
        static int encode(MemorySegment in, MemorySegment out) {
            return new Lz4JavaCompressor().compress(in, out);
        }

        static int decode(MemorySegment in, MemorySegment out) {
            try {
                return new Lz4JavaDecompressor().decompress(in, out);
            } catch (io.airlift.compress.v3.MalformedInputException | IllegalArgumentException e) {
                return -1;
            }
        }
    }
}
