package io.zarrjet.io.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The checked way into our C library, whose loops prefetch, use vectors, and need no warming up.
///
/// A method that returns false has done nothing, and its caller does the job in Java: the memory is on the heap, the
/// job does not suit the kernel, or the library was not built for this platform.
public final class Kernels {
    private static final int COPY_BOX = 0;
    private static final int SHUFFLE = 1;
    private static final int UNSHUFFLE = 2;
    private static final int IS_UNIFORM = 3;
    private static final int FIND_MATCHES = 4;
    private static final int PAIR_MEANS = 5;
    private static final int ARE_VARIED = 6;
    private static final int ZSTD_DECODE = 7;
    private static final int IS_NOISE = 8;

    private static final boolean IS_ENABLED = Kernels.class.getModule().isNativeAccessEnabled();
    private static final int VECTOR = 16;
    /// At least the size of the decoder in `zstd_decode.c`, which checks that.
    private static final long DECODER_BYTES = 320 << 10;

    private Kernels() {}

    /// A program that has not enabled native access gets the JVM's warning for a codec's sake, but not for a kernel's.
    public static boolean areReady() {
        return (IS_ENABLED || Downcall.isLinked()) && Library.FUNCTIONS != null;
    }

    private static boolean take(MemorySegment one, MemorySegment other) {
        return Segments.suitsC(one) && Segments.suitsC(other) && areReady();
    }

    /// Moves rows of elements to or from planes, one for each byte of an element.
    ///
    /// @param bits whether to transpose the bits of each element too, which must then have 8 bytes
    public static boolean shuffle(Lines rows, Lines planes, boolean forward, boolean bits) {
        long size = planes.count();
        long count = rows.length() / size;
        boolean suits = bits ? size == Long.BYTES : size > 1 && size <= VECTOR && Long.bitCount(size) == 1;
        if (!suits
                || count < VECTOR
                || planes.length() / count < rows.count()
                || !take(rows.memory(), planes.memory())) {
            return false;
        }
        MemorySegment in = forward ? rows.memory() : planes.memory();
        MemorySegment out = forward ? planes.memory() : rows.memory();
        int kernel = forward ? SHUFFLE : UNSHUFFLE;
        call(
                in,
                out,
                kernel,
                rows.address(),
                rows.stride(),
                rows.count(),
                count,
                planes.address(),
                planes.stride(),
                bits ? 0 : size);
        return true;
    }

    /// Makes each integer of `to` the mean of a pair in each of four rows. Those lie 0, `second`, `third` and
    /// `second + third` bytes after a row of `from`.
    ///
    /// @param size of an integer: 1 or 2
    public static boolean pairMeans(Lines from, long second, long third, Lines to, int size, boolean signed) {
        if (from.length() != 2 * to.length()
                || from.count() != to.count()
                || from.length() < VECTOR
                || (from.length() | from.count()) > Integer.MAX_VALUE
                || !take(from.memory(), to.memory())) {
            return false;
        }
        for (long row : new long[] {second, third, second + third}) {
            var _ = new Lines(from.memory(), from.offset() + row, from.stride(), from.count(), from.length()).address();
        }
        long form = to.count() << 32 | to.length() << 2 | (signed ? 2 : 0) | (size == 2 ? 1 : 0);
        call(
                from.memory(),
                to.memory(),
                PAIR_MEANS,
                from.address(),
                from.stride(),
                second,
                third,
                to.address(),
                to.stride(),
                form);
        return true;
    }

    /// Whether memory is known to hold one byte over and over.
    public static boolean isUniform(MemorySegment bytes) {
        return bytes.byteSize() > 0
                && take(bytes, bytes)
                && (int) call(bytes, MemorySegment.NULL, IS_UNIFORM, bytes.address(), bytes.byteSize(), 0, 0, 0, 0, 0)
                        != 0;
    }

    /// Whether a sample of these numbers, of 2 or 4 bytes each, is known to repeat few values.
    public static boolean areVaried(MemorySegment numbers, int size) {
        return (size == 2 || size == 4)
                && take(numbers, numbers)
                && (int) call(
                                numbers,
                                MemorySegment.NULL,
                                ARE_VARIED,
                                numbers.address(),
                                numbers.byteSize() / size,
                                size,
                                0,
                                0,
                                0,
                                0)
                        != 0;
    }

    /// The address of the function in `matches.c`, which only libzstd calls. The kernels must be [ready][#areReady].
    public static long matchFinder() {
        return Objects.requireNonNull(Library.FUNCTIONS)[FIND_MATCHES].address();
    }

    static MemorySegment boxCopier() {
        return Objects.requireNonNull(Library.FUNCTIONS)[COPY_BOX];
    }

    /// Whether these bytes are known to repeat so little that no search for matches could save 2% of them.
    public static boolean isNoise(MemorySegment bytes) {
        if (!take(bytes, bytes)) {
            return false;
        }
        try (Scratch table = Scratch.take(2 * bytes.byteSize())) {
            long room = table.segment().address();
            return (int) call(bytes, MemorySegment.NULL, IS_NOISE, bytes.address(), bytes.byteSize(), room, 0, 0, 0, 0) != 0;
        }
    }

    /// Decodes a zstd frame, block by block, until `wanted` bytes are out, and returns how many are. The result is
    /// negative if the frame is damaged or unusual, or this processor lacks what our decoder needs.
    ///
    /// @param wanted may be less than all of `out` only if the frame declares that size
    public static long decodeZstd(MemorySegment in, MemorySegment out, long wanted) {
        if (!take(in, out)) {
            return -1;
        }
        try (Scratch decoder = Scratch.take(DECODER_BYTES)) {
            long room = decoder.segment().address();
            return call(in, out, ZSTD_DECODE, room, DECODER_BYTES, in.address(), in.byteSize(), out.address(), out.byteSize(), wanted);
        }
    }

    private static long call(
            MemorySegment in, MemorySegment out, int kernel, long a, long b, long c, long d, long e, long f, long g) {
        return Downcall.invoke(in, out, Objects.requireNonNull(Library.FUNCTIONS)[kernel], a, b, c, d, e, f, g);
    }

    private static final class Library {
        static final MemorySegment @Nullable [] FUNCTIONS = load();

        private static MemorySegment @Nullable [] load() {
            SymbolLookup symbols = Trampoline.SYMBOLS;
            return symbols != null
                    ? BundledLibrary.functions(
                            symbols,
                            "zarrjet",
                            "copy_box",
"shuffle",
                            "unshuffle",
                            
                            "is_uniform",
                            "find_matches",
                            "pair_means",
                            "are_varied", "zstd_decode", "is_noise")
                    : null;
        }
    }
}
