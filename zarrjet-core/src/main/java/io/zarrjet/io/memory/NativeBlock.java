package io.zarrjet.io.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Zeroed memory off the heap, on huge pages where it is large and the system has them.
///
/// Closing frees it at once, and later access throws. A block that is dropped instead is freed once no segment of it is
/// reachable.
@SuppressWarnings("MustBeClosedChecker") // The block owns its arena.
public final class NativeBlock implements AutoCloseable {
    private static final long MIN_COLLECT_BYTES = 1L << 30;
    private static final AtomicLong MAPPED = new AtomicLong();
    private static final AtomicLong COLLECT_AT = new AtomicLong(MIN_COLLECT_BYTES);

    private final @Nullable Arena arena;
    private final MemorySegment segment;
    private final Cleaner.@Nullable Cleanable mapping;

    private NativeBlock(@Nullable Arena arena, MemorySegment segment, Cleaner.@Nullable Cleanable mapping) {
        this.arena = arena;
        this.segment = segment;
        this.mapping = mapping;
    }

    /// A block for a caller, who may forget to close it.
    public static NativeBlock forResult(long size) {
        Libc libc = Libc.get();
        if (libc == null) {
            return size <= Integer.MAX_VALUE / 8
                    ? new NativeBlock(null, Arena.ofAuto().allocate(size, 64), null)
                    : inArena(size);
        }
        collectDropped();
        return mapped(libc, size);
    }

    /// A block that its owner is sure to close. Small ones spare the start-up cost of linking to the C library.
    static NativeBlock forScratch(long size) {
        Libc libc = size < (Downcall.isLinked() ? 1 : 2) * Libc.HUGE_PAGE ? null : Libc.get();
        return libc == null ? inArena(size) : mapped(libc, size);
    }

    private static NativeBlock inArena(long size) {
        Arena arena = Arena.ofShared();
        return new NativeBlock(arena, arena.allocate(size, 64), null);
    }

    @SuppressWarnings("restricted")
    private static NativeBlock mapped(Libc libc, long size) {
        long address = libc.map(size);
        MAPPED.addAndGet(size);
        Arena arena = Arena.ofShared();
        MemorySegment segment = MemorySegment.ofAddress(Libc.aligned(address)).reinterpret(size, arena, null);
        // Every slice refers to the scope, so the scope is what must be unreachable.
        return new NativeBlock(
                arena, segment, Mappings.CLEANER.register(arena.scope(), new Unmap(libc, address, size)));
    }

    /// The collector cannot see native memory, so it is asked to run whenever the mapped bytes have doubled.
    private static void collectDropped() {
        long mapped = MAPPED.get();
        long limit = COLLECT_AT.get();
        if (mapped > limit && COLLECT_AT.compareAndSet(limit, 2 * mapped)) {
            System.gc();
        }
    }

    public MemorySegment segment() {
        return segment;
    }

    @Override
    public synchronized void close() {
        if (arena != null && arena.scope().isAlive()) {
            arena.close();
            if (mapping != null) {
                mapping.clean();
            }
        }
    }

    private record Unmap(Libc libc, long address, long size) implements Runnable {
        @Override
        public void run() {
            libc.unmap(address, size);
            long limit = Math.max(MIN_COLLECT_BYTES, 2 * MAPPED.addAndGet(-size));
            if (limit < COLLECT_AT.get()) {
                COLLECT_AT.set(limit);
            }
        }
    }

    private static final class Mappings {
        static final Cleaner CLEANER = Cleaner.create();
    }
}
