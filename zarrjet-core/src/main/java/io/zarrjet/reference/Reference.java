package io.zarrjet.reference;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.reference.external.Target;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.ValuePlacements;

/// Where the value of a key comes from.
public sealed interface Reference {
    /// The value's length.
    long size();

    /// Bytes that are at hand.
    record Inline(ByteSource bytes) implements Reference {
        @Override
        public long size() {
            return bytes.size();
        }
    }

    /// A range of a file that has not been opened, and may not even exist.
    ///
    /// @param length may be [Target#WHOLE]. Then only a request tells the [#size].
    record InTarget(Target target, long offset, long length) implements Reference, ValuePlacements.Placement {
        /// Whether any file could have such a range.
        public static boolean isRange(long offset, long length) {
            return offset >= 0 && length >= 0 && offset + length >= 0;
        }

        @Override
        public long size() {
            if (length != Target.WHOLE) {
                return length;
            }
            try (Snapshot file = target.open(0, length, ByteRange.NONE)) {
                return file.size();
            }
        }

        /// Differs whenever the reference does.
        String version() {
            return offset + " " + target.version();
        }

        @Override
        public ByteSource file() {
            return target.ranges();
        }

        @Override
        public ByteSource value(ByteSource range) {
            return range;
        }
    }

    /// A range of an open file. The value is `header`, then the range, then `padding` zeros.
    ///
    /// @param header what the chunk's codec needs, but the format keeps elsewhere. It must not change.
    /// @param padding makes up a whole chunk where the format stores the last one short
    record InFile(ReferencedFile file, long offset, long length, byte[] header, long padding)
            implements Reference, ValuePlacements.Placement {
        private static final byte[] NO_HEADER = {};

        /// @throws io.zarrjet.io.CorruptDataException if the file is too short
        public InFile {
            file.checkRange(offset, length);
        }

        public InFile(ReferencedFile file, long offset, long length) {
            this(file, offset, length, NO_HEADER, 0);
        }

        public InFile withHeader(byte[] bytes) {
            return new InFile(file, offset, length, bytes, padding);
        }

        public InFile paddedTo(long size) {
            return new InFile(file, offset, length, header, size - header.length - length);
        }

        @Override
        public long size() {
            return header.length + length + padding;
        }

        @Override
        public ByteSource value(ByteSource range) {
            return new ReferencedValue(this, range, null);
        }
    }
}
