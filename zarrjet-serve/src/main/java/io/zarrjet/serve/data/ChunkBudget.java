package io.zarrjet.serve.data;

import io.zarrjet.store.buffer.ScratchFile;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/// Bounds the memory of made chunks, in such a way that no request waits for another's client.
///
/// One half is for the chunks that are being made, and requests wait for it. The other is for those that are being
/// sent. A chunk that finds no room there is sent from a temporary file.
final class ChunkBudget {
    /// Of each half. It holds the largest chunk of numbers twice.
    static final int HALF_BYTES = 128 << 20;

    /// What making a chunk of text may take. Its length shows only then, and what is longer overflows to disk.
    static final int TEXT_BYTES = 32 << 20;

    private final Semaphore making = new Semaphore(HALF_BYTES, true);
    private final Semaphore sending = new Semaphore(HALF_BYTES);

    /// Makes a chunk, and counts it until it is closed.
    ///
    /// @param bytes what the maker takes at most
    ServedValue make(int bytes, Supplier<ServedValue> maker) {
        making.acquireUninterruptibly(bytes);
        try {
            return kept(maker.get());
        } finally {
            making.release(bytes);
        }
    }

    private ServedValue kept(ServedValue made) {
        long size = made.bytes().size();
        if (made.bytes().view(0, size) == null) {
            // It is in a file already.
            return made;
        }
        if (sending.tryAcquire((int) size)) {
            return new ServedValue(made.bytes(), made.tag(), made.contentType(), false, () -> {
                made.close();
                sending.release((int) size);
            });
        }
        try (made) {
            ScratchFile file = ScratchFile.create(null);
            try {
                return new ServedValue(file.append(made.bytes()), made.tag(), made.contentType(), false, file::close);
            } catch (RuntimeException | Error e) {
                file.close();
                throw e;
            }
        }
    }

    /// The bytes that chunks hold now.
    long used() {
        return 2L * HALF_BYTES - making.availablePermits() - sending.availablePermits();
    }
}
