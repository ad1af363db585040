package io.zarrjet.openpmd.hdf5;

import com.github.luben.zstd.Zstd;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import net.jpountz.lz4.LZ4Factory;

/// Undoes the lz4 and bitshuffle filters. Both store a big-endian header, with the decoded size in 8 bytes and a
/// block's in 4, and then blocks that each start with their own length.
///
/// jHDF 0.13 has both, but allocates whatever the header says, and leaves bitshuffle's short last block shuffled.
final class BlockFilters {
    private static final int LZ4 = 2;
    private static final int ZSTD = 3;

    private BlockFilters() {}

    /// Returns the decoded size. Both buffers are direct and big-endian.
    static int lz4(ByteBuffer in, ByteBuffer out) throws DataFormatException {
        int size = decodedSize(in, out);
        long block = Integer.toUnsignedLong(in.getInt());
        check(block > 0 || size == 0, "its blocks are empty");
        for (int at = 0, length; at < size; at += length) {
            length = (int) Math.min(block, size - at);
            ByteBuffer stored = take(in, in.getInt());
            if (stored.remaining() == length) {
                out.put(at, stored, 0, length);
            } else {
                expand(LZ4, stored, out.slice(at, length));
            }
        }
        return size;
    }

    /// As [#lz4]. A block holds a multiple of 8 items, and the last few are stored as they are. Without compression
    /// there is neither header nor length.
    ///
    /// @param settings two of version, the item size, and optionally a block's items and the compression
    static int bitshuffle(ByteBuffer in, int[] settings, ByteBuffer out) throws DataFormatException {
        int item = settings[2];
        int method = settings.length > 4 ? settings[4] : 0;
        check(method == 0 || method == LZ4 || method == ZSTD, "it names the unknown compression " + method);
        int size = method == 0 ? in.remaining() : decodedSize(in, out);
        check(item > 0 && size % item == 0, "it does not hold whole items");
        int given = method != 0 ? in.getInt() / item : settings.length > 3 ? settings[3] : 0;
        int block = given != 0 ? given : Math.max(128, 8192 / item / 8 * 8);
        check(block > 0 && block % 8 == 0, "its blocks have " + block + " items");
        int shuffled = size / item / 8 * 8 * item;
        byte[] bits = new byte[(int) Math.min(shuffled, (long) block * item)];
        byte[] items = new byte[bits.length];
        for (int at = 0, length; at < shuffled; at += length) {
            length = Math.min(bits.length, shuffled - at);
            if (method == 0) {
                in.get(bits, 0, length);
            } else {
                expand(method, take(in, in.getInt()), out.slice(at, length));
                out.get(at, bits, 0, length);
            }
            transpose(bits, length / item / 8, item, items);
            out.put(at, items, 0, length);
        }
        out.put(shuffled, take(in, size - shuffled), 0, size - shuffled);
        return size;
    }

    /// Each row has one bit of every item. A byte from each of 8 rows makes a square, which is mirrored in 3 steps.
    private static void transpose(byte[] rows, int rowBytes, int item, byte[] items) {
        for (int part = 0; part < item; part++) {
            for (int column = 0; column < rowBytes; column++) {
                long square = 0;
                for (int bit = 0; bit < 8; bit++) {
                    square |= (rows[(8 * part + bit) * rowBytes + column] & 0xffL) << (8 * bit);
                }
                square = swap(square, 7, 0x00aa00aa00aa00aaL);
                square = swap(square, 14, 0x0000cccc0000ccccL);
                square = swap(square, 28, 0x00000000f0f0f0f0L);
                for (int i = 0; i < 8; i++) {
                    items[(8 * column + i) * item + part] = (byte) (square >>> (8 * i));
                }
            }
        }
    }

    private static long swap(long bits, int distance, long lower) {
        long different = (bits ^ (bits >>> distance)) & lower;
        return bits ^ different ^ (different << distance);
    }

    private static void expand(int method, ByteBuffer in, ByteBuffer out) throws DataFormatException {
        int wanted = out.remaining();
        int length = method == ZSTD
                ? Zstd.decompress(out, in)
                : LZ4Factory.safeInstance().safeDecompressor().decompress(in, 0, in.remaining(), out, 0, wanted);
        if (length != wanted) {
            throw new DataFormatException("a block has " + length + " bytes, not " + wanted);
        }
    }

    private static int decodedSize(ByteBuffer in, ByteBuffer out) throws DataFormatException {
        long size = in.getLong();
        check(size >= 0 && size <= out.remaining(), "it holds more than a chunk");
        return (int) size;
    }

    private static ByteBuffer take(ByteBuffer in, int length) throws DataFormatException {
        check(length >= 0 && length <= in.remaining(), "it ends early");
        ByteBuffer part = in.slice(in.position(), length);
        in.position(in.position() + length);
        return part;
    }

    private static void check(boolean holds, String problem) throws DataFormatException {
        if (!holds) {
            throw new DataFormatException(problem);
        }
    }
}
