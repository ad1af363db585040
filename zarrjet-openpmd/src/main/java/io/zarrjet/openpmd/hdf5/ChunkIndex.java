package io.zarrjet.openpmd.hdf5;

import io.jhdf.Constants;
import io.jhdf.ObjectHeader;
import io.jhdf.btree.BTreeV1;
import io.jhdf.dataset.chunked.Chunk;
import io.jhdf.dataset.chunked.DatasetInfo;
import io.jhdf.dataset.chunked.indexing.BTreeIndex;
import io.jhdf.object.message.DataLayoutMessage;
import io.jhdf.object.message.DataLayoutMessage.ChunkedDataLayoutMessage;
import io.jhdf.object.message.DataLayoutMessage.ChunkedDataLayoutMessageV4;
import io.jhdf.object.message.DataSpace;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.nd.Region;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Where each written chunk of a dataset is, from any of HDF5's six kinds of index.
final class ChunkIndex {
    final long[] chunkShape;
    final long chunkBytes;

    private final Storage storage;
    private final DataLayoutMessage layout;
    private final long[] shape;
    private final long[] maxShape;
    private final int[] extents;
    private volatile @Nullable Map<Long, Entry> entries;

    /// @param skipped a bit for each filter that was not applied
    record Entry(long address, long size, int skipped) {}

    ChunkIndex(Storage storage, ObjectHeader header, DataSpace space, int itemSize) {
        this.storage = storage;
        layout = header.getMessageOfType(DataLayoutMessage.class);
        shape = space.getDimensionsAsLong();
        maxShape = space.getMaxSizes();
        int[] given = layout instanceof ChunkedDataLayoutMessageV4 recent
                ? Arrays.copyOf(recent.getChunkDimensions(), recent.getChunkDimensions().length - 1)
                : ((ChunkedDataLayoutMessage) layout).getChunkDimensions();
        if (given.length != shape.length
                || given.length == 0
                || Arrays.stream(given).anyMatch(extent -> extent < 1)) {
            throw new CorruptDataException(
                    "chunks of " + Arrays.toString(given) + " do not suit the shape " + Arrays.toString(shape));
        }
        extents = given;
        chunkShape = Arrays.stream(given).asLongStream().toArray();
        chunkBytes = Math.multiplyExact(Region.ofShape(chunkShape).size(), itemSize);
    }

    @Nullable
    Entry find(long[] start) {
        return entries().get(number(start));
    }

    /// The first elements of the written chunks, in C order.
    List<long[]> starts() {
        return entries().keySet().stream()
                .sorted()
                .map(number -> start(number, shape, 0))
                .toList();
    }

    private Map<Long, Entry> entries() {
        Map<Long, Entry> known = entries;
        return known != null ? known : loadOnce();
    }

    private synchronized Map<Long, Entry> loadOnce() {
        Map<Long, Entry> known = entries;
        if (known == null) {
            known = Storage.parse(storage.file.path().toString(), this::load);
            entries = known;
        }
        return known;
    }

    private Map<Long, Entry> load() {
        Map<Long, Entry> found = new HashMap<>();
        if (layout instanceof ChunkedDataLayoutMessage old) {
            if (old.getBTreeAddress() != Constants.UNDEFINED_ADDRESS) {
                addAll(
                        found,
                        BTreeV1.createDataBTree(storage, old.getBTreeAddress(), shape.length)
                                .getChunks());
            }
            return found;
        }
        ChunkedDataLayoutMessageV4 recent = (ChunkedDataLayoutMessageV4) layout;
        long address = recent.getAddress();
        if (address == Constants.UNDEFINED_ADDRESS) {
            return found;
        }
        // Arrays number the chunks over the largest shape, with the unlimited axis, if there is one, as the slowest.
        int slowest = IntStream.range(0, shape.length)
                .filter(axis -> maxShape[axis] < 0)
                .findFirst()
                .orElse(0);
        ArrayIndex.Sink sink = (number, entry) -> add(found, start(number, maxShape, slowest), entry);
        switch (recent.getIndexingType()) {
            case ChunkedDataLayoutMessageV4.SINGLE_CHUNK_INDEX ->
                found.put(
                        0L,
                        recent.isFilteredSingleChunk()
                                ? new Entry(
                                        address,
                                        recent.getSizeOfFilteredSingleChunk(),
                                        bits(recent.getFilterMaskFilteredSingleChunk()))
                                : new Entry(address, chunkBytes, 0));
            case ChunkedDataLayoutMessageV4.IMPLICIT_INDEX -> {
                long count = 1;
                for (int axis = 0; axis < shape.length; axis++) {
                    count = Math.multiplyExact(count, Math.ceilDiv(maxShape[axis], chunkShape[axis]));
                }
                storage.checkRange(address, Math.multiplyExact(count, chunkBytes));
                for (long number = 0; number < count; number++) {
                    sink.accept(number, new Entry(address + number * chunkBytes, chunkBytes, 0));
                }
            }
            case ChunkedDataLayoutMessageV4.FIXED_ARRAY_INDEX ->
                new ArrayIndex(storage, chunkBytes, sink).readFixed(address);
            case ChunkedDataLayoutMessageV4.EXTENSIBLE_ARRAY_INDEX ->
                new ArrayIndex(storage, chunkBytes, sink).readExtensible(address);
            default -> {
                DatasetInfo info = new DatasetInfo((int) Math.min(chunkBytes, Integer.MAX_VALUE), shape, extents);
                addAll(found, new BTreeIndex(storage, address, info).getAllChunks());
            }
        }
        return found;
    }

    private void addAll(Map<Long, Entry> found, Collection<Chunk> chunks) {
        for (Chunk chunk : chunks) {
            add(
                    found,
                    chunk.getChunkOffset(),
                    new Entry(chunk.getAddress(), chunk.getSize(), bits(chunk.getFilterMask())));
        }
    }

    private void add(Map<Long, Entry> found, long[] start, Entry entry) {
        for (int axis = 0; axis < shape.length; axis++) {
            if (start[axis] < 0 || start[axis] % chunkShape[axis] != 0) {
                throw new CorruptDataException("the index has a chunk off the grid, at " + Arrays.toString(start));
            }
            if (start[axis] >= shape[axis]) {
                return;
            }
        }
        if (found.put(number(start), entry) != null) {
            throw new CorruptDataException("the index has two chunks at " + Arrays.toString(start));
        }
    }

    private static int bits(BitSet mask) {
        return mask.isEmpty() ? 0 : (int) mask.toLongArray()[0];
    }

    private long number(long[] start) {
        long number = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            number = number * Math.ceilDiv(shape[axis], chunkShape[axis]) + start[axis] / chunkShape[axis];
        }
        return number;
    }

    private long[] start(long number, long[] bounds, int slowest) {
        long[] start = new long[shape.length];
        long rest = number;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            if (axis != slowest) {
                long count = Math.ceilDiv(bounds[axis], chunkShape[axis]);
                start[axis] = rest % count * chunkShape[axis];
                rest /= count;
            }
        }
        start[slowest] = rest * chunkShape[slowest];
        return start;
    }
}
