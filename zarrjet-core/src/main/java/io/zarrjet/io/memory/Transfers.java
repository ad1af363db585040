package io.zarrjet.io.memory;

import io.zarrjet.io.ByteSource;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;

/// Moves segments of any size and kind through channels, looping over windows and short transfers.
///
/// Heap memory is staged through pooled scratch: the JDK would otherwise keep a hidden direct buffer of the transfer's
/// size for each thread, and cannot view a `float[]` as a buffer at all.
public final class Transfers {
    private static final long NATIVE_WINDOW = 1L << 30;
    private static final long STAGE = 256L << 10;

    private Transfers() {}

    /// Fills `into` from `position` on.
    ///
    /// @throws EOFException if the file ends first
    public static void read(FileChannel channel, long position, MemorySegment into) throws IOException {
        long size = into.byteSize();
        if (!into.isNative()) {
            try (Scratch stage = Scratch.take(Math.min(size, STAGE))) {
                for (long done = 0; done < size; done += STAGE) {
                    MemorySegment window = stage.segment().asSlice(0, Math.min(STAGE, size - done));
                    read(channel, position + done, window);
                    MemorySegment.copy(window, 0, into, done, window.byteSize());
                }
            }
            return;
        }
        for (long done = 0; done < size; ) {
            int count = channel.read(window(into, done), position + done);
            if (count < 0) {
                throw new EOFException("the file ends at byte " + (position + done));
            }
            done += count;
        }
    }

    /// Writes all of `bytes` from `position` on.
    public static void write(FileChannel channel, long position, MemorySegment bytes) throws IOException {
        long size = bytes.byteSize();
        if (!bytes.isNative()) {
            try (Scratch stage = Scratch.take(Math.min(size, STAGE))) {
                for (long done = 0; done < size; done += STAGE) {
                    long length = Math.min(STAGE, size - done);
                    MemorySegment.copy(bytes, done, stage.segment(), 0, length);
                    write(channel, position + done, stage.segment().asSlice(0, length));
                }
            }
            return;
        }
        for (long done = 0; done < size; ) {
            done += channel.write(window(bytes, done), position + done);
        }
    }

    /// Writes a range of a source to a channel, from its own memory where it has that.
    public static void send(ByteSource source, long position, long length, WritableByteChannel target)
            throws IOException {
        MemorySegment view = source.view(position, length);
        if (view != null && view.isNative()) {
            send(view, target);
            return;
        }
        try (Scratch stage = Scratch.take(Math.min(length, STAGE))) {
            for (long done = 0; done < length; done += STAGE) {
                MemorySegment window = stage.segment().asSlice(0, Math.min(STAGE, length - done));
                source.read(position + done, window);
                send(window, target);
            }
        }
    }

    private static void send(MemorySegment bytes, WritableByteChannel target) throws IOException {
        for (long done = 0; done < bytes.byteSize(); ) {
            done += target.write(window(bytes, done));
        }
    }

    private static ByteBuffer window(MemorySegment bytes, long from) {
        return bytes.asSlice(from, Math.min(NATIVE_WINDOW, bytes.byteSize() - from))
                .asByteBuffer();
    }
}
