package io.zarrjet.io.memory;

import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/// The C library of 64-bit Linux, and its anonymous mappings with transparent huge pages.
///
/// Page faults dominate a large read, and a huge page takes one fault for 512. The kernel zeroes a page when it is
/// first touched, so that cost is spread over the threads that fill it, and untouched pages cost nothing.
public final class Libc {
    static final long HUGE_PAGE = 2L << 20;

    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    private static final int MADV_HUGEPAGE = 14;

    private static final @Nullable Libc INSTANCE = link();

    private final MemorySegment mmap = find("mmap");
    private final MemorySegment munmap = find("munmap");
    private final MemorySegment madvise = find("madvise");

    private Libc() {
        Downcall.link();
    }

    /// Returns null on other platforms, and where native access is denied.
    public static @Nullable Libc get() {
        return INSTANCE;
    }

    private static @Nullable Libc link() {
        if (!Platform.isKnownLinux()) {
            return null;
        }
        try {
            return new Libc();
        } catch (IllegalCallerException | UnsupportedOperationException | NoSuchElementException e) {
            NativeAccessWarning.warn("the C library", e);
            return null;
        }
    }

    /// @throws NoSuchElementException if the library is too old to have the function
    public MemorySegment find(String name) {
        SymbolLookup ours = Trampoline.SYMBOLS;
        MemorySegment found = ours == null ? null : ours.find(name).orElse(null);
        return found != null ? found : Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    /// Maps `size` zero bytes, and returns the address for [#unmap]. The bytes start at [#aligned] of it.
    long map(long size) {
        long address = invoke(mmap, 0, size + HUGE_PAGE, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS);
        if (address == -1) {
            throw new OutOfMemoryError("cannot allocate " + size + " bytes of native memory");
        }
        // Only advice: a kernel without huge pages refuses it, and the memory works all the same.
        invoke(madvise, aligned(address), size, MADV_HUGEPAGE, 0);
        return address;
    }

    void unmap(long address, long size) {
        invoke(munmap, address, size + HUGE_PAGE, 0, 0);
    }

    static long aligned(long address) {
        return (address + HUGE_PAGE - 1) & -HUGE_PAGE;
    }

    private static long invoke(MemorySegment function, long address, long size, int first, int second) {
        return Downcall.invoke(function, address, size, first, second, -1, 0, 0);
    }
}
