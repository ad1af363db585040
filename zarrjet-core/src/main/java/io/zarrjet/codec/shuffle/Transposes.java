package io.zarrjet.codec.shuffle;

/// The shuffle kernels: transposes of bytes, eight at a time within 64-bit words.
///
/// Number the bytes by their word and by their place in it. A shuffle only permutes the bits of that number, and three
/// lines exchange one bit of the word's index with one bit of the place: they swap the odd bytes, shorts or ints of one
/// word with the even ones of another. Three such rounds make any of these shuffles, and in reverse order they undo it.
///
/// Plane `p` of `size` starts at word `p * WORDS / size`, and `words` words of each are moved. The rounds are spelled
/// out so that every word stays in a register, and each loop is a small method that is compiled early.
final class Transposes {
    /// The length of both arrays. Together they fill half of a small first-level cache.
    static final int WORDS = 1024;

    private static final long BYTES = 0x00ff00ff00ff00ffL;
    private static final long SHORTS = 0x0000ffff0000ffffL;
    private static final long INTS = 0x00000000ffffffffL;

    private Transposes() {}

    static void shuffle2(long[] elements, long[] planes, int words) {
        for (int i = 0; i < words; i++) {
            long a = elements[2 * i];
            long b = elements[2 * i + 1];
            long t = ((a >>> 32) ^ b) & INTS;
            a ^= t << 32;
            b ^= t;
            t = ((a >>> 16) ^ b) & SHORTS;
            a ^= t << 16;
            b ^= t;
            t = ((a >>> 8) ^ b) & BYTES;
            a ^= t << 8;
            b ^= t;
            planes[i] = a;
            planes[i + WORDS / 2] = b;
        }
    }

    static void unshuffle2(long[] planes, long[] elements, int words) {
        for (int i = 0; i < words; i++) {
            long a = planes[i];
            long b = planes[i + WORDS / 2];
            long t = ((a >>> 8) ^ b) & BYTES;
            a ^= t << 8;
            b ^= t;
            t = ((a >>> 16) ^ b) & SHORTS;
            a ^= t << 16;
            b ^= t;
            t = ((a >>> 32) ^ b) & INTS;
            a ^= t << 32;
            b ^= t;
            elements[2 * i] = a;
            elements[2 * i + 1] = b;
        }
    }

    static void shuffle4(long[] elements, long[] planes, int words) {
        for (int i = 0; i < words; i++) {
            long a = elements[4 * i];
            long c = elements[4 * i + 1];
            long b = elements[4 * i + 2];
            long d = elements[4 * i + 3];
            long t = ((c >>> 32) ^ d) & INTS;
            c ^= t << 32;
            d ^= t;
            t = ((a >>> 32) ^ b) & INTS;
            a ^= t << 32;
            b ^= t;
            t = ((b >>> 16) ^ d) & SHORTS;
            b ^= t << 16;
            d ^= t;
            t = ((a >>> 16) ^ c) & SHORTS;
            a ^= t << 16;
            c ^= t;
            t = ((c >>> 8) ^ d) & BYTES;
            c ^= t << 8;
            d ^= t;
            t = ((a >>> 8) ^ b) & BYTES;
            a ^= t << 8;
            b ^= t;
            planes[i] = a;
            planes[i + WORDS / 4] = b;
            planes[i + 2 * WORDS / 4] = c;
            planes[i + 3 * WORDS / 4] = d;
        }
    }

    static void unshuffle4(long[] planes, long[] elements, int words) {
        for (int i = 0; i < words; i++) {
            long a = planes[i];
            long b = planes[i + WORDS / 4];
            long c = planes[i + 2 * WORDS / 4];
            long d = planes[i + 3 * WORDS / 4];
            long t = ((a >>> 8) ^ b) & BYTES;
            a ^= t << 8;
            b ^= t;
            t = ((c >>> 8) ^ d) & BYTES;
            c ^= t << 8;
            d ^= t;
            t = ((a >>> 16) ^ c) & SHORTS;
            a ^= t << 16;
            c ^= t;
            t = ((b >>> 16) ^ d) & SHORTS;
            b ^= t << 16;
            d ^= t;
            t = ((a >>> 32) ^ b) & INTS;
            a ^= t << 32;
            b ^= t;
            t = ((c >>> 32) ^ d) & INTS;
            c ^= t << 32;
            d ^= t;
            elements[4 * i] = a;
            elements[4 * i + 1] = c;
            elements[4 * i + 2] = b;
            elements[4 * i + 3] = d;
        }
    }

