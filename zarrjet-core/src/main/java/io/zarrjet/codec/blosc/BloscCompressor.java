package io.zarrjet.codec.blosc;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.compress.DeflateCodec;
import io.zarrjet.codec.compress.Lz4Block;
import io.zarrjet.codec.compress.SnappyBlock;
import io.zarrjet.codec.compress.ZstdCodec;

/// The compressors that a frame's streams may use.
enum BloscCompressor {
    BLOSCLZ(0, false),
    LZ4(1, false),
    LZ4HC(1, true),
    SNAPPY(2, false),
    ZLIB(3, true),
    ZSTD(4, true);

    /// The number in the header's flags.
    final int format;
    /// Whether it aims at size more than speed, and so gains from larger blocks.
    final boolean thorough;

    BloscCompressor(int format, boolean thorough) {
        this.format = format;
        this.thorough = thorough;
    }

    static BloscCompressor ofFormat(int format) {
        for (BloscCompressor compressor : values()) {
            if (compressor.format == format) {
                return compressor;
            }
        }
        throw BloscHeader.damaged("its header names the unknown compressor " + format);
    }

    /// The codec for Blosc's level 1 to 9, which maps to each library's own scale as it does in c-blosc.
    Codec at(int level) {
        return switch (this) {
            case BLOSCLZ -> BloscLz.of();
            case LZ4 -> Lz4Block.fast(10 - level);
            case LZ4HC -> Lz4Block.high(level);
            case SNAPPY -> SnappyBlock.of();
            case ZLIB -> DeflateCodec.zlib(level);
            case ZSTD -> ZstdCodec.of(level < 9 ? 2 * level - 1 : 22);
        };
    }
}
