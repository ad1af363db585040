package io.zarrjet.codec.shuffle;

/// The shuffle kernels for elements of 2, 4 and 8 bytes: transposes of bytes within 64-bit words.
///
/// There is one row of words for each plane. Number a byte by its row, its word and its place in the word; a shuffle
/// only permutes the bits of that number. A round exchanges one bit of the row with one bit of the place, by swapping
/// the odd bytes, shorts or ints of one row with the even ones of another. After three rounds every word holds whole
/// elements, and the rows need only be woven together. The same steps in reverse order undo it.
///
/// The rounds are separate passes on purpose. The JIT compiler turns so small a loop into SIMD code, and early; one
/// loop that does everything stays scalar, and takes twice as long.
final class Transposes {
    private static final long[] EVEN_LANES = {0x00ff00ff00ff00ffL, 0x0000ffff0000ffffL, 0x00000000ffffffffL};

    private Transposes() {}

    /// Fills the first `words` words of `size` rows.
    static void shuffle(int size, long[] elements, long[][] rows, int words) {
        switch (size) {
            case 2 -> deal(elements, rows[0], rows[1], words);
            case 4 -> deal(elements, rows[0], rows[2], rows[1], rows[3], words);
            default -> deal(elements, rows, words);
        }
        for (int round = 2; round >= 0; round--) {
            round(round, size, rows, words);
        }
    }

    /// Overwrites the rows as it works.
    static void unshuffle(int size, long[][] rows, long[] elements, int words) {
        for (int round = 0; round < 3; round++) {
            round(round, size, rows, words);
        }
        switch (size) {
            case 2 -> weave(rows[0], rows[1], elements, words);
            case 4 -> weave(rows[0], rows[2], rows[1], rows[3], elements, words);
            default -> weave(rows, elements, words);
        }
    }

    private static void round(int round, int size, long[][] rows, int words) {
        int bit = 1 << (round % Integer.numberOfTrailingZeros(size));
        for (int row = 0; row < size; row++) {
            if ((row & bit) == 0) {
                swap(rows[row], rows[row | bit], Byte.SIZE << round, EVEN_LANES[round], words);
            }
        }
    }

    private static void swap(long[] low, long[] high, int shift, long even, int words) {
        for (int i = 0; i < words; i++) {
            long a = low[i];
            long b = high[i];
            long difference = ((a >>> shift) ^ b) & even;
            low[i] = a ^ (difference << shift);
            high[i] = b ^ difference;
        }
    }

    private static void weave(long[] a, long[] b, long[] elements, int words) {
        for (int i = 0; i < words; i++) {
            elements[2 * i] = a[i];
            elements[2 * i + 1] = b[i];
        }
    }

    private static void deal(long[] elements, long[] a, long[] b, int words) {
        for (int i = 0; i < words; i++) {
            a[i] = elements[2 * i];
            b[i] = elements[2 * i + 1];
        }
    }

    private static void weave(long[] a, long[] b, long[] c, long[] d, long[] elements, int words) {
        for (int i = 0; i < words; i++) {
            elements[4 * i] = a[i];
            elements[4 * i + 1] = b[i];
            elements[4 * i + 2] = c[i];
            elements[4 * i + 3] = d[i];
        }
    }

    private static void deal(long[] elements, long[] a, long[] b, long[] c, long[] d, int words) {
        for (int i = 0; i < words; i++) {
            a[i] = elements[4 * i];
            b[i] = elements[4 * i + 1];
            c[i] = elements[4 * i + 2];
            d[i] = elements[4 * i + 3];
        }
    }

    private static void weave(long[][] rows, long[] elements, int words) {
        long[] a = rows[0];
        long[] b = rows[1];
        long[] c = rows[2];
        long[] d = rows[3];
        long[] e = rows[4];
        long[] f = rows[5];
        long[] g = rows[6];
        long[] h = rows[7];
        for (int i = 0; i < words; i++) {
            elements[8 * i] = a[i];
            elements[8 * i + 1] = b[i];
            elements[8 * i + 2] = c[i];
            elements[8 * i + 3] = d[i];
            elements[8 * i + 4] = e[i];
            elements[8 * i + 5] = f[i];
            elements[8 * i + 6] = g[i];
            elements[8 * i + 7] = h[i];
        }
    }

    private static void deal(long[] elements, long[][] rows, int words) {
        long[] a = rows[0];
        long[] b = rows[1];
        long[] c = rows[2];
        long[] d = rows[3];
        long[] e = rows[4];
        long[] f = rows[5];
        long[] g = rows[6];
        long[] h = rows[7];
        for (int i = 0; i < words; i++) {
            a[i] = elements[8 * i];
            b[i] = elements[8 * i + 1];
            c[i] = elements[8 * i + 2];
            d[i] = elements[8 * i + 3];
            e[i] = elements[8 * i + 4];
            f[i] = elements[8 * i + 5];
            g[i] = elements[8 * i + 6];
            h[i] = elements[8 * i + 7];
        }
    }

    /// Transposes each word as a square of 8 by 8 bits.
    static void bits(long[] squares, int count) {
        for (int i = 0; i < count; i++) {
            long x = squares[i];
            long t = (x ^ (x >>> 7)) & 0x00aa00aa00aa00aaL;
            x ^= t ^ (t << 7);
            t = (x ^ (x >>> 14)) & 0x0000cccc0000ccccL;
            x ^= t ^ (t << 14);
            t = (x ^ (x >>> 28)) & 0x00000000f0f0f0f0L;
            squares[i] = x ^ t ^ (t << 28);
        }
    }
}
