package io.zarrjet.openpmd.convert;

import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.openpmd.tree.Dataset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A dataset that goes on in fill values up to a larger shape.
final class Padded extends Dataset {
    private final Dataset stored;
    private final Region bounds;

    Padded(Dataset stored, long[] shape) {
        super(stored.location(), stored.dataType(), shape);
        this.stored = stored;
        bounds = Region.ofShape(stored.shape());
    }

    @Override
    public NdArray fill() {
        return stored.fill();
    }

    @Override
    public long @Nullable [] blockShape() {
        return stored.blockShape();
    }

    @Override
    public List<Region> dataRegions() {
        List<Region> regions = stored.dataRegions();
        return regions != null ? regions : bounds.isEmpty() ? List.of() : List.of(bounds);
    }

    @Override
    protected void read(Region region, NdArray out) {
        if (!bounds.contains(region)) {
            out.copyFrom(fill());
        }
        Region part = region.intersect(bounds);
        if (!part.isEmpty()) {
            stored.readInto(part, out.view(part.relativeTo(region)));
        }
    }
}
