package io.zarrjet;

import io.zarrjet.engine.Calls;
import io.zarrjet.engine.SourceTiles;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.work.Control;
import org.jspecify.annotations.Nullable;

/// Part of a stored array, read only as it is pulled.
record LazySelection(StoredArray array, Resolved selection) implements SourceTiles.Remote {
    @Override
    public DataType dataType() {
        return array.metadata().type();
    }

    @Override
    public long[] shape() {
        return selection.shape();
    }

    @Override
    public NdArray fillValue() {
        return array.metadata().fill().readOnly();
    }

    @Override
    public void readInto(Region region, NdArray out) {
        Calls.read(array, selection.part(Resolved.of(region, shape()).bounds()), out, new Control(null));
    }

    @Override
    public long @Nullable [] blockShape() {
        int[] axes = selection.boxAxes();
        return axes == null ? null : Shapes.permute(array.leaves().largestChunk(), axes);
    }

    @Override
    public long[] blockOffset() {
        int[] axes = selection.boxAxes();
        return axes == null
                ? new long[shape().length]
                : Shapes.permute(selection.bounds().start(), axes);
    }

    @Override
    public int requests() {
        return array.store().traits().isRemote() ? array.store().traits().concurrency() : 0;
    }
}
