package io.zarrjet.codec.compress;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.zarrjet.codec.Codec;
import io.zarrjet.codec.contract.CodecConfiguration;
import io.zarrjet.codec.contract.KernelCodec;
import io.zarrjet.codec.contract.NumberAware;
import io.zarrjet.codec.contract.PrefixCodec;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.NativeAccessWarning;
import io.zarrjet.io.memory.Recycler;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/// Zstandard, straight between native segments. Decoding takes any number of frames, with or without a declared
/// size.
public final class ZstdCodec implements KernelCodec, NumberAware, PrefixCodec {
    /// The largest segment that can be viewed as a buffer, which is all that a reusable context accepts.
    private static final long MAX_BUFFER = Integer.MAX_VALUE - 8;

    private static final int MIN_LEVEL = -131072;
    private static final int MAX_LEVEL = 22;

    private static final Format FORMAT = new Format(false, 0, 0);

    private final int level;
    private final boolean checksum;

    /// The size of the little-endian numbers that the input is likely to hold, or 0.
    private final int numberSize;

    private ZstdCodec(int level, boolean checksum, int numberSize) {
        this.level = level;
        this.checksum = checksum;
        this.numberSize = numberSize;
    }

    public static Codec of(CodecConfiguration settings) {
        // Like the library, take a level beyond its range as the nearest one.
        int level = settings.integer("level", Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
        return new ZstdCodec(Math.clamp(level, MIN_LEVEL, MAX_LEVEL), settings.bool("checksum", false), 0);
    }

    /// Without a checksum.
    public static Codec of(int level) {
        return new ZstdCodec(level, false, 0);
    }

    @Override
    public Codec forNumbers(int size) {
        return new ZstdCodec(level, checksum, size);
    }

    /// For Blosc's frames of such streams. Null without our own decoder.
    public static @Nullable Format inBlosc() {
        return CodecKernels.hasZstd() ? new Format(true, 0, 0) : null;
    }

    @Override
    public @Nullable Format kernelFormat() {
        return checksum || !CodecKernels.hasZstd() ? null : FORMAT;
    }

    @Override
    public long maxEncodedSize(long decodedSize) {
        // ZSTD_COMPRESSBOUND, spelled out so that opening an array does not load the library.
        long small = 128 << 10;
        return decodedSize + (decodedSize >> 8) + (decodedSize < small ? (small - decodedSize) >> 11 : 0);
    }

    @Override
    public long encode(MemorySegment in, MemorySegment out) {
        if (Libzstd.isAvailable()) {
            return Libzstd.encode(level, checksum, numberSize, in, out);
        }
        if (!Library.LOADED) {
            return JavaZstd.encode(in, out);
        }
        try {
            if (in.byteSize() == 0 || Math.max(in.byteSize(), out.byteSize()) > MAX_BUFFER) {
                return checked(Zstd.compressUnsafe(
                        addressOf(out), out.byteSize(), addressOf(in), in.byteSize(), level, checksum));
            }
            ZstdCompressCtx context = Contexts.ENCODERS.take();
            try {
                return context.setLevel(level)
                        .setChecksum(checksum)
                        .compressDirectByteBuffer(
                                out.asByteBuffer(), 0, (int) out.byteSize(), in.asByteBuffer(), 0, (int) in.byteSize());
            } finally {
                Contexts.ENCODERS.give(context);
            }
        } catch (ZstdException e) {
            throw new ZarrException("zstd cannot compress " + in.byteSize() + " bytes: " + e.getMessage(), e);
        } finally {
            Reference.reachabilityFence(in);
            Reference.reachabilityFence(out);
        }
    }

    @Override
    public long decode(MemorySegment in, MemorySegment out) {
        if (in.byteSize() == 0) {
            throw new CorruptDataException("zstd data is empty");
        }
        long length = CodecKernels.decodeZstd(in, out, out.byteSize());
        if (length >= 0) {
            return length;
        }
        if (Libzstd.isAvailable()) {
            return Libzstd.decode(in, out);
        }
        if (!Library.LOADED) {
            return JavaZstd.decode(in, out);
        }
        try {
            if (out.byteSize() == 0 || Math.max(in.byteSize(), out.byteSize()) > MAX_BUFFER) {
                return checked(Zstd.decompressUnsafe(addressOf(out), out.byteSize(), addressOf(in), in.byteSize()));
            }
            ZstdDecompressCtx context = Contexts.DECODERS.take();
            try {
                return context.decompressDirectByteBuffer(
                        out.asByteBuffer(), 0, (int) out.byteSize(), in.asByteBuffer(), 0, (int) in.byteSize());
            } finally {
                Contexts.DECODERS.give(context);
            }
        } catch (ZstdException e) {
            if (e.getErrorCode() == Zstd.errDstSizeTooSmall()) {
                return OUTPUT_TOO_SMALL;
            }
            throw new CorruptDataException("zstd data is damaged: " + e.getMessage(), e);
        } finally {
            Reference.reachabilityFence(in);
            Reference.reachabilityFence(out);
        }
    }

    @Override
    public long decodePrefix(MemorySegment in, MemorySegment out, long wanted) {
        long length = CodecKernels.decodeZstd(in, out, wanted);
        if (length >= wanted) {
            return length;
        }
        return Libzstd.isAvailable() ? Libzstd.decodePrefix(in, out, wanted) : DECLINED;
    }

    private static long addressOf(MemorySegment bytes) {
        if (!bytes.isNative() || !bytes.scope().isAlive()) {
            throw new IllegalArgumentException("a codec needs native memory that is not closed");
        }
        return bytes.address();
    }

    private static long checked(long result) {
        if (Zstd.isError(result)) {
            throw new ZstdException(result);
        }
        return result;
    }

    private static final class Library {
        static final boolean LOADED = load();

        private static boolean load() {
            try {
                com.github.luben.zstd.util.Native.load();
                return true;
            } catch (LinkageError | RuntimeException e) {
                NativeAccessWarning.warn("libzstd", e);
                return false;
            }
        }
    }

    /// A class of its own, so that only those who need zstd-jni load it.
    private static final class Contexts {
        static final Recycler<ZstdCompressCtx> ENCODERS = new Recycler<>(ZstdCompressCtx::new);
        static final Recycler<ZstdDecompressCtx> DECODERS = new Recycler<>(ZstdDecompressCtx::new);
    }
}
