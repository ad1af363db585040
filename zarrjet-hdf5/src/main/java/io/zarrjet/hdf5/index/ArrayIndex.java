package io.zarrjet.hdf5.index;

import io.zarrjet.hdf5.structure.AddressSpace;
import io.zarrjet.hdf5.structure.FieldReader;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.reference.ChunkTable;

/// Reads the fixed and the extensible array of chunks, a block or page at a time, as appendix C of the HDF5 file
/// format lays them out.
final class ArrayIndex {
    /// A signature, a version and a client id.
    private static final int PREFIX = 6;

    private static final int CHECKSUM = 4;

    /// HDF5 numbers the entries of an array in 32 bits, and those of a page in 10.
    private static final int MAX_BITS = 48;

    private final AddressSpace space;
    private final int addressSize;
    private final FieldReader header;
    private final boolean filtered;
    private final int entrySize;

    /// The entries from here on lie outside the dataset.
    private final long limit;

    private ArrayIndex(AddressSpace space, String signature, long address, long size, long limit) {
        this.space = space;
        this.limit = limit;
        addressSize = space.addressSize();
        header = AddressSpace.expect(signature, 0, space.readChecked(address, PREFIX + size + addressSize));
        filtered = header.u8() == 1;
        entrySize = header.u8();
        if (entrySize < addressSize) {
            throw new CorruptDataException("the chunk index has entries of " + entrySize + " bytes");
        }
    }

    static void readFixed(AddressSpace space, long address, long limit, ChunkTable.Builder table) {
        new ArrayIndex(space, "FAHD", address, 2L + space.lengthSize(), limit).fixed(table);
    }

    static void readExtensible(AddressSpace space, long address, long limit, ChunkTable.Builder table) {
        new ArrayIndex(space, "EAHD", address, 6 + 6L * space.lengthSize(), limit).extensible(table);
    }

    private int bits() {
        int bits = header.u8();
        check(bits <= MAX_BITS, "it numbers its entries in " + bits + " bits");
        return bits;
    }

    private static void check(boolean holds, String problem) {
        if (!holds) {
            throw new CorruptDataException("the chunk index is damaged: " + problem);
        }
    }

    private void fixed(ChunkTable.Builder table) {
        long pageSize = 1L << bits();
        long count = header.length();
        check(count >= 0, "its number of entries overflows");
        long data = header.address();
        if (data == FieldReader.UNDEFINED) {
            return;
        }
        if (count <= pageSize) {
            entries(block("FADB", data, count * entrySize), 0, count, table);
            return;
        }
        long bitmapSize = Math.ceilDiv(Math.ceilDiv(count, pageSize), 8);
        byte[] bitmap = block("FADB", data, bitmapSize).bytes(bitmapSize);
        pages(data + PREFIX + addressSize + bitmapSize + CHECKSUM, bitmap, 0, 0, count, pageSize, table);
    }

    /// After a few entries in the index block come levels that double, in turn, the size and the number of their
    /// data blocks. The index block points at the data blocks of the first levels, and at a secondary block for
    /// each other.
    private void extensible(ChunkTable.Builder table) {
        int maxBits = bits();
        int inline = header.u8();
        int minEntries = header.u8();
        int minPointers = header.u8();
        long pageSize = 1L << bits();
        check(
                Integer.bitCount(minEntries) == 1 && Integer.bitCount(minPointers) == 1,
                "its least sizes are no powers of two");
        long indexAddress = header.skip(6L * space.lengthSize()).address();
        if (indexAddress == FieldReader.UNDEFINED) {
            return;
        }
        int levels = 1 + maxBits - Integer.numberOfTrailingZeros(minEntries);
        int directLevels = 2 * Integer.numberOfTrailingZeros(minPointers);
        long pointers = 2L * (minPointers - 1) + levels - directLevels;
        FieldReader index = block("EAIB", indexAddress, (long) inline * entrySize + pointers * addressSize);
        entries(index, 0, inline, table);
        long first = inline;
        for (int number = 0; number < levels && first < limit; number++) {
            Level level = new Level(
                    first,
                    1L << (number / 2),
                    (long) minEntries << ((number + 1) / 2),
                    pageSize,
                    Math.ceilDiv(maxBits, 8));
            if (number < directLevels) {
                check(level.pagesInBlock() == 0, "its pages are smaller than its first blocks");
                dataBlocks(level, index, new byte[0], table);
            } else {
                long secondary = index.address();
                if (secondary != FieldReader.UNDEFINED) {
                    table.addPart(first, part -> secondaryBlock(level, secondary, part));
                }
            }
            first += level.blocks * level.blockSize;
        }
    }

    /// @param positionSize the width of a block's own note of its first entry
    private record Level(long first, long blocks, long blockSize, long pageSize, int positionSize) {
        long pagesInBlock() {
            return blockSize > pageSize ? blockSize / pageSize : 0;
        }
    }

    private void secondaryBlock(Level level, long address, ChunkTable.Builder table) {
        long bitmapSize = level.blocks * Math.ceilDiv(level.pagesInBlock(), 8);
        FieldReader body = block("EASB", address, level.positionSize + bitmapSize + level.blocks * addressSize);
        dataBlocks(level, body, body.skip(level.positionSize).bytes(bitmapSize), table);
    }

    private void dataBlocks(Level level, FieldReader addresses, byte[] bitmap, ChunkTable.Builder table) {
        for (long i = 0; i < level.blocks; i++) {
            long data = addresses.address();
            long first = level.first + i * level.blockSize;
            if (data != FieldReader.UNDEFINED && level.pagesInBlock() > 0) {
                long body = data + PREFIX + addressSize + level.positionSize + CHECKSUM;
                pages(body, bitmap, i * level.pagesInBlock(), first, level.blockSize, level.pageSize, table);
            } else if (data != FieldReader.UNDEFINED) {
                table.addPart(first, part -> {
                    FieldReader body = block("EADB", data, level.positionSize + level.blockSize * entrySize);
                    entries(body.skip(level.positionSize), first, level.blockSize, part);
                });
            }
        }
    }

    /// The bitmap tells which pages were ever written.
    private void pages(
            long address,
            byte[] bitmap,
            long firstBit,
            long first,
            long count,
            long pageSize,
            ChunkTable.Builder table) {
        for (long page = 0; page * pageSize < count; page++) {
            long bit = firstBit + page;
            if ((bitmap[Math.toIntExact(bit / 8)] & (0x80 >> (bit % 8))) != 0) {
                long start = first + page * pageSize;
                long size = Math.min(pageSize, count - page * pageSize);
                long at = address + page * (pageSize * entrySize + CHECKSUM);
                table.addPart(start, part -> entries(space.readChecked(at, size * entrySize), start, size, part));
            }
        }
    }

    private void entries(FieldReader body, long first, long count, ChunkTable.Builder table) {
        for (long number = first; number < first + count; number++) {
            long address = body.address();
            long size = filtered ? body.unsigned(entrySize - addressSize - 4) : 0;
            long mask = filtered ? body.u32() : 0;
            if (address != FieldReader.UNDEFINED && number < limit) {
                table.addRow(number, address, size, mask);
            }
        }
    }

    /// A block's body, which follows the address of its header.
    private FieldReader block(String signature, long address, long size) {
        return AddressSpace.expect(signature, 0, space.readChecked(address, PREFIX + addressSize + size))
                .skip(1 + addressSize);
    }
}
