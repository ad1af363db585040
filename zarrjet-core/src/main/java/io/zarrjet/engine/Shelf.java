package io.zarrjet.engine;

import io.zarrjet.codec.chain.ChunkLayout;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Box;
import io.zarrjet.nd.strided.Copy;
import io.zarrjet.nd.strided.View;
import io.zarrjet.store.common.Spool;
import io.zarrjet.work.Work;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Where incomplete chunks wait: in scratch up to a limit, and past that in a temporary file whose slots are used
/// again.
final class Shelf implements AutoCloseable {
    private final long maxBytes;
    private final Work work;
    private final Spool file = new Spool();
    private final Map<Long, ArrayDeque<Long>> freeSlots = new HashMap<>();
    private long inMemory;
    private long fileEnd;

    /// The place of one chunk.
    sealed interface Place extends AutoCloseable {
        void put(Box box);

        /// The whole chunk, of which only what was put is valid, or null if it is on disk.
        @Nullable
        View inMemory();

        /// Copies what was put, which lies in `regions`, to a view of the whole chunk.
        void copyTo(View whole, List<Region> regions);

        @Override
        void close();
    }

    Shelf(long maxBytes, Work work) {
        this.maxBytes = maxBytes;
        this.work = work;
    }

    Place place(ChunkLayout layout) {
        synchronized (this) {
            // The content of variable-length elements is on the heap, wherever the chunk is.
            if (inMemory + layout.byteSize() > maxBytes && !layout.type().isVariableLength()) {
                return new OnDisk(layout);
            }
            inMemory += layout.byteSize();
        }
        return new InMemory(layout);
    }

    @Override
    public synchronized void close() {
        file.close();
    }

    private final class InMemory implements Place {
        private final Scratch scratch;
        private final View values;

        InMemory(ChunkLayout layout) {
            scratch = work.scratch(layout.byteSize());
            values = View.over(layout.type(), scratch.segment(), layout.shape());
        }

        @Override
        public void put(Box box) {
            box.send(values);
            work.tally().countCopy(box.view().byteSize());
        }

        @Override
        public View inMemory() {
            return values;
        }

        @Override
        public void copyTo(View whole, List<Region> regions) {
            for (Region region : regions) {
                Copy.between(values.box(region), whole.box(region));
                work.tally().countCopy(region.size() * whole.dataType().itemSize());
            }
        }

        @Override
        public void close() {
            scratch.close();
            synchronized (Shelf.this) {
                inMemory -= values.byteSize();
            }
        }
    }

    /// The boxes one after another, as they came. They fit one slot of the chunk's size unless some came twice.
    private final class OnDisk implements Place {
        private final ChunkLayout layout;
        private final List<Long> slots = new ArrayList<>(1);
        private final List<Saved> boxes = new ArrayList<>();
        private long used;

        private record Saved(Region region, long position) {}

        OnDisk(ChunkLayout layout) {
            this.layout = layout;
        }

        @Override
        public void put(Box box) {
            long size = box.view().byteSize();
            try (Scratch packed = work.scratch(size)) {
                Copy.between(
                        box.view(),
                        View.over(layout.type(), packed.segment(), box.view().extents()));
                work.tally().countCopy(size);
                synchronized (Shelf.this) {
                    if (slots.isEmpty() || used + size > layout.byteSize()) {
                        Long free = free().poll();
                        slots.add(free != null ? free : fileEnd);
                        fileEnd += free != null ? 0 : layout.byteSize();
                        used = 0;
                    }
                    boxes.add(new Saved(box.bounds(), slots.getLast() + used));
                    file.write(slots.getLast() + used, ByteSource.of(packed.segment()));
                    used += size;
                }
            }
        }

        private ArrayDeque<Long> free() {
            return freeSlots.computeIfAbsent(layout.byteSize(), _ -> new ArrayDeque<>());
        }

        @Override
        public @Nullable View inMemory() {
            return null;
        }

        @Override
        public void copyTo(View whole, List<Region> regions) {
            for (Saved box : boxes) {
                try (Scratch packed =
                        work.scratch(box.region().size() * layout.type().itemSize())) {
                    synchronized (Shelf.this) {
                        file.read(box.position(), packed.segment());
                    }
                    Copy.between(
                            View.over(
                                    layout.type(),
                                    packed.segment(),
                                    box.region().shape()),
                            whole.box(box.region()));
                    work.tally().countCopy(packed.segment().byteSize());
                }
            }
        }

        @Override
        public void close() {
            synchronized (Shelf.this) {
                free().addAll(slots);
            }
        }
    }
}
