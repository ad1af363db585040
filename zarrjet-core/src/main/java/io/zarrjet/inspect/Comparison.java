package io.zarrjet.inspect;

import io.zarrjet.ProgressListener;
import io.zarrjet.format.Json;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Shapes;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/// Scans one array in slabs that suit the chunks of both, and reads the same slab of the other as each is visited.
final class Comparison implements ArraySource, AutoCloseable {
    private final ArraySource left;
    private final ArraySource right;
    private final ProgressListener progress;
    private NdArray buffer;
    private long done;
    private @Nullable Difference found;

    Comparison(ArraySource left, ArraySource right, ProgressListener progress) {
        this.left = left;
        this.right = right;
        this.progress = progress;
        buffer = NdArray.allocate(left.dataType(), 0);
    }

    @Nullable
    Difference run() {
        try {
            Scan.inOrder(this, this::compare);
        } catch (CancellationException e) {
            if (found == null) {
                throw e;
            }
        }
        return found;
    }

    private void compare(Region slab, NdArray values) {
        if (buffer.size() < values.size()) {
            buffer.close();
            buffer = NdArray.allocate(dataType(), values.size());
        }
        try (NdArray others = Scan.front(buffer, slab)) {
            right.readInto(slab, others);
            long position = mismatch(values.reshape(values.size()), others.reshape(values.size()));
            if (position >= 0) {
                long[] index = new long[slab.rank()];
                for (int axis = index.length - 1; axis >= 0; axis--) {
                    index[axis] = position % slab.extent(axis);
                    position /= slab.extent(axis);
                }
                found = new Difference(
                        Json.listOf(Shapes.plus(index, slab.start())), values.get(index), others.get(index));
                throw new CancellationException("found a difference");
            }
        }
        done += values.size();
        progress.progressed(done, Region.ofShape(shape()).size());
    }

    private static long mismatch(NdArray one, NdArray other) {
        if (!one.dataType().isVariableLength()) {
            return Math.floorDiv(
                    one.segment().mismatch(other.segment()), one.dataType().itemSize());
        }
        for (long i = 0; i < one.size(); i++) {
            if (!Arrays.equals(one.getBytes(i), other.getBytes(i))) {
                return i;
            }
        }
        return -1;
    }

    @Override
    public DataType dataType() {
        return left.dataType();
    }

    @Override
    public long[] shape() {
        return left.shape();
    }

    @Override
    public void readInto(Region region, NdArray out) {
        left.readInto(region, out);
    }

    @Override
    public long @Nullable [] blockShape() {
        long[] one = left.blockShape();
        long[] other = right.blockShape();
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        long[] larger = new long[one.length];
        Arrays.setAll(larger, axis -> Math.max(one[axis], other[axis]));
        return larger;
    }

    @Override
    public void close() {
        buffer.close();
    }
}