    static void shuffle8(long[] elements, long[] planes, int words) {
        for (int i = 0; i < words; i++) {
            long a = elements[8 * i];
            long b = elements[8 * i + 1];
            long c = elements[8 * i + 2];
            long d = elements[8 * i + 3];
            long e = elements[8 * i + 4];
            long f = elements[8 * i + 5];
            long g = elements[8 * i + 6];
            long h = elements[8 * i + 7];
            long t = ((d >>> 32) ^ h) & INTS;
            d ^= t << 32;
            h ^= t;
            t = ((c >>> 32) ^ g) & INTS;
            c ^= t << 32;
            g ^= t;
            t = ((b >>> 32) ^ f) & INTS;
            b ^= t << 32;
            f ^= t;
            t = ((a >>> 32) ^ e) & INTS;
            a ^= t << 32;
            e ^= t;
            t = ((f >>> 16) ^ h) & SHORTS;
            f ^= t << 16;
            h ^= t;
            t = ((e >>> 16) ^ g) & SHORTS;
            e ^= t << 16;
            g ^= t;
            t = ((b >>> 16) ^ d) & SHORTS;
            b ^= t << 16;
            d ^= t;
            t = ((a >>> 16) ^ c) & SHORTS;
            a ^= t << 16;
            c ^= t;
            t = ((g >>> 8) ^ h) & BYTES;
            g ^= t << 8;
            h ^= t;
            t = ((e >>> 8) ^ f) & BYTES;
            e ^= t << 8;
            f ^= t;
            t = ((c >>> 8) ^ d) & BYTES;
            c ^= t << 8;
            d ^= t;
            t = ((a >>> 8) ^ b) & BYTES;
            a ^= t << 8;
            b ^= t;
            planes[i] = a;
            planes[i + WORDS / 8] = b;
            planes[i + 2 * WORDS / 8] = c;
            planes[i + 3 * WORDS / 8] = d;
            planes[i + 4 * WORDS / 8] = e;
            planes[i + 5 * WORDS / 8] = f;
            planes[i + 6 * WORDS / 8] = g;
            planes[i + 7 * WORDS / 8] = h;
        }
    }

    static void unshuffle8(long[] planes, long[] elements, int words) {
        for (int i = 0; i < words; i++) {
            long a = planes[i];
            long b = planes[i + WORDS / 8];
            long c = planes[i + 2 * WORDS / 8];
            long d = planes[i + 3 * WORDS / 8];
            long e = planes[i + 4 * WORDS / 8];
            long f = planes[i + 5 * WORDS / 8];
            long g = planes[i + 6 * WORDS / 8];
            long h = planes[i + 7 * WORDS / 8];
            long t = ((a >>> 8) ^ b) & BYTES;
            a ^= t << 8;
            b ^= t;
            t = ((c >>> 8) ^ d) & BYTES;
            c ^= t << 8;
            d ^= t;
            t = ((e >>> 8) ^ f) & BYTES;
            e ^= t << 8;
            f ^= t;
            t = ((g >>> 8) ^ h) & BYTES;
            g ^= t << 8;
            h ^= t;
            t = ((a >>> 16) ^ c) & SHORTS;
            a ^= t << 16;
            c ^= t;
            t = ((b >>> 16) ^ d) & SHORTS;
            b ^= t << 16;
            d ^= t;
            t = ((e >>> 16) ^ g) & SHORTS;
            e ^= t << 16;
            g ^= t;
            t = ((f >>> 16) ^ h) & SHORTS;
            f ^= t << 16;
            h ^= t;
            t = ((a >>> 32) ^ e) & INTS;
            a ^= t << 32;
            e ^= t;
            t = ((b >>> 32) ^ f) & INTS;
            b ^= t << 32;
            f ^= t;
            t = ((c >>> 32) ^ g) & INTS;
            c ^= t << 32;
            g ^= t;
            t = ((d >>> 32) ^ h) & INTS;
            d ^= t << 32;
            h ^= t;
            elements[8 * i] = a;
            elements[8 * i + 1] = b;
            elements[8 * i + 2] = c;
            elements[8 * i + 3] = d;
            elements[8 * i + 4] = e;
            elements[8 * i + 5] = f;
            elements[8 * i + 6] = g;
            elements[8 * i + 7] = h;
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
