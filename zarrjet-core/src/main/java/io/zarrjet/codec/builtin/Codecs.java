package io.zarrjet.codec.builtin;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.DataType;

/// Finds the codec for a name, apart from `bytes`, `transpose`, `vlen-utf8`, `vlen-bytes` and `sharding_indexed`, which
/// belong to the chain.
public final class Codecs {
    private Codecs() {}

    /// Makes a codec.
    ///
    /// @param type the elements' type at this point of the chain
    /// @param zarrFormat 2 or 3. In v3 a [io.zarrjet.codec.Filter] gets and gives little-endian elements. In v2 it
    ///     gets the bytes as they would be stored, so the byte orders in its configuration count.
    /// @throws UnsupportedFeatureException if there is no such codec
    public static Codec create(CodecSpec spec, DataType type, int zarrFormat) {
        throw new UnsupportedFeatureException("unknown codec \"" + spec.name() + "\"");
    }
}
