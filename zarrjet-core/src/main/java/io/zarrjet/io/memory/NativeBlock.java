package io.zarrjet.io.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Memory off the heap, on huge pages where it is large and the system has them.
///
/// Closing gives it up at once, and later access throws. A block that is dropped instead is freed once no segment
/// of it is reachable.
@SuppressWarnings("MustBeClosedChecker") // The block owns its arena.
public final class NativeBlock implements AutoCloseable {
    private final @Nullable Arena arena;
    private final @Nullable Pin pin;
    private final MemorySegment segment;
    private final @Nullable Runnable unmap;
    private @Nullable Release reusable;

    private NativeBlock(@Nullable Arena arena, @Nullable Pin pin, MemorySegment segment, @Nullable Runnable unmap) {
        this.arena = arena;
        this.pin = pin;
        this.segment = segment;
        this.unmap = unmap;
    }

    /// A zeroed block for a caller, who may forget to close it.
    public static NativeBlock forResult(long size) {
        DroppedBlocks.RESULTS.makeRoom();
        if (canMap()) {
            return mapped(new Release(Mapping.of(size)), size, true);
        }
        if (size > Integer.MAX_VALUE / 8) {
            return inArena(size);
        }
        MemorySegment segment = Arena.ofAuto().allocate(size, 64);
        // The JDK frees it, but only after a collection.
        DroppedBlocks.RESULTS.track(segment.scope(), size, () -> {});
        return new NativeBlock(null, null, segment, null);
    }

    /// As [#forResult], but it may hold the bytes of an earlier such block that was closed. So all of it must be
    /// written before anybody else sees it.
    public static NativeBlock forOverwriting(long size) {
        if (!canMap()) {
            return forResult(size);
        }
        DroppedBlocks.RESULTS.makeRoom();
        Mapping idle = IdleMappings.RESULTS.take(size);
        Release release = new Release(idle != null ? idle : Mapping.of(size));
        NativeBlock block = mapped(release, size, true);
        block.reusable = release;
        return block;
    }

    /// A block that its owner is sure to close. Small ones spare the start-up cost of linking to the C library.
    static NativeBlock forScratch(long size) {
        Libc libc = size < (Downcall.isLinked() ? 1 : 2) * Libc.HUGE_PAGE ? null : Libc.get();
        return libc == null ? inArena(size) : mapped(new Release(Mapping.of(size)), size, false);
    }

    private static NativeBlock inArena(long size) {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(size, 64);
        return new NativeBlock(arena, Pin.of(arena), segment, null);
    }

    /// Seeing a mapping as a segment takes native access.
    private static boolean canMap() {
        return Libc.get() != null || NativeBlock.class.getModule().isNativeAccessEnabled();
    }

    @SuppressWarnings("restricted")
    private static NativeBlock mapped(Release unmap, long size, boolean result) {
        Arena arena = Arena.ofShared();
        MemorySegment segment = MemorySegment.ofAddress(unmap.mapping.start()).reinterpret(size, arena, null);
        unmap.pin = Pin.of(arena);
        // Every slice refers to the scope, so the scope is what must be unreachable.
        return new NativeBlock(
                arena,
                unmap.pin,
                segment,
                result
                        ? DroppedBlocks.RESULTS.track(arena.scope(), unmap.mapping.size(), unmap)
                        : DroppedBlocks.CLEANER.register(arena.scope(), unmap)::clean);
    }

    public MemorySegment segment() {
        return segment;
    }

    @Override
    public synchronized void close() {
        if (arena != null && pin != null && arena.scope().isAlive()) {
            pin.close(arena);
            if (reusable != null) {
                reusable.keeps = true;
            }
            if (unmap != null) {
                unmap.run();
            }
        }
    }

    private static final class Release implements Runnable {
        final Mapping mapping;
        volatile @Nullable Pin pin;

        /// A block that was dropped is not kept: it is freed because memory is short.
        volatile boolean keeps;

        Release(Mapping mapping) {
            this.mapping = mapping;
        }

        @Override
        public void run() {
            Objects.requireNonNull(pin).forget();
            if (keeps) {
                IdleMappings.RESULTS.give(mapping);
            } else {
                mapping.unmap();
            }
        }
    }
}
