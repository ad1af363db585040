package io.zarrjet.engine.stream;

import io.zarrjet.work.OpenFiles;
import java.util.concurrent.atomic.AtomicInteger;

/// Counts the uploads that the process's writers keep open for incomplete shards, each of which may hold a file.
public final class UploadPermits {
    /// So many are allowed without asking the system.
    private static final int ALWAYS = 8;

    private static final AtomicInteger OPEN = new AtomicInteger();

    private UploadPermits() {}

    static boolean tryTake() {
        int open = OPEN.incrementAndGet();
        if (open <= ALWAYS || open <= OpenFiles.SHARE) {
            return true;
        }
        give();
        return false;
    }

    static void give() {
        OPEN.decrementAndGet();
    }
}
