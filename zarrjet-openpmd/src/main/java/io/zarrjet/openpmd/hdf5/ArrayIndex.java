package io.zarrjet.openpmd.hdf5;

import io.jhdf.checksum.ChecksumUtils;
import io.zarrjet.io.CorruptDataException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/// Reads the fixed and the extensible array index of chunks, as appendix C of the HDF5 file format lays them out.
///
/// jHDF 0.13 has readers for both, but the extensible one stops at the first unwritten chunk, which would turn the
/// data behind it into fill values, and neither knows of pages that were never written.
final class ArrayIndex {
    /// A signature, a version and a client id.
    private static final int PREFIX = 6;

    private static final int CHECKSUM = 4;

    private final Storage storage;
    private final long chunkBytes;
    private final Sink sink;
    private final int offsetSize;
    private boolean filtered;
    private int entrySize;

    interface Sink {
        void accept(long number, ChunkIndex.Entry entry);
    }

    ArrayIndex(Storage storage, long chunkBytes, Sink sink) {
        this.storage = storage;
        this.chunkBytes = chunkBytes;
        this.sink = sink;
        offsetSize = storage.getSizeOfOffsets();
    }

    void readFixed(long address) {
        ByteBuffer header = header("FAHD", address, 2L + storage.getSizeOfLengths() + offsetSize);
        long pageSize = 1L << header.get();
        long count = number(header, storage.getSizeOfLengths());
        long data = address(header);
        if (data < 0) {
            return;
        }
        if (count <= pageSize) {
            entries(block("FADB", data, count * entrySize), 0, count);
            return;
        }
        long bitmapSize = Math.ceilDiv(Math.ceilDiv(count, pageSize), 8);
        ByteBuffer bitmap = block("FADB", data, bitmapSize).slice();
        pages(data + PREFIX + offsetSize + bitmapSize + CHECKSUM, bitmap, 0, 0, count, pageSize);
    }

    /// After a few entries in the index block come levels that double, in turn, the size and the number of their
    /// data blocks. The index block points at the data blocks of the first levels, and at a secondary block for
    /// each other.
    void readExtensible(long address) {
        ByteBuffer header = header("EAHD", address, 6 + 6L * storage.getSizeOfLengths() + offsetSize);
        int maxBits = Byte.toUnsignedInt(header.get());
        int inline = Byte.toUnsignedInt(header.get());
        int minEntries = Byte.toUnsignedInt(header.get());
        int minPointers = Byte.toUnsignedInt(header.get());
        long pageSize = 1L << header.get();
        long indexAddress = address(header.position(header.position() + 6 * storage.getSizeOfLengths()));
        if (indexAddress < 0) {
            return;
        }
        int levels = 1 + maxBits - Integer.numberOfTrailingZeros(minEntries);
        int directLevels = 2 * Integer.numberOfTrailingZeros(minPointers);
        long pointers = 2L * (minPointers - 1) + levels - directLevels;
        int positionSize = Math.ceilDiv(maxBits, 8);
        ByteBuffer index = block("EAIB", indexAddress, (long) inline * entrySize + pointers * offsetSize);
        entries(index, 0, inline);
        long first = inline;
        for (int level = 0; level < levels; level++) {
            long blocks = 1L << (level / 2);
            long blockSize = (long) minEntries << ((level + 1) / 2);
            long pageCount = blockSize > pageSize ? blockSize / pageSize : 0;
            ByteBuffer list = index;
            ByteBuffer bitmap = ByteBuffer.allocate(0);
            if (level >= directLevels) {
                long secondary = address(index);
                if (secondary < 0) {
                    first += blocks * blockSize;
                    continue;
                }
                long bitmapSize = blocks * Math.ceilDiv(pageCount, 8);
                list = block("EASB", secondary, positionSize + bitmapSize + blocks * offsetSize);
                bitmap = list.position(list.position() + positionSize).slice();
                list.position(list.position() + (int) bitmapSize);
            }
            for (long i = 0; i < blocks; i++, first += blockSize) {
                long data = address(list);
                if (data >= 0 && pageCount > 0) {
                    long body = data + PREFIX + offsetSize + positionSize + CHECKSUM;
                    pages(body, bitmap, i * pageCount, first, blockSize, pageSize);
                } else if (data >= 0) {
                    ByteBuffer body = block("EADB", data, positionSize + blockSize * entrySize);
                    entries(body.position(body.position() + positionSize), first, blockSize);
                }
            }
        }
    }

    private void pages(long address, ByteBuffer bitmap, long firstBit, long first, long count, long pageSize) {
        for (long page = 0; page * pageSize < count; page++) {
            long bit = firstBit + page;
            if ((bitmap.get(Math.toIntExact(bit / 8)) & (0x80 >> (bit % 8))) != 0) {
                long size = Math.min(pageSize, count - page * pageSize);
                ByteBuffer body = checked(address + page * (pageSize * entrySize + CHECKSUM), size * entrySize);
                entries(body, first + page * pageSize, size);
            }
        }
    }

    private void entries(ByteBuffer body, long first, long count) {
        for (long i = 0; i < count; i++) {
            long address = address(body);
            long size = filtered ? number(body, entrySize - offsetSize - 4) : chunkBytes;
            int skipped = filtered ? body.getInt() : 0;
            if (address >= 0) {
                sink.accept(first + i, new ChunkIndex.Entry(address, size, skipped));
            }
        }
    }

    private ByteBuffer header(String signature, long address, long size) {
        ByteBuffer header = signed(signature, address, size);
        filtered = header.get(PREFIX - 1) == 1;
        entrySize = Byte.toUnsignedInt(header.get());
        if (entrySize < offsetSize) {
            throw new CorruptDataException("the chunk index has entries of " + entrySize + " bytes");
        }
        return header;
    }

    /// A block's body, which follows the address of its header.
    private ByteBuffer block(String signature, long address, long size) {
        return signed(signature, address, offsetSize + size).position(PREFIX + offsetSize);
    }

    private ByteBuffer signed(String signature, long address, long size) {
        ByteBuffer bytes = checked(address, PREFIX + size);
        if (!bytes.slice(0, 4).equals(ByteBuffer.wrap(signature.getBytes(StandardCharsets.US_ASCII)))
                || bytes.get(4) != 0) {
            throw new CorruptDataException("the chunk index has no " + signature + " block of version 0 at " + address);
        }
        return bytes.position(PREFIX);
    }

    private ByteBuffer checked(long address, long size) {
        ByteBuffer bytes = storage.map(address, size + CHECKSUM);
        ChecksumUtils.validateChecksum(bytes);
        return bytes.clear();
    }

    /// Gives -1 for the undefined address, which has all bits set.
    private long address(ByteBuffer bytes) {
        long address = number(bytes, offsetSize);
        return address == -1L >>> (64 - 8 * offsetSize) ? -1 : address;
    }

    private static long number(ByteBuffer bytes, int size) {
        long number = 0;
        for (int i = 0; i < size; i++) {
            number |= Byte.toUnsignedLong(bytes.get()) << (8 * i);
        }
        return number;
    }
}
