package io.zarrjet.store;

import io.zarrjet.io.ByteSource;

/// Writes in place at and past the end of a value, for one thread that holds the key's [Store#lock]. The bytes that the
/// value had when it was opened must stay as they are.
public interface Appender extends AutoCloseable {
    /// Writes all of a source at a position, and grows the value to hold it. Readers may see the bytes at once.
    void write(long position, ByteSource bytes);

    /// Cuts the value back to `size` bytes, to undo an append that failed or was never finished.
    void truncate(long size);

    /// Makes all earlier writes durable before any later one, if the store syncs at all.
    void sync();

    /// Releases the handle. What was written stays.
    @Override
    void close();
}
