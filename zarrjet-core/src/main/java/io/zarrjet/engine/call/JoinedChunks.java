package io.zarrjet.engine.call;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.ForwardingSource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.BlockGrid;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.nd.source.SourceRead;
import io.zarrjet.nd.source.ViewPulls;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A sharded array, or a view of one, as a write pulls it: in blocks of many inner chunks, since each pull opens a
/// shard and reads its index.
final class JoinedChunks extends ForwardingSource implements SourceRead.Trusted {
    /// So many of the destination's values are cleared about as soon as a shard's index is read.
    private static final int FEW_LOCAL_VALUES = 256;

    private static final int FEW_REMOTE_VALUES = 4;

    private final BlockGrid blocks;

    /// The input, if its gaps are to be found without the shards' indexes.
    private final @Nullable StoredSelection listed;

    private JoinedChunks(ArraySource source, BlockGrid blocks, @Nullable StoredSelection listed) {
        super(source);
        this.blocks = blocks;
        this.listed = listed;
    }

    /// Gives any other source as it is.
    ///
    /// @param maxElements the most in a block, unless one inner chunk has more
    static ArraySource of(ArraySource source, StoredArray destination, long maxElements) {
        StoredArray array = source.isSequential() ? null : firstArrayBehind(source);
        BlockGrid own = array == null || !array.isSharded() ? null : SourceChecks.blocksOf(source);
        if (array == null || own == null) {
            return source;
        }
        long[] shard = array.grid().largestChunk();
        long[] inner = array.chunkGrid().largestChunk();
        long[] perShard = new long[shard.length];
        Arrays.setAll(perShard, axis -> Math.ceilDiv(shard[axis], inner[axis]));
        if (source instanceof StoredSelection stored) {
            BlockGrid ofArray = BlockGrid.fromOrigin(inner).joined(perShard, maxElements);
            BlockGrid selected = stored.selection().blocks(ofArray);
            if (selected != null) {
                boolean whole = Arrays.equals(ofArray.shape(), shard) && hasFewValuesIn(destination, shard);
                return new JoinedChunks(source, selected, whole ? stored : null);
            }
        }
        return new JoinedChunks(source, own.joined(perShard, maxElements), null);
    }

    private static @Nullable StoredArray firstArrayBehind(ArraySource source) {
        if (source instanceof StoredSelection stored) {
            return stored.array();
        }
        for (ArraySource input : source.inputSources()) {
            // The handle of an array has no inputs, and shows what it is only in its selections.
            StoredArray array = firstArrayBehind(input.inputSources().isEmpty() ? asStored(input) : input);
            if (array != null) {
                return array;
            }
        }
        return null;
    }

    private static ArraySource asStored(ArraySource source) {
        return source.select(Selection.all()) instanceof StoredSelection stored ? stored : source;
    }

    private static boolean hasFewValuesIn(StoredArray destination, long[] shard) {
        double values =
                Shapes.roughSize(shard) / Shapes.roughSize(destination.grid().largestChunk());
        return values <= (destination.store().traits().isRemote() ? FEW_REMOTE_VALUES : FEW_LOCAL_VALUES);
    }

    @Override
    public long[] blockShape() {
        return blocks.shape();
    }

    @Override
    public long[] blockOffset() {
        return blocks.offset();
    }

    /// A shard that is pulled whole takes one request, with or without gaps.
    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        return listed == null ? super.dataRegionsIn(region) : listed.storedValuesIn(region);
    }

    @Override
    public void readInto(Region region, NdArray out) {
        ViewPulls.pull(input(), region, (View) out);
    }
}
