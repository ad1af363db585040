package io.zarrjet.codec.compress;

import io.zarrjet.codec.Codec;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.Layouts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;

/// A compressor whose library works on streams.
abstract sealed class StreamCodec implements Codec permits Bzip2Codec, LzmaCodec {
    private static final int WINDOW = 16 << 10;

    private final String name;

    StreamCodec(String name) {
        this.name = name;
    }

    /// A stream that encodes `size` bytes into `sink`, and is complete once closed.
    abstract OutputStream encoder(OutputStream sink, long size) throws IOException;

    /// A stream of the decoded bytes, of which no more than `room` + 1 are read.
    abstract InputStream decoder(MemorySegment in, long room) throws IOException;

    @Override
    public final long encode(MemorySegment in, MemorySegment out) {
        Sink sink = new Sink(out);
        byte[] window = new byte[WINDOW];
        try (OutputStream encoder = encoder(sink, in.byteSize())) {
            for (long at = 0; at < in.byteSize(); at += WINDOW) {
                int length = (int) Math.min(WINDOW, in.byteSize() - at);
                MemorySegment.copy(in, Layouts.BYTE, at, window, 0, length);
                encoder.write(window, 0, length);
            }
        } catch (IOException e) {
            throw new ZarrException(name + " cannot compress " + in.byteSize() + " bytes: " + e.getMessage(), e);
        }
        return sink.position;
    }

    @Override
    public final long decode(MemorySegment in, MemorySegment out) {
        byte[] window = new byte[WINDOW];
        long written = 0;
        try (InputStream decoder = decoder(in, out.byteSize())) {
            while (true) {
                long room = out.byteSize() - written;
                int count = decoder.read(window, 0, (int) Math.min(WINDOW, room + 1));
                if (count < 0) {
                    return written;
                }
                if (count > room) {
                    return OUTPUT_TOO_SMALL;
                }
                MemorySegment.copy(window, 0, out, Layouts.BYTE, written, count);
                written += count;
            }
        } catch (IOException | IndexOutOfBoundsException | IllegalArgumentException e) {
            String why = e instanceof java.io.EOFException ? "it is cut short" : e.getMessage();
            throw new CorruptDataException(name + " data is damaged: " + why, e);
        }
    }

    /// The bytes of a segment.
    static final class Source extends InputStream {
        private final MemorySegment bytes;
        private long position;

        Source(MemorySegment bytes) {
            this.bytes = bytes;
        }

        @Override
        public int read() {
            return position < bytes.byteSize() ? bytes.get(Layouts.BYTE, position++) & 0xff : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            int count = (int) Math.min(length, bytes.byteSize() - position);
            MemorySegment.copy(bytes, Layouts.BYTE, position, into, offset, count);
            position += count;
            return count == 0 && length > 0 ? -1 : count;
        }
    }

    private static final class Sink extends OutputStream {
        private final MemorySegment bytes;
        private long position;

        Sink(MemorySegment bytes) {
            this.bytes = bytes;
        }

        @Override
        public void write(int value) {
            bytes.set(Layouts.BYTE, position++, (byte) value);
        }

        @Override
        public void write(byte[] from, int offset, int length) {
            MemorySegment.copy(from, offset, bytes, Layouts.BYTE, position, length);
            position += length;
        }
    }
}
