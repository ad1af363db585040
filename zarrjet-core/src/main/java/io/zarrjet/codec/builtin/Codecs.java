package io.zarrjet.codec.builtin;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.CodecProvider;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.blosc.BloscCodec;
import io.zarrjet.codec.checksum.Checksum32;
import io.zarrjet.codec.compress.Bzip2Codec;
import io.zarrjet.codec.compress.DeflateCodec;
import io.zarrjet.codec.compress.Lz4Codec;
import io.zarrjet.codec.compress.LzmaCodec;
import io.zarrjet.codec.compress.ZstdCodec;
import io.zarrjet.codec.filter.Filters;
import io.zarrjet.codec.shuffle.ShuffleCodec;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.DataType;
import java.util.ServiceLoader;

/// Finds the codec for a name, apart from `bytes`, `transpose`, `vlen-utf8`, `vlen-bytes` and `sharding_indexed`, which
/// belong to the chain.
public final class Codecs {
    private static final String NUMCODECS = "numcodecs.";

    private Codecs() {}

    /// Makes a codec.
    ///
    /// @param type the elements' type at this point of the chain
    /// @param zarrFormat 2 or 3. In v3 a [io.zarrjet.codec.Filter] gets and gives little-endian elements. In v2 it
    ///     gets the bytes as they would be stored, so the byte orders in its configuration count.
    /// @throws UnsupportedFeatureException if there is no such codec
    public static Codec create(CodecSpec spec, DataType type, int zarrFormat) {
        return create(spec, type, zarrFormat, false);
    }

    /// Makes a codec that is given bytes. `bigEndian` tells their order to a filter whose settings do not.
    public static Codec create(CodecSpec spec, DataType type, int zarrFormat, boolean bigEndian) {
        String name = spec.name();
        String id = name.startsWith(NUMCODECS) ? name.substring(NUMCODECS.length()) : name;
        Settings settings = new Settings(spec);
        // Each case calls a factory that returns an interface, so verifying this method loads no codec.
        return switch (id) {
            case "zstd" -> ZstdCodec.of(settings);
            case "gzip", "zlib" -> DeflateCodec.of(id.equals("gzip"), settings);
            case "blosc" -> BloscCodec.of(settings, type.isVariableLength() ? 1 : type.itemSize());
            case "lz4" -> Lz4Codec.of(settings);
            case "bz2" -> Bzip2Codec.of(settings);
            case "lzma" -> LzmaCodec.of(settings);
            case "shuffle" -> ShuffleCodec.of(settings, zarrFormat == 2 ? 4 : type.itemSize());
            case "crc32c", "crc32", "adler32", "fletcher32" -> Checksum32.of(id, settings);
            case "delta", "fixedscaleoffset", "quantize", "astype", "bitround", "packbits", "scale_offset" ->
                Filters.of(id, settings, type, zarrFormat, bigEndian);
            case "pickle" ->
                throw new UnsupportedFeatureException("codec \"" + name + "\" is refused: it stores Python objects,"
                        + " and decoding them would run code from the store");
            default -> provided(spec, id, type);
        };
    }

    private static Codec provided(CodecSpec spec, String id, DataType type) {
        try {
            for (CodecProvider provider : ServiceLoader.load(CodecProvider.class)) {
                if (provider.names().contains(spec.name())) {
                    return provider.create(spec, type);
                }
            }
        } catch (java.util.ServiceConfigurationError e) {
            throw new UnsupportedFeatureException(
                    "unknown codec \"" + spec.name() + "\", and a CodecProvider failed to load: " + e.getMessage(), e);
        }
        throw new UnsupportedFeatureException(
                switch (id) {
                    case "json", "json2", "msgpack", "msgpack2", "vlen-array", "categorize" ->
                        "codec \"" + spec.name() + "\" is not supported: it stores Python objects";
                    default -> "unknown codec \"" + spec.name() + "\"; a CodecProvider on the class path can add it";
                });
    }
}
