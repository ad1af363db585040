package io.zarrjet.nd.strided;

import io.zarrjet.io.memory.Layouts;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/// The content of variable-length elements.
///
/// In the array such an element is an 8-byte reference: a page number and an offset, or 0 for an empty item. So views,
/// transposes and selections treat it like any other. An item in a page is its 4-byte length and its bytes, the same as
/// in a stored chunk, which can therefore serve as a page.
public final class ItemHeap {
    /// The longest item, and the largest page.
    public static final int MAX_BYTES = Integer.MAX_VALUE - 16;

    private static final MemorySegment EMPTY = MemorySegment.ofArray(new byte[0]);
    private static final int MAX_SHARED_PAGE = 1 << 20;

    private volatile MemorySegment[] pages = new MemorySegment[1];
    private int pageCount;
    private long bytes;

    /// Takes over a page, and returns what to add to an offset in it to make a reference.
    public synchronized long adopt(MemorySegment page) {
        MemorySegment[] grown = pageCount < pages.length ? pages : Arrays.copyOf(pages, 2 * pageCount);
        grown[pageCount++] = page;
        bytes += page.byteSize();
        pages = grown;
        return (long) pageCount << 32;
    }

    /// Forgets all items. No reference to them may remain.
    synchronized void clear() {
        pages = new MemorySegment[1];
        pageCount = 0;
        bytes = 0;
    }

    /// The size of all pages.
    public synchronized long byteSize() {
        return bytes;
    }

    public MemorySegment item(long reference) {
        if (reference == 0) {
            return EMPTY;
        }
        MemorySegment page = pages[(int) (reference >>> 32) - 1];
        int offset = (int) reference;
        return page.asSlice(offset + 4L, page.get(Layouts.INT, offset));
    }

    /// A way for one thread to add items without taking a lock for each.
    public Writer writer() {
        return new Writer();
    }

    public final class Writer {
        private MemorySegment page = EMPTY;
        private long base;
        private int used;

        public long add(MemorySegment item) {
            long length = item.byteSize();
            if (length == 0) {
                return 0;
            }
            if (length > MAX_BYTES - 4) {
                throw new IllegalArgumentException("an element of " + length + " bytes passes the limit of 2 GiB");
            }
            if (page.byteSize() - used < 4 + length) {
                byte[] fresh = new byte[(int) Math.max(4 + length, Math.min(2 * page.byteSize(), MAX_SHARED_PAGE))];
                page = MemorySegment.ofArray(fresh);
                base = adopt(page);
                used = 0;
            }
            long reference = base + used;
            page.set(Layouts.INT, used, (int) length);
            MemorySegment.copy(item, 0, page, used + 4L, length);
            used += 4 + (int) length;
            return reference;
        }
    }
}
