package io.zarrjet.codec.blosc;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.contract.PrefixCodec;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The stored side of a frame: a header, the offset of each block, and for each block one or more compressed
/// streams.
final class BloscStreams {
    /// Holds the header and, but for tiny blocks, all offsets.
    private static final long FIRST_READ = 1024;

    private final BloscHeader header;
    private final MemorySegment frame;

    /// Null if the frame is in memory already.
    private final @Nullable ByteSource source;

    /// Null for a plain copy.
    private final @Nullable Codec compressor;

    /// Where the bytes that may be decoded end. Past it lies whatever the memory held before.
    private long end;

    /// @param memory the frame, or if there is a source, room for it
    BloscStreams(MemorySegment memory, @Nullable ByteSource source) {
        this.source = source;
        read(source, memory, 0, Math.min(FIRST_READ, memory.byteSize()));
        header = BloscHeader.read(memory);
        frame = memory.asSlice(0, header.encodedSize());
        end = source == null ? frame.byteSize() : 0;
        compressor = header.has(BloscHeader.PLAIN_COPY) || header.decodedSize() == 0
                ? null
                : BloscCompressor.ofFormat(header.flags() >> BloscHeader.FORMAT_SHIFT)
                        .at(1);
    }

    private static void read(@Nullable ByteSource source, MemorySegment memory, long from, long to) {
        if (source != null && from < to) {
            source.read(from, memory.asSlice(from, to - from));
        }
    }

    BloscHeader header() {
        return header;
    }

    boolean isPlainCopy() {
        return compressor == null;
    }

    void fetchPlain(long from, long to) {
        read(source, frame, Math.max(FIRST_READ, BloscHeader.SIZE + from), BloscHeader.SIZE + to);
    }

    MemorySegment plain(long start, long size) {
        return frame.asSlice(BloscHeader.SIZE + start, size);
    }

    /// Reads from the earliest of some blocks to the start of whichever follows the latest. Writers with several
    /// threads store blocks in any order.
    void fetch(long first, long last) {
        if (source == null) {
            return;
        }
        long tableEnd = BloscHeader.offsetAt(header.blockCount());
        read(source, frame, FIRST_READ, tableEnd);
        long start = extent(first, last);
        read(source, frame, Math.max(start, Math.max(FIRST_READ, tableEnd)), end);
    }

    /// Sets `end` for some blocks, and returns where the earliest starts. Its loops would have the JIT compiler build
    /// all of a read once more, if they shared a method with that.
    private long extent(long first, long last) {
        long earliest = frame.byteSize();
        long latest = 0;
        for (long block = first; block <= last; block++) {
            long offset = offsetOf(block);
            earliest = Math.min(earliest, offset);
            latest = Math.max(latest, offset);
        }
        end = frame.byteSize();
        for (long block = header.blockCount() - 1L; block >= 0; block--) {
            long offset = offsetOf(block);
            end = offset > latest ? Math.min(end, offset) : end;
        }
        return earliest;
    }

    MemorySegment fetched() {
        return isPlainCopy() ? frame : frame.asSlice(0, end);
    }

    private long offsetOf(long block) {
        return frame.get(Layouts.INT, BloscHeader.offsetAt(block));
    }

    /// Decompresses a block into `out`, which has its size, and returns how many bytes came out. The block is taken
    /// as `planes` equal parts, and of each, only the bytes from `from` to `to`, exclusive, are needed.
    long decode(long block, MemorySegment out, long from, long to, int planes) {
        int streams = header.streams(out.byteSize());
        long size = out.byteSize() / streams;
        if (size * streams != out.byteSize()) {
            throw BloscHeader.damaged("its block size is no multiple of its type size");
        }
        long planeBytes = out.byteSize() / planes;
        long decoded = 0;
        long at = offsetOf(block);
        for (int stream = 0; stream < streams; stream++) {
            if (at < BloscHeader.offsetAt(header.blockCount()) || at + Integer.BYTES > end) {
                throw BloscHeader.damaged("block " + block + " lies outside the frame");
            }
            int length = frame.get(Layouts.INT, at);
            at += Integer.BYTES;
            if (length <= 0 || length > end - at) {
                throw BloscHeader.damaged("block " + block + " runs past the end of the frame");
            }
            // Either a stream holds whole planes, or the one plane holds all streams.
            long start = stream * size;
            long first = planes == 1 ? Math.max(0, from - start) : from;
            long wanted = planes == 1 ? Math.min(size, to - start) : size - planeBytes + to;
            if (first < wanted) {
                decoded += decodeStream(block, frame.asSlice(at, length), out.asSlice(start, size), first, wanted);
            }
            at += length;
        }
        return decoded;
    }

    private long decodeStream(long block, MemorySegment stream, MemorySegment out, long from, long to) {
        if (stream.byteSize() == out.byteSize()) {
            Segments.copy(stream, from, out, from, to - from);
            return to - from;
        }
        long length = to < out.byteSize() && compressor instanceof PrefixCodec codec
                ? codec.decodePrefix(stream, out, to)
                : PrefixCodec.DECLINED;
        if (length != PrefixCodec.DECLINED) {
            return length;
        }
        try {
            length = Objects.requireNonNull(compressor).decode(stream, out);
        } catch (CorruptDataException e) {
            throw new CorruptDataException("blosc block " + block + ": " + e.problem(), e);
        }
        if (length != out.byteSize()) {
            throw BloscHeader.damaged("block " + block + " decodes to the wrong size");
        }
        return length;
    }
}
