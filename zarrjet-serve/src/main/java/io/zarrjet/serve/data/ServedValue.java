package io.zarrjet.serve.data;

import io.zarrjet.io.ByteSource;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// The bytes under one key of the served Zarr.
///
/// @param tag a strong entity tag with its quotes, or null if the store cannot tell versions apart
/// @param remote whether a read waits for a network
record ServedValue(ByteSource bytes, @Nullable String tag, String contentType, boolean remote, Runnable release)
        implements AutoCloseable {
    static final String BINARY = "application/octet-stream";

    /// The most that is fetched from a remote store at once.
    static final int REMOTE_WINDOW = 4 << 20;

    private static final int SUMMED_AT_ONCE = 256 << 10;

    static ServedValue of(byte[] bytes, String contentType) {
        return of(ByteSource.of(bytes), contentType, () -> {});
    }

    /// Bytes at hand are tagged by their content. The two checksums make 64 bits, and processors compute both
    /// faster than a socket takes the bytes.
    static ServedValue of(ByteSource bytes, String contentType, Runnable release) {
        CRC32 first = new CRC32();
        CRC32C second = new CRC32C();
        long size = bytes.size();
        for (long done = 0; done < size; done += SUMMED_AT_ONCE) {
            long count = Math.min(SUMMED_AT_ONCE, size - done);
            MemorySegment view = bytes.view(done, count);
            ByteBuffer piece = view != null
                    ? view.asByteBuffer()
                    : ByteBuffer.wrap(bytes.slice(done, count).toByteArray());
            first.update(piece);
            second.update(piece.rewind());
        }
        String sum = HexFormat.of().toHexDigits(first.getValue() << 32 | second.getValue());
        return new ServedValue(bytes, "\"" + sum + "-" + size + "\"", contentType, false, release);
    }

    @Override
    public void close() {
        release.run();
    }
}
