package io.zarrjet.io;

/// A range of a value whose size is not known yet. It is cut to the value's size once that is known.
///
/// @param start the first byte, or -1 for the last `length` bytes
/// @param length the most bytes wanted
public record ByteRange(long start, long length) {
    /// The whole value.
    public static final ByteRange ALL = new ByteRange(0, Long.MAX_VALUE);

    /// No bytes: only whether the value exists, its size and its version.
    public static final ByteRange NONE = new ByteRange(0, 0);

    /// Checks the bounds.
    public ByteRange {
        if (start < -1 || length < 0) {
            throw new IllegalArgumentException("no such byte range: start " + start + ", length " + length);
        }
    }

    /// The last `length` bytes.
    public static ByteRange suffix(long length) {
        return new ByteRange(-1, length);
    }

    /// Whether this counts from the end.
    public boolean isSuffix() {
        return start < 0;
    }

    /// Where the range starts in a value of `size` bytes.
    public long startIn(long size) {
        return isSuffix() ? Math.max(0, size - length) : Math.min(start, size);
    }

    /// How long the range is in a value of `size` bytes.
    public long lengthIn(long size) {
        return Math.min(length, size - startIn(size));
    }
}
