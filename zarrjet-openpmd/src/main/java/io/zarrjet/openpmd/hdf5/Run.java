package io.zarrjet.openpmd.hdf5;

import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.openpmd.tree.Buffer;
import io.zarrjet.openpmd.tree.Workers;
import java.lang.foreign.MemorySegment;

/// Elements that lie in C order in the file: a contiguous dataset, or a chunk without filters.
///
/// What is contiguous in both file and result is read in place. Anything else passes through a window that fits the
/// processor's cache, and gaps are read through only where that is cheaper than another request.
final class Run implements Hdf5Dataset.Layout {
    private static final long WINDOW = 1 << 18;
    private static final long MAX_GAP = 1 << 13;
    private static final long TASK_BYTES = 1 << 21;

    private final Storage storage;
    private final ElementType element;
    private final long address;
    private final long[] shape;
    private final long[] strides;

    Run(Storage storage, ElementType element, long address, long[] shape) {
        this.storage = storage;
        this.element = element;
        this.address = address;
        this.shape = shape;
        strides = new long[shape.length];
        long size = element.stored().itemSize();
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            strides[axis] = size;
            size = Math.multiplyExact(size, shape[axis]);
        }
        storage.checkRange(address, size);
    }

    @Override
    public void read(Region region, NdArray out) {
        storage.file.session().countBlock();
        if (shape.length == 0) {
            try (Buffer one = Buffer.take(element.stored().itemSize())) {
                storage.readData(address, one.memory());
                element.decode(storage, NdArray.wrap(element.stored(), one.memory()), out);
            }
            return;
        }
        if (isDirect(region, out)) {
            // Tasks end where huge pages of a large result do, or two threads would both clear the page between them.
            MemorySegment into = out.segment();
            Workers.fill(out, Math.ceilDiv(into.byteSize(), TASK_BYTES), task -> {
                long first = task * TASK_BYTES;
                storage.readData(
                        address + offset(region, 0) + first,
                        into.asSlice(first, Math.min(TASK_BYTES, into.byteSize() - first)));
            });
            return;
        }
        int axis = outerAxis(region);
        long step = Math.max(
                1,
                TASK_BYTES
                        / (region.size()
                                / region.extent(axis)
                                * element.stored().itemSize()));
        long tasks = Math.ceilDiv(region.extent(axis), step);
        if (tasks == 1) {
            readPart(region, out);
            return;
        }
        Workers.fill(out, tasks, task -> {
            Region part = cut(region, axis, task * step, step);
            readPart(part, out.view(part.relativeTo(region)));
        });
    }

    private boolean isDirect(Region part, NdArray out) {
        return element.isPlain()
                && out.isContiguous()
                && span(part) == part.size() * element.stored().itemSize();
    }

    private void readPart(Region part, NdArray out) {
        int axis = outerAxis(part);
        if (isDirect(part, out)) {
            storage.readData(address + offset(part, 0), out.segment());
            return;
        }
        long gap = strides[axis] - span(cut(part, axis, 0, 1));
        boolean dense = axis == shape.length - 1 || (strides[axis] <= WINDOW && gap <= MAX_GAP);
        long step = dense ? Math.max(1, WINDOW / strides[axis]) : 1;
        for (long first = 0; first < part.extent(axis); first += step) {
            Region piece = cut(part, axis, first, step);
            NdArray target = out.view(piece.relativeTo(part));
            if (dense) {
                readThroughWindow(piece, axis, target);
            } else {
                readPart(piece, target);
            }
        }
    }

    /// The window has the stored layout of whole steps along `axis`, of which only the piece's span is filled.
    private void readThroughWindow(Region piece, int axis, NdArray out) {
        long[] windowShape = shape.clone();
        long[] start = piece.start();
        for (int outer = 0; outer <= axis; outer++) {
            windowShape[outer] = piece.extent(outer);
            start[outer] = 0;
        }
        try (Buffer window = Buffer.take(piece.extent(axis) * strides[axis])) {
            storage.readData(address + offset(piece, 0), window.memory().asSlice(offset(piece, axis + 1), span(piece)));
            NdArray stored = NdArray.wrap(element.stored(), window.memory(), windowShape);
            element.decode(storage, stored.view(Region.of(start, piece.shape())), out);
        }
    }

    private long offset(Region part, int fromAxis) {
        long offset = 0;
        for (int axis = fromAxis; axis < shape.length; axis++) {
            offset += part.start(axis) * strides[axis];
        }
        return offset;
    }

    /// The bytes from the first element to the end of the last.
    private long span(Region part) {
        long span = element.stored().itemSize();
        for (int axis = 0; axis < shape.length; axis++) {
            span += (part.extent(axis) - 1) * strides[axis];
        }
        return span;
    }

    private static int outerAxis(Region part) {
        int axis = 0;
        while (axis < part.rank() - 1 && part.extent(axis) == 1) {
            axis++;
        }
        return axis;
    }

    private static Region cut(Region whole, int axis, long first, long count) {
        long[] start = whole.start();
        long[] extent = whole.shape();
        start[axis] += first;
        extent[axis] = Math.min(count, extent[axis] - first);
        return Region.of(start, extent);
    }
}
