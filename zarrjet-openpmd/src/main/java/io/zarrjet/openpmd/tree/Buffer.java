package io.zarrjet.openpmd.tree;

import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Scratch memory off the heap, holding old bytes. Small buffers come from a pool that is capped in bytes.
public final class Buffer implements AutoCloseable {
    private static final int MIN_BITS = 12;
    private static final int MAX_BITS = 22;
    private static final long MAX_IDLE_BYTES =
            (16L << 20) * Runtime.getRuntime().availableProcessors();
    private static final Map<Long, ArrayDeque<MemorySegment>> IDLE = new HashMap<>();
    private static long idleBytes;

    private final MemorySegment whole;
    private final MemorySegment memory;
    private final @Nullable AutoCloseable owner;

    private Buffer(MemorySegment whole, long size, @Nullable AutoCloseable owner) {
        this.whole = whole;
        this.memory = whole.asSlice(0, size);
        this.owner = owner;
    }

    @SuppressWarnings("MustBeClosedChecker")
    public static Buffer take(long size) {
        if (size > 1L << MAX_BITS) {
            NdArray array = NdArray.allocate(DataType.UINT8, size);
            if (array.segment().isNative()) {
                return new Buffer(array.segment(), size, array);
            }
            Arena arena = Arena.ofShared();
            return new Buffer(arena.allocate(size, 64), size, arena);
        }
        long capacity = Long.highestOneBit(2 * Math.max(size, 1L << MIN_BITS) - 1);
        synchronized (IDLE) {
            ArrayDeque<MemorySegment> idle = IDLE.get(capacity);
            if (idle != null && !idle.isEmpty()) {
                idleBytes -= capacity;
                return new Buffer(idle.removeLast(), size, null);
            }
        }
        return new Buffer(Arena.ofAuto().allocate(capacity, 64), size, null);
    }

    public MemorySegment memory() {
        return memory;
    }

    /// Must be called once only.
    @Override
    public void close() {
        if (owner != null) {
            try {
                owner.close();
            } catch (Exception e) {
                throw new IllegalStateException("cannot free a buffer", e);
            }
            return;
        }
        synchronized (IDLE) {
            if (idleBytes + whole.byteSize() <= MAX_IDLE_BYTES) {
                idleBytes += whole.byteSize();
                IDLE.computeIfAbsent(whole.byteSize(), _ -> new ArrayDeque<>()).addLast(whole);
            }
        }
    }
}
