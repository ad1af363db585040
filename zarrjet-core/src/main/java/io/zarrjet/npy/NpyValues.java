package io.zarrjet.npy;

import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.chunk.ByteSwap;
import io.zarrjet.format.metadata.StoredType;
import io.zarrjet.io.ByteSource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.store.StoreTraits;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Reads boxes out of a `.npy` file's elements. Long runs go straight to the destination, and short ones that lie
/// near each other are fetched together.
final class NpyValues {
    /// Reading this many unwanted bytes from the page cache costs about as much as one more system call.
    private static final long LOCAL_GAP = 4096;

    private final ByteSource bytes;
    private final NpyHeader header;
    private final @Nullable ByteSwap swap;
    private final long maxGap;
    private final long window;
    /// The array's axes from the slowest in the file to the fastest.
    private final int[] order;
    /// In bytes, in that order.
    private final long[] strides;

    NpyValues(ByteSource bytes, NpyHeader header, StoreTraits traits) {
        this.bytes = bytes;
        this.header = header;
        maxGap = Math.max(LOCAL_GAP, traits.mergeGap());
        window = traits.isRemote() ? 8 << 20 : 256 << 10;
        StoredType stored = header.type();
        CodecSpec spec = CodecSpec.of("bytes").with("endian", stored.bigEndian() ? "big" : "little");
        swap = ByteSwap.of(stored.swaps().isEmpty() ? spec : spec.with("swap", stored.swaps()), stored.type());
        int rank = header.shape().length;
        order = header.fortranOrder() ? Shapes.reversed(rank) : Shapes.identity(rank);
        strides = Shapes.strides(
                Shapes.permute(header.shape(), order), stored.type().itemSize());
    }

    void read(Region region, NdArray out) {
        if (region.isEmpty()) {
            return;
        }
        if (swap != null && !out.isContiguous()) {
            try (NdArray whole = NdArray.allocate(out.dataType(), out.shape())) {
                read(region, whole);
                out.copyFrom(whole);
            }
            return;
        }
        long position = header.length();
        for (int axis = 0; axis < order.length; axis++) {
            position += region.start(order[axis]) * strides[axis];
        }
        new Fetch().into((View) out.transpose(order), position);
        if (swap != null) {
            swap.apply(out.segment());
        }
    }

    /// One call's buffer.
    private final class Fetch {
        private MemorySegment buffer = MemorySegment.NULL;

        /// Halves the box along its slowest axis until one read serves it.
        void into(View box, long position) {
            long[] shape = box.shape();
            long span = box.dataType().itemSize();
            long gap = 0;
            int slowest = -1;
            for (int axis = shape.length - 1; axis >= 0; axis--) {
                if (shape[axis] > 1) {
                    gap = strides[axis] - span;
                    span += (shape[axis] - 1) * strides[axis];
                    slowest = axis;
                }
            }
            if (span == box.byteSize() && box.isContiguous()) {
                bytes.read(position, box.segment());
            } else if (slowest < 0 || (span <= window && gap <= maxGap)) {
                if (buffer.byteSize() < span) {
                    buffer = MemorySegment.ofArray(new byte[(int) span]);
                }
                bytes.read(position, buffer.asSlice(0, span));
                box.copyFrom(View.over(box.dataType(), buffer, new long[0]).with(0, shape, strides));
            } else {
                long half = shape[slowest] / 2;
                long[] first = shape.clone();
                long[] rest = shape.clone();
                long[] middle = new long[shape.length];
                first[slowest] = half;
                rest[slowest] -= half;
                middle[slowest] = half;
                into(box.box(new long[shape.length], first), position);
                into(box.box(middle, rest), position + half * strides[slowest]);
            }
        }
    }
}
