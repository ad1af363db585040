package io.zarrjet.io.memory;

import java.lang.foreign.SymbolLookup;
import org.jspecify.annotations.Nullable;

/// Our own C library, and its JNI functions, which call any other function.
///
/// The JDK's linker spins some hundred classes before its first call, and the JIT compiler then copies them into
/// every caller. A JNI call costs neither.
final class Trampoline {
    private static final BundledLibrary LIBRARY = new BundledLibrary(Trampoline.class, "/META-INF/native", "zarrjet");

    /// The library's functions and those of the C library, on which it depends. Null if the jar has no such library
    /// for this platform, or it does not load.
    static final @Nullable SymbolLookup SYMBOLS = LIBRARY.exists() ? LIBRARY.load(true) : null;

    /// False also where another class loader has bound the same file.
    static final boolean WORKS = SYMBOLS != null && isBound();

    /// Whether [#callOnArrays] may be given arrays.
    static final boolean HOLDS_ARRAYS = WORKS && holdsInPlace();

    /// The room that `calls.c` has for [#callOnCopy].
    static final int MAX_COPIED = 2048;

    private Trampoline() {}

    /// Before 25.0.3, G1 could move an array that was held. With `-Xcheck:jni`, the JVM hands out a copy.
    private static boolean holdsInPlace() {
        long[] words = new long[HeldCall.WORDS];
        return (Runtime.version().feature() > 25 || Runtime.version().update() >= 3)
                && callOnArrays(0, words, 0, words, 0, words);
    }

    private static boolean isBound() {
        try {
            return call(0, 0, 0, 0, 0, 0, 0, 0) == 0;
        } catch (UnsatisfiedLinkError e) {
            return false;
        }
    }

    /// Checks nothing, and keeps no memory from being freed. The function at address 0 returns 0.
    static native long call(long function, long a, long b, long c, long d, long e, long f, long g);

    /// Calls `function(in, out, words)`, with ten words. Each address counts from the first element of a primitive
    /// array, which is held in place meanwhile, or from 0 if that is null. Returns false, having done nothing, if
    /// the JVM hands out a copy instead. The function at address 0 only tests that, given one array twice.
    static native boolean callOnArrays(
            long function, @Nullable Object inArray, long in, @Nullable Object outArray, long out, long[] words);

    /// See [CopiedCall#run]. The array has `size` bytes, at most [#MAX_COPIED].
    static native long callOnCopy(
            long function, byte[] array, int size, int offsets, long a, long b, long c, long d, long e);
}
