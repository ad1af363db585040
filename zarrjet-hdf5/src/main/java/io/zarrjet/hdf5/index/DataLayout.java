package io.zarrjet.hdf5.index;

import io.zarrjet.hdf5.structure.AddressSpace;
import io.zarrjet.hdf5.structure.FieldReader;
import java.util.Arrays;

/// A dataset's layout message.
public sealed interface DataLayout {
    /// The elements are in the message.
    record Compact(byte[] bytes) implements DataLayout {}

    /// @param address undefined if nothing was written
    record Contiguous(long address) implements DataLayout {}

    /// @param address of the index, or of the first chunk where there is none; undefined if nothing was written
    /// @param plainEdges whether chunks that pass the dataset's edge skip all filters
    /// @param singleSize for one filtered chunk, else 0
    /// @param singleMask the filters which that chunk skips
    record Chunked(long[] shape, IndexKind kind, long address, boolean plainEdges, long singleSize, long singleMask)
            implements DataLayout {}

    /// @param heapId of the list of mappings, in the global heap
    record Virtual(FieldReader heapId) implements DataLayout {}

    /// In the order of the format's numbers.
    enum IndexKind {
        BTREE_V1,
        SINGLE_CHUNK,
        IMPLICIT,
        FIXED_ARRAY,
        EXTENSIBLE_ARRAY,
        BTREE_V2
    }

    static DataLayout parse(FieldReader message) {
        int version = message.u8();
        if (version < 1 || version > 5) {
            throw AddressSpace.unsupported("a layout of version " + version);
        }
        // The first two versions give the rank, and later the extents, for every class.
        int oldRank = version < 3 ? message.u8() : 0;
        int kind = message.u8();
        message.skip(version < 3 ? 5 : 0);
        return switch (kind) {
            case 0 ->
                new Compact(
                        message.bytes(version < 3 ? message.skip(4L * oldRank).u32() : message.u16()));
            case 1 -> new Contiguous(message.address());
            case 2 -> {
                if (version > 3) {
                    yield indexed(message);
                }
                int rank = version < 3 ? oldRank : message.u8();
                long address = message.address();
                yield new Chunked(extents(message, rank, 4), IndexKind.BTREE_V1, address, false, 0, 0);
            }
            case 3 -> new Virtual(message);
            default -> throw AddressSpace.unsupported("a layout of class " + kind);
        };
    }

    /// What an index needs of its parameters, its own header repeats.
    private static Chunked indexed(FieldReader message) {
        int flags = message.u8();
        long[] shape = extents(message, message.u8(), message.u8());
        int number = message.u8();
        if (number >= IndexKind.values().length) {
            throw AddressSpace.unsupported("a chunk index of kind " + number);
        }
        IndexKind kind = IndexKind.values()[number];
        boolean filteredSingle = kind == IndexKind.SINGLE_CHUNK && (flags & 2) != 0;
        long size = filteredSingle ? message.length() : 0;
        long mask = filteredSingle ? message.u32() : 0;
        message.skip(
                switch (kind) {
                    case FIXED_ARRAY -> 1;
                    case EXTENSIBLE_ARRAY -> 5;
                    case BTREE_V2 -> 6;
                    default -> 0;
                });
        return new Chunked(shape, kind, message.address(), (flags & 1) != 0, size, mask);
    }

    /// The last extent is an element's size.
    private static long[] extents(FieldReader message, int count, int width) {
        long[] shape = new long[Math.max(0, count - 1)];
        Arrays.setAll(shape, _ -> message.unsigned(width));
        message.skip(width);
        return shape;
    }
}
