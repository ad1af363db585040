package io.zarrjet.codec;

import java.lang.foreign.MemorySegment;

/// Turns bytes into other bytes and back: a compressor, a checksum or a shuffle. Immutable and thread-safe.
///
/// Both segments of a call are native, do not overlap, and are valid only during the call. The input may be read-only,
/// and the output holds old bytes.
public interface Codec {
    /// What [#decode] returns when the output has too little room.
    long OUTPUT_TOO_SMALL = -1;

    /// The most bytes that encoding `decodedSize` bytes can give.
    ///
    /// @throws io.zarrjet.io.UnsupportedFeatureException if this codec cannot encode so many. An array with such
    ///     chunks is then refused when it is created.
    long maxEncodedSize(long decodedSize);

    /// Whether encoding always gives exactly [#maxEncodedSize] bytes.
    default boolean isFixedSize() {
        return false;
    }

    /// Encodes all of `in` to the start of `out`, which has [#maxEncodedSize] bytes, and returns the length. The
    /// same input must always give the same bytes.
    long encode(MemorySegment in, MemorySegment out);

    /// Decodes all of `in` to the start of `out`, and returns the length, or [#OUTPUT_TOO_SMALL].
    ///
    /// @throws io.zarrjet.io.CorruptDataException if `in` is damaged
    long decode(MemorySegment in, MemorySegment out);
}
