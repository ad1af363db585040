package io.zarrjet.engine.call;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.read.StoredRegionSearch;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.nd.source.SelectedSource;
import io.zarrjet.nd.source.SourceRead;
import io.zarrjet.work.CallControl;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Part of a stored array, read only as it is pulled.
///
/// @param handle the array as the caller knows it
public record StoredSelection(ArraySource handle, StoredArray array, Resolved selection)
        implements ArraySource, SourceRead.Trusted {
    /// The array behind an open handle, on that handle's own engine.
    public static StoredArray arrayOf(ArraySource handle) {
        return ((StoredSelection) handle.select(Selection.all())).array();
    }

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
        ArrayCalls.read(array, part(region), out, new CallControl(null));
    }

    private Resolved part(Region region) {
        return selection.part(Resolved.of(region, shape()).bounds());
    }

    @Override
    public ArraySource select(Selection further) {
        Resolved part = Resolved.of(further, shape());
        Resolved both = selection.then(part);
        return both == null ? new SelectedSource(this, part) : new StoredSelection(handle, array, both);
    }

    private @Nullable BlockGrid blocks() {
        return selection.blocks(BlockGrid.fromOrigin(array.chunkGrid().largestChunk()));
    }

    @Override
    public long @Nullable [] blockShape() {
        BlockGrid blocks = blocks();
        return blocks == null ? null : blocks.shape();
    }

    @Override
    public long[] blockOffset() {
        BlockGrid blocks = blocks();
        return blocks == null ? new long[shape().length] : blocks.offset();
    }

    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        return StoredRegionSearch.find(array, part(region)).stream().map(data -> data.shifted(region.start()));
    }

    /// As [#dataRegionsIn], but by a listing alone: all of a shard counts if it is stored.
    Stream<Region> storedValuesIn(Region region) {
        return StoredRegionSearch.findValues(array, part(region)).stream().map(data -> data.shifted(region.start()));
    }

    @Override
    public List<ArraySource> inputSources() {
        return List.of(handle);
    }
}
