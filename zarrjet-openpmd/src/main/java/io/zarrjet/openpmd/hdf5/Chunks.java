package io.zarrjet.openpmd.hdf5;

import io.jhdf.ObjectHeader;
import io.jhdf.object.message.DataSpace;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.openpmd.tree.Buffer;
import io.zarrjet.openpmd.tree.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The chunked layout. The index is read when data or its regions are first wanted.
final class Chunks implements Hdf5Dataset.Layout {
    private static final long MAX_FILTERED_BYTES = Integer.MAX_VALUE - (1 << 24);

    private final Storage storage;
    private final ElementType element;
    private final NdArray fill;
    private final long[] shape;
    private final long[] chunkShape;
    private final long chunkBytes;
    private final Filters filters;
    private final ChunkIndex index;

    Chunks(Storage storage, ObjectHeader header, ElementType element, DataSpace space, NdArray fill) {
        this.storage = storage;
        this.element = element;
        this.fill = fill;
        shape = space.getDimensionsAsLong();
        filters = new Filters(header);
        index = new ChunkIndex(storage, header, space, element.stored().itemSize());
        chunkShape = index.chunkShape;
        chunkBytes = index.chunkBytes;
    }

    @Override
    public long[] blockShape() {
        return chunkShape.clone();
    }

    @Override
    public long nextCut(long position) {
        return filters.isEmpty() ? position : Math.ceilDiv(position, chunkShape[0]) * chunkShape[0];
    }

    @Override
    public @Nullable List<Region> dataRegions() {
        Region whole = Region.ofShape(shape);
        List<Region> regions = new ArrayList<>();
        long covered = 0;
        for (long[] start : index.starts()) {
            regions.add(Region.of(start, chunkShape).intersect(whole));
            covered += regions.getLast().size();
        }
        return covered == whole.size() ? null : regions;
    }

    @Override
    public void read(Region region, NdArray out) {
        int rank = shape.length;
        long[] counts = new long[rank];
        Arrays.setAll(
                counts, axis -> (region.end(axis) - 1) / chunkShape[axis] - region.start(axis) / chunkShape[axis] + 1);
        Workers.fill(out, Region.ofShape(counts).size(), task -> {
            long[] start = new long[rank];
            long rest = task;
            for (int axis = rank - 1; axis >= 0; axis--) {
                start[axis] = (region.start(axis) / chunkShape[axis] + rest % counts[axis]) * chunkShape[axis];
                rest /= counts[axis];
            }
            Region box = Region.of(start, chunkShape);
            Region part = box.intersect(region);
            readChunk(start, part.relativeTo(box), out.view(part.relativeTo(region)));
        });
    }

    private void readChunk(long[] start, Region part, NdArray out) {
        ChunkIndex.Entry chunk = index.find(start);
        if (chunk == null) {
            out.copyFrom(fill);
            return;
        }
        if (filters.isEmpty()) {
            new Run(storage, element, chunk.address(), chunkShape).read(part, out);
            return;
        }
        filters.checkSupported(chunk.skipped());
        storage.checkRange(chunk.address(), chunk.size());
        if (Math.max(chunkBytes, chunk.size()) > MAX_FILTERED_BYTES) {
            throw new UnsupportedFeatureException("a filtered chunk has " + chunkBytes + " bytes; the limit is 2 GiB");
        }
        storage.file.session().countBlock();
        boolean direct = element.isPlain()
                && out.isContiguous()
                && out.segment().isNative()
                && out.segment().byteSize() == chunkBytes;
        try (Buffer encoded = Buffer.take(chunk.size());
                Buffer decoded = Buffer.take(direct ? 0 : chunkBytes)) {
            storage.readData(chunk.address(), encoded.memory());
            filters.decode(encoded.memory(), chunk.skipped(), direct ? out.segment() : decoded.memory());
            if (!direct) {
                element.decode(
                        storage,
                        NdArray.wrap(element.stored(), decoded.memory(), chunkShape)
                                .view(part),
                        out);
            }
        } catch (CorruptDataException e) {
            throw new CorruptDataException("the chunk at " + Arrays.toString(start) + ": " + e.problem(), e);
        }
    }
}
