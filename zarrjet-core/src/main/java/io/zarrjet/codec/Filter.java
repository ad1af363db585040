package io.zarrjet.codec;

import io.zarrjet.nd.DataType;

/// A codec that turns elements into other elements, seen as one flat little-endian run.
///
/// In Zarr v3 it stands before the `bytes` codec, and in Zarr v2 among the filters. A v2 array that
/// would give it big-endian elements is refused.
public interface Filter extends Codec {
    /// The type of the elements that encoding gives.
    DataType encodedType();

    /// Whether each element is encoded by itself, so that the fill value can be encoded like any other.
    default boolean isElementwise() {
        return false;
    }

    @Override
    default boolean isFixedSize() {
        return true;
    }
}
