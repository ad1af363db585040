package io.zarrjet.reference;

import io.zarrjet.nd.strided.Shapes;
import java.util.Arrays;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/// A chunk grid for an array that is stored as many runs of bytes, such as records or the planes of a stack. The
/// leading axes number the runs, in C order, and each run is cut into slabs.
///
/// The slabs are of equal size where the extents allow, since other programs' references cannot pad a short one.
public final class RunChunks implements ChunkReferences {
    /// How much larger or smaller than the usual size a slab may be made, so that it divides its run.
    private static final int LEEWAY = 16;

    /// Bounds the search for a larger slab. A run of so many has terabytes, but a damaged header may claim any.
    private static final long MAX_PARTS = 1 << 20;

    private final long[] shape;
    private final long[] outer;
    private final long[] chunkShape;
    private final int itemSize;
    private final LongFunction<Reference.InFile> runs;

    /// @param leading how many axes number the runs. With none, there is one run.
    /// @param runs gives a run by its number. Many threads call it at once.
    public RunChunks(long[] shape, int leading, int itemSize, LongFunction<Reference.InFile> runs) {
        this.shape = shape.clone();
        this.itemSize = itemSize;
        this.runs = runs;
        outer = Arrays.copyOf(shape, leading);
        long[] run = shape.clone();
        Arrays.fill(run, 0, leading, 1);
        chunkShape = ContiguousChunks.chunkShape(run, itemSize);
        Arrays.setAll(chunkShape, axis -> divisorNear(chunkShape[axis], run[axis]));
    }

    private static long divisorNear(long wanted, long extent) {
        for (long size = wanted; size * LEEWAY >= wanted; size--) {
            if (extent % size == 0) {
                return size;
            }
        }
        for (long parts = Math.min(extent / wanted, MAX_PARTS);
                parts > 0 && extent / parts <= wanted * LEEWAY;
                parts--) {
            if (extent % parts == 0) {
                return extent / parts;
            }
        }
        return wanted;
    }

    public long[] chunkShape() {
        return chunkShape.clone();
    }

    @Override
    public Reference find(long[] chunk) {
        Reference.InFile run = runs.apply(Shapes.ravel(Arrays.copyOf(chunk, outer.length), outer));
        return ContiguousChunks.slab(run, chunk, outer.length, shape, chunkShape, itemSize);
    }

    @Override
    public Stream<Map.Entry<long[], Reference>> list() {
        return findAll(shape, chunkShape);
    }
}
