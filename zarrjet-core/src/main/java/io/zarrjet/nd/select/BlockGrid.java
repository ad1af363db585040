package io.zarrjet.nd.select;

import io.zarrjet.nd.strided.Shapes;
import java.util.Arrays;

/// A regular grid of blocks whose first may be cut short.
///
/// @param offset where index 0 lies in the first block
public record BlockGrid(long[] shape, long[] offset) {
    public static BlockGrid fromOrigin(long[] shape) {
        return new BlockGrid(shape, new long[shape.length]);
    }

    /// Larger blocks, each made of some that lie together in a shard. The last axes are taken for the shard's,
    /// which at worst joins blocks that lie apart.
    ///
    /// @param perShard how many blocks a shard has on each axis
    public BlockGrid joined(long[] perShard, long maxElements) {
        long[] larger = shape.clone();
        for (int axis = shape.length - 1, ofShard = perShard.length - 1; axis >= 0 && ofShard >= 0; axis--, ofShard--) {
            larger[axis] *= Math.clamp(maxElements / Shapes.cappedSize(larger), 1, perShard[ofShard]);
        }
        return new BlockGrid(larger, offset);
    }

    public Grid grid() {
        long[][] edges = new long[shape.length][];
        long[][] counts = new long[shape.length][];
        Arrays.setAll(edges, axis -> new long[] {shape[axis] - offset[axis], shape[axis]});
        Arrays.fill(counts, new long[] {1, 1});
        return Grid.rectilinear(edges, counts);
    }
}
