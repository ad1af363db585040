package io.zarrjet.io.memory;

import io.zarrjet.io.ByteSource;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;

/// Moves segments of any size and kind to and from files and channels, looping over windows and short transfers.
///
/// Heap memory is staged through pooled scratch: the JDK would otherwise keep a hidden direct buffer of the transfer's
/// size for each thread, and cannot view a `float[]` as a buffer at all.
public final class Transfers {
    private static final long NATIVE_WINDOW = 1L << 30;

    /// How much is staged at a time.
    public static final long STAGE = 256L << 10;

    private Transfers() {}

    /// Reads or writes all of a native segment at a position in a file.
    public interface Mover {
        void move(long position, MemorySegment bytes) throws IOException;
    }

    /// Fills `into` from `position` on.
    ///
    /// @throws EOFException if the file ends first
    public static void read(FileChannel channel, long position, MemorySegment into) throws IOException {
        read(new ChannelMover(channel, true), position, into);
    }

    /// Writes all of `bytes` from `position` on.
    public static void write(FileChannel channel, long position, MemorySegment bytes) throws IOException {
        Mover writer = new ChannelMover(channel, false);
        if (bytes.isNative()) {
            writer.move(position, bytes);
        } else {
            write(writer, position, ByteSource.of(bytes));
        }
    }

    public static void read(Mover reader, long position, MemorySegment into) throws IOException {
        if (into.isNative()) {
            reader.move(position, into);
            return;
        }
        long size = into.byteSize();
        try (Scratch stage = Scratch.take(Math.min(size, STAGE))) {
            for (long done = 0; done < size; done += STAGE) {
                MemorySegment window = stage.segment().asSlice(0, Math.min(STAGE, size - done));
                reader.move(position + done, window);
                Segments.copy(window, 0, into, done, window.byteSize());
            }
        }
    }

    /// Writes all of a source, from its own memory where it has that.
    public static void write(Mover writer, long position, ByteSource source) throws IOException {
        send(source, 0, source.size(), writer, position);
    }

    /// Writes a range of a source to a channel, from its own memory where it has that.
    public static void send(ByteSource source, long position, long length, WritableByteChannel target)
            throws IOException {
        send(source, position, length, new Sender(target), 0);
    }

    private static void send(ByteSource source, long from, long length, Mover writer, long to) throws IOException {
        MemorySegment view = source.view(from, length);
        if (view != null && view.isNative()) {
            writer.move(to, view);
            return;
        }
        try (Scratch stage = Scratch.take(Math.min(length, STAGE))) {
            for (long done = 0; done < length; done += STAGE) {
                MemorySegment window = stage.segment().asSlice(0, Math.min(STAGE, length - done));
                source.read(from + done, window);
                writer.move(to + done, window);
            }
        }
    }

    private record ChannelMover(FileChannel channel, boolean reads) implements Mover {
        @Override
        public void move(long position, MemorySegment bytes) throws IOException {
            for (long done = 0; done < bytes.byteSize(); ) {
                ByteBuffer window = window(bytes, done);
                int count = reads ? channel.read(window, position + done) : channel.write(window, position + done);
                if (count < 0) {
                    throw new EOFException("the file ends at byte " + (position + done));
                }
                done += count;
            }
        }
    }

    private record Sender(WritableByteChannel target) implements Mover {
        @Override
        public void move(long position, MemorySegment bytes) throws IOException {
            for (long done = 0; done < bytes.byteSize(); ) {
                done += target.write(window(bytes, done));
            }
        }
    }

    private static ByteBuffer window(MemorySegment bytes, long from) {
        return bytes.asSlice(from, Math.min(NATIVE_WINDOW, bytes.byteSize() - from))
                .asByteBuffer();
    }
}
