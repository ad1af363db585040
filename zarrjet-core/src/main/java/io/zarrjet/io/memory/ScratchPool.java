package io.zarrjet.io.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Idle native blocks by size class, capped in bytes. There are four classes to each power of two.
final class ScratchPool {
    private static final long MIN_BLOCK = 4096;

    private final long maxIdleBytes;
    private final List<ArrayDeque<NativeBlock>> idle = new ArrayList<>();
    private long idleBytes;

    ScratchPool(long maxIdleBytes) {
        this.maxIdleBytes = maxIdleBytes;
        for (int i = 0; i < 4 * Long.SIZE + 4; i++) {
            idle.add(new ArrayDeque<>(0));
        }
    }

    NativeBlock take(long size) {
        long rounded = roundUp(size);
        int first = classOf(rounded);
        synchronized (this) {
            // A block of up to twice the size will do: compressed sizes vary from chunk to chunk.
            for (int sizeClass = first; sizeClass <= first + 4; sizeClass++) {
                NativeBlock block = idle.get(sizeClass).pollLast();
                if (block != null) {
                    idleBytes -= block.segment().byteSize();
                    return block;
                }
            }
        }
        return NativeBlock.forScratch(rounded);
    }

    void give(NativeBlock block) {
        long size = block.segment().byteSize();
        while (true) {
            NativeBlock evicted;
            synchronized (this) {
                if (idleBytes + size <= maxIdleBytes) {
                    idleBytes += size;
                    idle.get(classOf(size)).addLast(block);
                    return;
                }
                evicted = size > maxIdleBytes ? null : evictOtherThan(classOf(size));
            }
            if (evicted == null) {
                block.close();
                return;
            }
            evicted.close();
        }
    }

    synchronized void trim() {
        for (NativeBlock block; (block = evictOtherThan(-1)) != null; ) {
            block.close();
        }
    }

    /// Makes room for the size in use now at the cost of the sizes that earlier jobs used, largest first.
    private @Nullable NativeBlock evictOtherThan(int kept) {
        for (int sizeClass = idle.size() - 1; sizeClass >= 0; sizeClass--) {
            NativeBlock block = sizeClass == kept ? null : idle.get(sizeClass).pollFirst();
            if (block != null) {
                idleBytes -= block.segment().byteSize();
                return block;
            }
        }
        return null;
    }

    private static long roundUp(long size) {
        if (size < 0 || size > 1L << 60) {
            throw new OutOfMemoryError("cannot allocate " + size + " bytes of scratch");
        }
        long step = Math.max(MIN_BLOCK, Long.highestOneBit(size) >> 2);
        return Math.max(MIN_BLOCK, (size + step - 1) & -step);
    }

    private static int classOf(long rounded) {
        int power = Long.SIZE - 1 - Long.numberOfLeadingZeros(rounded);
        return 4 * power + (int) ((rounded >> (power - 2)) & 3);
    }
}
