package io.zarrjet.openpmd.hdf5;

import com.github.luben.zstd.Zstd;
import io.jhdf.ObjectHeader;
import io.jhdf.filter.FilterManager;
import io.jhdf.object.message.FilterPipelineMessage;
import io.jhdf.object.message.FilterPipelineMessage.FilterInfo;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.openpmd.tree.Buffer;
import io.zarrjet.openpmd.tree.Doubles;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.BufferUnderflowException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/// Undoes a dataset's filters. All work off the heap but lzf, which is jHDF's.
final class Filters {
    private static final int DEFLATE = 1;
    private static final int SHUFFLE = 2;
    private static final int FLETCHER32 = 3;
    private static final int LZ4 = 32004;
    private static final int BITSHUFFLE = 32008;
    private static final int ZSTD = 32015;
    private static final Map<Integer, String> SUPPORTED = new TreeMap<>(Map.of(
            DEFLATE,
            "deflate",
            SHUFFLE,
            "shuffle",
            FLETCHER32,
            "fletcher32",
            32000,
            "lzf",
            LZ4,
            "lz4",
            BITSHUFFLE,
            "bitshuffle",
            ZSTD,
            "zstd"));
    private static final Map<Integer, String> OTHERS =
            Map.of(4, "szip", 5, "nbit", 6, "scaleoffset", 307, "bzip2", 32001, "blosc", 32013, "zfp", 32026, "blosc2");

    private final List<FilterInfo> filters;

    Filters(ObjectHeader header) {
        this(header.getMessagesOfType(FilterPipelineMessage.class).stream()
                .flatMap(message -> message.getFilters().stream())
                .toList());
    }

    Filters(List<FilterInfo> filters) {
        this.filters = filters;
    }

    boolean isEmpty() {
        return filters.isEmpty();
    }

    void checkSupported(int skipped) {
        for (FilterInfo filter : applied(skipped)) {
            int id = filter.getId();
            if (!SUPPORTED.containsKey(id)) {
                throw new UnsupportedFeatureException(
                        "unsupported HDF5 filter \"" + OTHERS.getOrDefault(id, filter.getName())
                                + "\" (id " + id + "); supported are " + String.join(", ", SUPPORTED.values())
                                + ". h5repack can remove it");
            }
        }
    }

    private List<FilterInfo> applied(int skipped) {
        return skipped == 0
                ? filters
                : IntStream.range(0, filters.size())
                        .filter(i -> (skipped >>> i & 1) == 0)
                        .mapToObj(filters::get)
                        .toList();
    }

    /// Fills all of `out`. Both segments are native.
    void decode(MemorySegment encoded, int skipped, MemorySegment out) {
        List<FilterInfo> applied = applied(skipped);
        List<Buffer> stages = new ArrayList<>();
        try {
            MemorySegment bytes = encoded;
            for (int i = applied.size() - 1; i >= 0; i--) {
                FilterInfo filter = applied.get(i);
                if (filter.getId() == FLETCHER32) {
                    bytes = withoutChecksum(bytes);
                    continue;
                }
                if (i > 0) {
                    // The filters before this one may have added a checksum, or failed to compress.
                    stages.add(Buffer.take(out.byteSize()
                            + (i == 1 && applied.getFirst().getId() == SHUFFLE ? 0 : out.byteSize() / 128 + 1024)));
                }
                MemorySegment target = i > 0 ? stages.getLast().memory() : out;
                bytes = target.asSlice(0, undo(filter, bytes, target));
            }
            if (bytes.byteSize() != out.byteSize()) {
                throw new CorruptDataException("it decodes to " + bytes.byteSize() + " bytes, not " + out.byteSize());
            }
            if (bytes.address() != out.address()) {
                out.copyFrom(bytes);
            }
        } finally {
            stages.forEach(Buffer::close);
        }
    }

    private static long undo(FilterInfo filter, MemorySegment in, MemorySegment out) {
        try {
            return switch (filter.getId()) {
                case DEFLATE -> inflate(in, out);
                case SHUFFLE -> unshuffle(in, filter.getData()[0], out);
                case ZSTD -> Zstd.decompress(out.asByteBuffer(), in.asByteBuffer());
                case LZ4 -> BlockFilters.lz4(in.asByteBuffer(), out.asByteBuffer());
                case BITSHUFFLE -> BlockFilters.bitshuffle(in.asByteBuffer(), filter.getData(), out.asByteBuffer());
                default -> {
                    byte[] bytes = FilterManager.getPipeline(List.of(filter)).decode(in.toArray(ValueLayout.JAVA_BYTE));
                    out.copyFrom(MemorySegment.ofArray(bytes));
                    yield bytes.length;
                }
            };
        } catch (DataFormatException | RuntimeException e) {
            String problem = e instanceof BufferUnderflowException ? "it ends early" : e.getMessage();
            throw new CorruptDataException("its " + SUPPORTED.get(filter.getId()) + " data is damaged: " + problem, e);
        }
    }

    private static long inflate(MemorySegment in, MemorySegment out) throws DataFormatException {
        try (Inflater inflater = new Inflater()) {
            inflater.setInput(in.asByteBuffer());
            int length = inflater.inflate(out.asByteBuffer());
            if (!inflater.finished() && (inflater.inflate(new byte[1]) > 0 || !inflater.finished())) {
                throw new DataFormatException("it ends early, or holds more than a chunk");
            }
            return length;
        }
    }

    /// Works in tiles, so that the strided writes stay in the processor's cache.
    private static long unshuffle(MemorySegment in, int itemSize, MemorySegment out) {
        long count = in.byteSize() / itemSize;
        int tile = (int) Math.min(count, Math.max(1, (1 << 14) / itemSize));
        byte[] plane = new byte[tile];
        byte[] items = new byte[tile * itemSize];
        for (long first = 0; first < count; first += tile) {
            int size = (int) Math.min(tile, count - first);
            for (int part = 0; part < itemSize; part++) {
                MemorySegment.copy(in, ValueLayout.JAVA_BYTE, part * count + first, plane, 0, size);
                for (int i = 0; i < size; i++) {
                    items[i * itemSize + part] = plane[i];
                }
            }
            MemorySegment.copy(items, 0, out, ValueLayout.JAVA_BYTE, first * itemSize, size * itemSize);
        }
        MemorySegment.copy(in, count * itemSize, out, count * itemSize, in.byteSize() % itemSize);
        return in.byteSize();
    }

    /// Sums big-endian 16-bit words modulo 65535, where 0 and 65535 are the same number.
    private static MemorySegment withoutChecksum(MemorySegment in) {
        long length = in.byteSize() - 4;
        if (length < 0) {
            throw new CorruptDataException("it is too short for its fletcher32 checksum");
        }
        long low = 0;
        long high = 0;
        for (long at = 0; at < length; at += 2) {
            low += Short.toUnsignedInt(Short.reverseBytes(in.get(Doubles.I2, at)))
                    & (at + 1 < length ? 0xffff : 0xff00);
            high += low;
            if ((at & 0xffff) == 0) {
                low %= 65535;
                high %= 65535;
            }
        }
        int stored = in.get(Doubles.I4, length);
        if (low % 65535 != (stored & 0xffff) % 65535 || high % 65535 != (stored >>> 16) % 65535) {
            throw new CorruptDataException("it fails its fletcher32 checksum");
        }
        return in.asSlice(0, length);
    }
}
