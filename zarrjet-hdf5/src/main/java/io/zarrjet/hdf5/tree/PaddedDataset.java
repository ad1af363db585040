package io.zarrjet.hdf5.tree;

import io.zarrjet.ZarrArray;
import io.zarrjet.hdf5.Hdf5Dataset;
import io.zarrjet.hdf5.type.NetcdfFills;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.reference.ReferencedSource;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A dataset that goes on in one value up to a larger shape.
///
/// @param padding null for the dataset's own fill value. With another, the dataset's unwritten parts count as data.
record PaddedDataset(
        ArraySource stored, Region whole, @Nullable Number padding) implements ArraySource, ReferencedSource {
    /// Pads a variable as netCDF-C does. Where filling was turned off, that is with the default of the type,
    /// whatever `_FillValue` says.
    static PaddedDataset ofVariable(Hdf5Dataset variable, Region whole) {
        return new PaddedDataset(
                variable, whole, variable.declaresFill() ? null : NetcdfFills.defaultOf(variable.dataType()));
    }

    @Override
    public DataType dataType() {
        return stored.dataType();
    }

    @Override
    public long[] shape() {
        return whole.shape();
    }

    @Override
    public NdArray fillValue() {
        return padding == null ? Objects.requireNonNull(stored.fillValue()) : NdArray.scalar(dataType(), padding);
    }

    @Override
    public long @Nullable [] blockShape() {
        return stored.blockShape();
    }

    @Override
    public List<Region> dataRegions() {
        List<Region> regions = padding == null ? stored.dataRegions() : null;
        Region bounds = Region.ofShape(stored.shape());
        return regions != null ? regions : bounds.isEmpty() ? List.of() : List.of(bounds);
    }

    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        Region part = region.intersect(Region.ofShape(stored.shape()));
        return padding == null ? stored.dataRegionsIn(part) : part.isEmpty() ? Stream.empty() : Stream.of(part);
    }

    @Override
    public List<ArraySource> inputSources() {
        return List.of(stored);
    }

    @Override
    public void readInto(Region region, NdArray out) {
        if (!whole.contains(region)) {
            throw new IndexOutOfBoundsException("[" + region + "] is outside [" + whole + "]");
        }
        Region bounds = Region.ofShape(stored.shape());
        if (!bounds.contains(region)) {
            out.copyFrom(fillValue());
        }
        Region part = region.intersect(bounds);
        if (!part.isEmpty()) {
            stored.readInto(part, out.view(part.relativeTo(region)));
        }
    }

    @Override
    public @Nullable ZarrArray referenced() {
        return padding == null && stored instanceof ReferencedSource source ? source.referenced() : null;
    }
}
