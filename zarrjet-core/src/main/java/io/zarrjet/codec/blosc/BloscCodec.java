package io.zarrjet.codec.blosc;

import io.zarrjet.codec.Codec;
import io.zarrjet.codec.compress.Lz4Block;
import io.zarrjet.codec.compress.ZstdCodec;
import io.zarrjet.codec.contract.BlockCodec;
import io.zarrjet.codec.contract.CodecConfiguration;
import io.zarrjet.codec.contract.KernelCodec;
import io.zarrjet.codec.contract.Padding;
import io.zarrjet.codec.shuffle.Shuffles;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.Runs;
import io.zarrjet.io.memory.Scratch;
import io.zarrjet.io.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// `blosc`: reads any Blosc 1 frame, and writes frames laid out as c-blosc does.
public final class BloscCodec implements BlockCodec, KernelCodec {
    private static final long MAX_SIZE = Integer.MAX_VALUE - BloscHeader.SIZE;
    private static final int MAX_TYPE_SIZE = 255;
    /// c-blosc reads no larger block.
    private static final int MAX_BLOCK = (Integer.MAX_VALUE - MAX_TYPE_SIZE * Integer.BYTES) / 3;
    /// The automatic block size in KiB for each level, before it is adapted to the compressor and to splitting.
    private static final int[] BLOCK_KIB = {8, 16, 32, 64, 128, 128, 256, 256, 256, 256};

    private static final long NO_GAIN = -1;

    private final BloscCompressor compressor;
    private final int level;
    private final int typeSize;
    private final int shuffle;
    private final int wantedBlockSize;

    private BloscCodec(CodecConfiguration settings, int itemSize) {
        String name = settings.choice("cname", "lz4", "blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd");
        BloscCompressor named = BloscCompressor.LZ4;
        for (BloscCompressor each : BloscCompressor.values()) {
            named = each.name().equalsIgnoreCase(name) ? each : named;
        }
        compressor = named;
        level = settings.integer("clevel", 0, 9, 5);
        int declared = settings.integer("typesize", 0, Integer.MAX_VALUE, 0);
        int size = declared == 0 ? itemSize : declared;
        typeSize = size > MAX_TYPE_SIZE ? 1 : size;
        shuffle = switch (shuffleOf(settings, size)) {
            case 0 -> 0;
            case 1 -> BloscHeader.BYTE_SHUFFLE;
            default -> BloscHeader.BIT_SHUFFLE;
        };
        wantedBlockSize = settings.integer("blocksize", 0, Integer.MAX_VALUE, 0);
    }

    /// Shuffles elements of `itemSize` bytes unless the settings give a `typesize`.
    public static Codec of(CodecConfiguration settings, int itemSize) {
        return new BloscCodec(settings, itemSize);
    }

    /// The shuffle for elements of a size: 0 for none, 1 by bytes, 2 by bits. The short words are GDAL's.
    public static int shuffleOf(CodecConfiguration settings, int size) {
        Object value = settings.raw("shuffle");
        String text = value instanceof String || value instanceof Boolean
                ? value.toString().toLowerCase(Locale.ROOT)
                : Integer.toString(settings.integer("shuffle", -1, 2, 1));
        return switch (text) {
            case "0", "noshuffle", "none", "false" -> 0;
            case "1", "shuffle", "byte", "true" -> 1;
            case "2", "bitshuffle", "bit" -> 2;
            case "-1", "autoshuffle" -> size == 1 ? 2 : 1;
            default -> throw settings.invalid("shuffle", "noshuffle, shuffle, bitshuffle, or -1 to 2");
        };
    }

    @Override
    public @Nullable Format kernelFormat() {
        boolean suitsVectors = Integer.bitCount(typeSize) == 1 && typeSize <= 16;
        if (shuffle == BloscHeader.BIT_SHUFFLE || (shuffle != 0 && !suitsVectors)) {
            return null;
        }
        return compressor == BloscCompressor.ZSTD
                ? ZstdCodec.inBlosc()
                : compressor.format == BloscCompressor.LZ4.format ? Lz4Block.inBlosc() : null;
    }

    @Override
    public long maxEncodedSize(long decodedSize) {
        if (decodedSize > MAX_SIZE) {
            throw new UnsupportedFeatureException(
                    "blosc takes at most " + MAX_SIZE + " bytes, not " + decodedSize + "; use smaller chunks, or zstd");
        }
        return decodedSize + BloscHeader.SIZE;
    }

    @Override
    public Blocks blocks(MemorySegment in) {
        return new BloscFrame(new BloscStreams(in, null));
    }

    @Override
    public Blocks blocks(ByteSource in, MemorySegment room) {
        return new BloscFrame(new BloscStreams(room, in));
    }

    @Override
    public long decode(MemorySegment in, MemorySegment out) {
        Blocks blocks = blocks(in);
        long size = blocks.decodedSize();
        if (size > out.byteSize()) {
            return OUTPUT_TOO_SMALL;
        }
        long step = blocks.blockSize();
        for (long block = 0, at = 0; at < size; block++, at += step) {
            blocks.decode(block, Runs.of(out.asSlice(at, Math.min(step, size - at))));
        }
        return size;
    }

