package io.zarrjet.cli.read;

import io.zarrjet.ProgressListener;
import io.zarrjet.cli.view.Samples;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/// The middle plane of a source.
final class MiddlePlane {
    /// The most elements that are shown along a side.
    static final long SIDE = 2048;

    private final ArraySource source;
    private final int down;
    private final int across;
    final Region region;
    final long step;

    MiddlePlane(ArraySource source) {
        this.source = source;
        long[] shape = source.shape();
        if (shape.length < 2 || Region.ofShape(shape).isEmpty()) {
            throw new IllegalArgumentException("there is no plane in the shape " + Arrays.toString(shape));
        }
        int[] axes = IntStream.range(0, shape.length)
                .boxed()
                .sorted(Comparator.comparing(axis -> shape[axis] > 1))
                .skip(shape.length - 2L)
                .mapToInt(axis -> axis)
                .sorted()
                .toArray();
        down = axes[0];
        across = axes[1];
        long[] start = new long[shape.length];
        long[] extents = new long[shape.length];
        Arrays.setAll(start, axis -> axis == down || axis == across ? 0 : shape[axis] / 2);
        Arrays.setAll(extents, axis -> axis == down || axis == across ? shape[axis] : 1);
        region = Region.of(start, extents);
        step = Math.ceilDiv(Math.max(shape[down], shape[across]), SIDE);
    }

    /// Every [#step]th element both ways. Chunks without one are not read.
    NdArray sample(ProgressListener progress) {
        Index[] indices = new Index[region.rank()];
        Arrays.setAll(indices, axis -> Index.at(region.start(axis)));
        indices[down] = Index.slice(null, null, step);
        indices[across] = indices[down];
        return Samples.read(source.select(Selection.of(indices)), progress);
    }
}
