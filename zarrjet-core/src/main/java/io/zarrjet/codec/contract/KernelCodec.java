package io.zarrjet.codec.contract;

import io.zarrjet.codec.Codec;
import org.jspecify.annotations.Nullable;

/// A codec whose usual output `chunks.c` can read.
public interface KernelCodec extends Codec {
    /// At least the working memory of zstd's decoder, which checks that.
    long ZSTD_BYTES = 320 << 10;

    /// Null if values that were written with these settings would be declined. It may load a library.
    @Nullable
    Format kernelFormat();

    /// Blosc's frames, or else zstd's.
    ///
    /// @param lz4 the address of liblz4's function that decodes a block, or 0
    /// @param lz4Prefix that of the one that decodes its start
    record Format(boolean isBlosc, long lz4, long lz4Prefix) {}
}
