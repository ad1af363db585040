package io.zarrjet.nd.strided;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// The content of variable-length elements.
///
/// In the array such an element is an 8-byte reference: a page number and an offset, or 0 for an empty item. So
/// views, transposes and selections treat it like any other. An item in a page is its 4-byte length and its bytes,
/// the same as in a stored chunk, which can therefore serve as a page.
///
/// Scratch may keep a long item elsewhere. The page then has its negated length and its 8-byte position.
public final class ItemHeap {
    /// The longest item, and the largest page.
    public static final int MAX_BYTES = Integer.MAX_VALUE - 16;

    private static final MemorySegment EMPTY = MemorySegment.ofArray(new byte[0]);
    private static final int MAX_SHARED_PAGE = 1 << 20;

    /// With its length and its reference, an item up to this size weighs what plans take it to.
    private static final int MAX_SHORT_BYTES = 116;

    private final @Nullable ByteSource outside;
    private final @Nullable ToLongFunction<MemorySegment> putOutside;
    private volatile MemorySegment[] pages = new MemorySegment[1];
    private int pageCount;
    private long bytes;

    ItemHeap() {
        this(null, null);
    }

    private ItemHeap(@Nullable ByteSource outside, @Nullable ToLongFunction<MemorySegment> putOutside) {
        this.outside = outside;
        this.putOutside = putOutside;
    }

    /// @param put adds an item to `outside`, from any thread, and returns its position there
    public static ItemHeap keepingLongItemsIn(ByteSource outside, ToLongFunction<MemorySegment> put) {
        return new ItemHeap(outside, put);
    }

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
        MemorySegment page = pageOf(reference);
        int offset = (int) reference;
        int length = page.get(Layouts.INT, offset);
        if (length >= 0) {
            return page.asSlice(offset + 4L, length);
        }
        MemorySegment item = Objects.requireNonNull(outside).view(page.get(Layouts.LONG, offset + 4L), -length);
        if (item == null) {
            item = MemorySegment.ofArray(new byte[-length]);
            read(reference, item);
        }
        return item;
    }

    int length(long reference) {
        int offset = (int) reference;
        return reference == 0 ? 0 : Math.abs(pageOf(reference).get(Layouts.INT, offset));
    }

    void read(long reference, MemorySegment into) {
        if (outside != null && into.byteSize() > MAX_SHORT_BYTES) {
            outside.read(pageOf(reference).get(Layouts.LONG, (int) reference + 4L), into);
        } else if (reference != 0) {
            MemorySegment.copy(pageOf(reference), (int) reference + 4L, into, 0, into.byteSize());
        }
    }

    private MemorySegment pageOf(long reference) {
        return pages[(int) (reference >>> 32) - 1];
    }

    /// Items that follow each other in a page, and wait to be copied together.
    private static final class ItemRun {
        private MemorySegment page = EMPTY;
        private long start;
        private long size;

        boolean endsAt(MemorySegment other, int offset) {
            return offset == start + size && other.equals(page);
        }

        void restart(MemorySegment other, int offset) {
            page = other;
            start = offset;
        }

        /// Copies the items so that they end at a position. The run may then go on.
        void copyBefore(MemorySegment out, long end) {
            if (size > 0) {
                Segments.copy(page, start, out, end - size, size);
                start += size;
                size = 0;
            }
        }
    }

    /// Lays items out as a stored chunk has them. Those that follow each other in a page are copied together.
    public final class Packer {
        private final MemorySegment out;
        private final ItemRun run = new ItemRun();

        /// With the bytes of the run.
        private long used;

        private Packer(MemorySegment out) {
            this.out = out;
        }

        public void add(long reference) {
            int length = length(reference);
            if (reference == 0 || (outside != null && length > MAX_SHORT_BYTES)) {
                flush();
                out.set(Layouts.INT, used, length);
                read(reference, out.asSlice(used + 4, length));
            } else {
                MemorySegment from = pageOf(reference);
                if (!run.endsAt(from, (int) reference)) {
                    flush();
                    run.restart(from, (int) reference);
                }
                run.size += 4 + length;
            }
            used += 4 + length;
        }

        public void flush() {
            run.copyBefore(out, used);
        }
    }

    public Packer packer(MemorySegment out) {
        return new Packer(out);
    }

    /// A way for one thread to add items without taking a lock for each.
    public Writer writer() {
        return new Writer();
    }

    public final class Writer {
        private final ItemRun run = new ItemRun();
        private MemorySegment page = EMPTY;
        private long base;

        /// With the bytes of the run.
        private int used;

        /// Adds an item of another heap. Items that follow each other there are copied together, so the reference
        /// is good only after [#flush].
        long addFrom(ItemHeap source, long reference) {
            if (reference == 0) {
                return 0;
            }
            MemorySegment from = source.pageOf(reference);
            int offset = (int) reference;
            int length = from.get(Layouts.INT, offset);
            if (length <= 0 || length > MAX_SHORT_BYTES) {
                return add(source.item(reference));
            }
            if (!run.endsAt(from, offset) || page.byteSize() - used < 4 + length) {
                makeRoom(4 + length);
                run.restart(from, offset);
            }
            long copy = base + used;
            used += 4 + length;
            run.size += 4 + length;
            return copy;
        }

        void flush() {
            run.copyBefore(page, used);
        }

        private void makeRoom(int needed) {
            flush();
            if (page.byteSize() - used < needed) {
                byte[] fresh = new byte[(int) Math.max(needed, Math.min(2 * page.byteSize(), MAX_SHARED_PAGE))];
                page = MemorySegment.ofArray(fresh);
                base = adopt(page);
                used = 0;
            }
        }

        public long add(MemorySegment item) {
            long length = item.byteSize();
            if (length == 0) {
                return 0;
            }
            if (length > MAX_BYTES - 4) {
                throw new IllegalArgumentException("an element of " + length + " bytes passes the limit of 2 GiB");
            }
            boolean inPage = putOutside == null || length <= MAX_SHORT_BYTES;
            int needed = 4 + (inPage ? (int) length : Long.BYTES);
            makeRoom(needed);
            long reference = base + used;
            page.set(Layouts.INT, used, inPage ? (int) length : (int) -length);
            if (inPage) {
                MemorySegment.copy(item, 0, page, used + 4L, length);
            } else {
                page.set(
                        Layouts.LONG,
                        used + 4L,
                        Objects.requireNonNull(putOutside).applyAsLong(item));
            }
            used += needed;
            return reference;
        }
    }
}