    @Override
    public long encode(Runs in, MemorySegment out) {
        MemorySegment frame = out.asSlice(0, maxEncodedSize(in.size()));
        BloscHeader header = headerFor((int) in.size());
        long end = compresses(in.size()) ? encodeBlocks(header, in, frame) : NO_GAIN;
        if (end == NO_GAIN) {
            in.read(0, frame.asSlice(BloscHeader.SIZE), in.size());
            return finish(header, BloscHeader.PLAIN_COPY, frame.byteSize(), frame);
        }
        return finish(header, 0, end, frame);
    }

    @Override
    public long encodePadded(Runs rows, Padding padding, long size, MemorySegment out) {
        if (!compresses(size)) {
            return DECLINED;
        }
        MemorySegment frame = out.asSlice(0, maxEncodedSize(size));
        BloscHeader header = headerFor((int) size);
        long end = BloscKernel.writeBlocks(header, compressor.at(level), rows, padding, frame);
        return end == DECLINED || end == NO_GAIN ? DECLINED : finish(header, 0, end, frame);
    }

    private boolean compresses(long size) {
        return level > 0 && size >= BloscHeader.MIN_STREAM;
    }

    /// It lacks the encoded size.
    private BloscHeader headerFor(int size) {
        int blockSize = blockSize(size);
        int flags = shuffle
                | (splits(blockSize) ? 0 : BloscHeader.NOT_SPLIT)
                | compressor.format << BloscHeader.FORMAT_SHIFT;
        return new BloscHeader(flags, typeSize, size, blockSize, 0);
    }

    /// Writes the header of a frame whose other bytes are in place, and returns `end`.
    private long finish(BloscHeader header, int moreFlags, long end, MemorySegment frame) {
        new BloscHeader(header.flags() | moreFlags, typeSize, header.decodedSize(), header.blockSize(), (int) end)
                .write(frame);
        return end;
    }

    private boolean splits(int blockSize) {
        return compressor != BloscCompressor.ZSTD && BloscHeader.canSplit(typeSize, blockSize);
    }

    private int blockSize(int size) {
        int block = Math.clamp(wantedBlockSize, Math.max(typeSize, BloscHeader.MIN_STREAM), MAX_BLOCK);
        if (wantedBlockSize == 0) {
            block = BLOCK_KIB[level] << (!compressor.thorough ? 10 : level < 9 ? 11 : 12);
            if (splits(block)) {
                block = Math.clamp((long) Math.min(block, 256 << 10) * typeSize, 64 << 10, 1 << 20);
            }
            // A block is only bit-shuffled if it has a multiple of 8 elements.
            block -= block % (8 * typeSize);
        }
        block = Math.min(block, size);
        return Math.max(1, block - block % typeSize);
    }

    /// Returns where the frame ends, or [#NO_GAIN] if it would be larger than a plain copy.
    private long encodeBlocks(BloscHeader header, Runs in, MemorySegment frame) {
        Codec codec = compressor.at(level);
        long end = BloscKernel.writeBlocks(header, codec, in, null, frame);
        if (end != DECLINED) {
            return end;
        }
        long at = BloscHeader.offsetAt(header.blockCount());
        try (Scratch planes = Scratch.take(header.shuffles() || in.asNative() == null ? header.blockSize() : 0)) {
            for (long block = 0, start = 0; start < in.size(); block++, start += header.blockSize()) {
                if (at > frame.byteSize()) {
                    return NO_GAIN;
                }
                frame.set(Layouts.INT, BloscHeader.offsetAt(block), (int) at);
                long length = Math.min(header.blockSize(), in.size() - start);
                MemorySegment bytes = shuffled(header, in.slice(start, length), planes.segment());
                long step = length / header.streams(length);
                for (long from = 0; from < length; from += step) {
                    at = encodeStream(codec, bytes.asSlice(from, step), frame, at);
                    if (at == NO_GAIN) {
                        return NO_GAIN;
                    }
                }
            }
        }
        return at;
    }

    private MemorySegment shuffled(BloscHeader header, Runs block, MemorySegment scratch) {
        MemorySegment direct = header.shuffles() ? null : block.asNative();
        if (direct != null) {
            return direct;
        }
        MemorySegment planes = scratch.asSlice(0, block.size());
        if (header.shufflesBytes()) {
            Shuffles.shuffleBytes(typeSize, block, planes);
        } else if (header.shuffles()) {
            Shuffles.shuffleBits(typeSize, block, planes);
        } else {
            block.read(0, planes, block.size());
        }
        return planes;
    }

    private static long encodeStream(Codec codec, MemorySegment stream, MemorySegment frame, long at) {
        long start = at + Integer.BYTES;
        long room = frame.byteSize() - start;
        long bound = codec.maxEncodedSize(stream.byteSize());
        // Straight into the frame, except near its end, where the worst case no longer fits.
        try (Scratch spill = bound > room ? Scratch.take(bound) : null) {
            MemorySegment target = spill != null ? spill.segment() : frame.asSlice(start, bound);
            long length = Math.min(codec.encode(stream, target), stream.byteSize());
            if (length > room) {
                return NO_GAIN;
            }
            if (length == stream.byteSize() || spill != null) {
                Segments.copy(length == stream.byteSize() ? stream : target, 0, frame, start, length);
            }
            frame.set(Layouts.INT, at, (int) length);
            return start + length;
        }
    }
}
