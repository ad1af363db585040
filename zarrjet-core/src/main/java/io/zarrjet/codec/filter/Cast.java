package io.zarrjet.codec.filter;

import io.zarrjet.codec.Filter;
import io.zarrjet.codec.builtin.Settings;
import io.zarrjet.nd.DataType;

/// numcodecs' `astype`.
final class Cast extends ElementwiseFilter {
    private Cast(Settings settings, DataType type, Element decoded, Element encoded) {
        super(settings, type, decoded, encoded);
    }

    static Filter of(Settings settings, DataType type, Element decoded, Element encoded) {
        return new Cast(settings, type, decoded, encoded);
    }

    @Override
    long encode(long bits) {
        return encoded.cast(decoded, bits);
    }

    @Override
    long decode(long bits) {
        return decoded.cast(encoded, bits);
    }
}
