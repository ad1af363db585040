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
    private static final int PAIR_MEANS = 3;

    private static final boolean IS_ENABLED = Kernels.class.getModule().isNativeAccessEnabled();
    private static final int VECTOR = 16;

    private Kernels() {}

    /// A program that has not enabled native access gets the JVM's warning for a codec's sake, but not for a kernel's.
    public static boolean areReady() {
        return (IS_ENABLED || Downcall.isLinked()) && Library.FUNCTIONS != null;
    }

    /// Whether a kernel may work on these two.
    public static boolean take(MemorySegment one, MemorySegment other) {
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

    static MemorySegment boxCopier() {
        return Objects.requireNonNull(Library.FUNCTIONS)[COPY_BOX];
    }

    private static long call(
            MemorySegment in, MemorySegment out, int kernel, long a, long b, long c, long d, long e, long f, long g) {
        return Downcall.invoke(in, out, Objects.requireNonNull(Library.FUNCTIONS)[kernel], a, b, c, d, e, f, g);
    }

    /// The named functions of our library, in order, or null if it cannot be loaded here.
    public static MemorySegment @Nullable [] functions(String... names) {
        SymbolLookup symbols = Trampoline.SYMBOLS;
        return symbols == null ? null : BundledLibrary.functions(symbols, "zarrjet", names);
    }

    private static final class Library {
        static final MemorySegment @Nullable [] FUNCTIONS = functions("copy_box", "shuffle", "unshuffle", "pair_means");
    }
}
