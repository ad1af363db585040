package io.zarrjet.copy.source;

import io.zarrjet.copy.plan.MemoryScheduler;
import io.zarrjet.format.node.Node;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.ValueChangedException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Moves the bytes of [SideFiles], whose paths count from the source's root and the destination's alike.
final class SideFileCopy {
    private static final int BATCH = 256;

    /// A file up to this size is fetched with one request, beside others. A larger one is streamed, alone.
    private static final long SMALL_BYTES = 64 << 10;

    private final Node root;
    private final Store destination;
    private final MemoryScheduler scheduler;
    private final long memory;
    private final List<String> small = new ArrayList<>();

    SideFileCopy(Node root, Store destination, MemoryScheduler scheduler, long memory) {
        this.root = root;
        this.destination = destination;
        this.scheduler = scheduler;
        this.memory = memory;
    }

    /// Copies a file that was listed, at the latest by [#flush].
    void add(String path, long size) {
        if (size > SMALL_BYTES) {
            copyListed(path, ByteRange.NONE);
        } else if (small.add(path) && small.size() == BATCH) {
            flush();
        }
    }

    void flush() {
        if (!small.isEmpty()) {
            scheduler.forEach(
                    small.size(),
                    memory,
                    2 * SMALL_BYTES,
                    Math.max(MemoryScheduler.requests(root.store()), MemoryScheduler.requests(destination)),
                    (i, _) -> copyListed(small.get((int) i), ByteRange.ALL));
            small.clear();
        }
    }

    void copyIfPresent(String path) {
        try (Snapshot found = openIfAllowed(path)) {
            if (found != null) {
                put(path, found);
            }
        }
    }

    /// A bucket that cannot be listed refuses a key that it does not have.
    private @Nullable Snapshot openIfAllowed(String path) {
        try {
            return root.store().open(root.prefix() + path, ByteRange.NONE);
        } catch (PermissionDeniedException e) {
            return null;
        }
    }

    private void copyListed(String path, ByteRange hint) {
        try (Snapshot found = root.store().open(root.prefix() + path, hint)) {
            if (found == null) {
                throw new ValueChangedException("this was deleted after the copy began")
                        .at(root.store().locate(root.prefix() + path));
            }
            put(path, found);
        }
    }

    private void put(String path, Snapshot file) {
        scheduler.counters().countRequest();
        destination.put(path, file, Condition.ALWAYS);
        scheduler.counters().countRead(file.size());
        scheduler.counters().countWrite(file.size());
    }
}
