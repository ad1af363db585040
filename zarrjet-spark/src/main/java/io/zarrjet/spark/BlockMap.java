package io.zarrjet.spark;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.spark.internal.Ranges;
import io.zarrjet.spark.internal.Settings;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/// Computes one array from another of the same shape, block by block, on a cluster.
///
/// ```java
/// Zarr.newArray(DataType.FLOAT32, shape).chunks(64, 64, 64).shards(256, 256, 256).create("/shared/smooth.zarr");
/// BlockMap.of("/shared/scan.zarr", "/shared/smooth.zarr")
///         .halo(2, 2, 2)
///         .run(spark, (region, in, out) -> blur(in, out));
/// ```
///
/// Each task owns whole shards of the destination, or whole chunks if it has none, so a repeated task does no harm.
/// Each method changes one thing and returns this object, which is not thread-safe.
public final class BlockMap {
    private final String source;
    private final String destination;
    private long @Nullable [] halo;
    private long @Nullable [] blockShape;
    private Edge edge = Edge.FILL;
    private long maxMemory = 512L << 20;
    private StoreOptions store = StoreOptions.defaults();

    /// What a halo holds past the array's edge, shown for the elements `a b c d`.
    public enum Edge {
        /// The source's fill value, or zero if it has none. This is the default.
        FILL,
        /// `a a | a b c d | d d`.
        NEAREST,
        /// `b a | a b c d | d c`.
        REFLECT,
        /// `c d | a b c d | a b`.
        WRAP
    }

    private BlockMap(String source, String destination) {
        this.source = source;
        this.destination = destination;
    }

    /// A map between arrays at paths or URLs that every executor sees. The source may be in any format that
    /// [Sources#open] takes. The destination must exist, and may have any type and layout.
    ///
    /// @throws IllegalArgumentException if the destination is in a zip file
    public static BlockMap of(String source, String destination) {
        return new BlockMap(Settings.absolute(source), Settings.destination(destination));
    }

    /// How many more elements the function sees on both sides of each axis. The default is none.
    public BlockMap halo(long... widths) {
        if (Arrays.stream(widths).anyMatch(width -> width < 0 || width > Integer.MAX_VALUE / 4)) {
            throw new IllegalArgumentException("a halo is 0 to 2^29 - 1 wide, not " + Arrays.toString(widths));
        }
        halo = widths.clone();
        return this;
    }

    /// What the halo holds past the array's edges.
    public BlockMap edge(Edge edge) {
        this.edge = edge;
        return this;
    }

    /// The largest block that the function gets. Blocks are cut from the start of each shard of the destination. By
    /// default they are whole shards, or as many whole chunks as the memory limit allows.
    public BlockMap blocks(long... shape) {
        if (Arrays.stream(shape).anyMatch(extent -> extent < 1)) {
            throw new IllegalArgumentException("a block cannot have the shape " + Arrays.toString(shape));
        }
        blockShape = shape.clone();
        return this;
    }

    /// The bytes that one task aims to stay under, apart from what the function allocates: half for a block's input
    /// and output, and half for reading and writing. The default is 512 MiB.
    public BlockMap maxMemory(long bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("the memory limit must be positive, not " + bytes);
        }
        maxMemory = bytes;
        return this;
    }

    /// The settings of both stores.
    public BlockMap store(StoreOptions store) {
        this.store = store;
        return this;
    }

    /// Writes every element of the destination. After a failure each shard is old or new, and the map can be run
    /// again.
    ///
    /// @throws IllegalArgumentException if the shapes differ, both arrays are the same one, or the memory limit is
    ///     too small for a block
    /// @throws io.zarrjet.io.ZarrException if an array is missing, data is damaged, or a store keeps failing
    public JobReport run(SparkSession spark, BlockFunction function) {
        ZarrOptions options = ZarrOptions.readOnly().withStore(store);
        try (OpenedSource opened = Sources.open(source, options);
                ZarrArray out = Zarr.openArray(destination, options)) {
            ArraySource in = opened.array();
            if (!Arrays.equals(in.shape(), out.shape())) {
                throw new IllegalArgumentException(
                        "the shapes differ: " + opened.location() + " " + Arrays.toString(in.shape()) + " and " + out);
            }
            if (in instanceof ZarrArray zarr && isSame(zarr.store(), out.store())) {
                throw new IllegalArgumentException(
                        out.location() + " cannot be mapped in place: a repeated task would read its own results");
            }
            Halo around = new Halo(halo == null ? new long[out.rank()] : ranked("halo", halo, out), edge);
            String pinned = Objects.requireNonNullElse(opened.pinnedLocation(), source);
            MapTask task = new MapTask(pinned, destination, store, maxMemory, around, block(in, out, around), function);
            double bytes = MapTask.bytes(out.shape(), in) + MapTask.bytes(out.shape(), out);
            return SparkStage.run(
                            spark.sparkContext(),
                            "zarrjet map",
                            Ranges.of(0, out.shards().count()),
                            bytes,
                            task::run)
                    .withWarnings(opened.warnings());
        }
    }

    private static long[] ranked(String what, long[] values, ZarrArray array) {
        if (values.length != array.rank()) {
            throw new IllegalArgumentException(
                    "the " + what + " " + Arrays.toString(values) + " needs a number for each axis of " + array);
        }
        return values;
    }

    private long[] block(ArraySource in, ZarrArray out, Halo around) {
        long[] largest = blockShape == null ? out.shardShape() : ranked("block shape", blockShape, out);
        long[] block = new long[out.rank()];
        Arrays.setAll(block, axis -> Math.clamp(out.shape()[axis], 1, Math.min(largest[axis], out.shardShape()[axis])));
        long[] chunk = out.chunkShape();
        while (true) {
            double needed = 2 * (MapTask.bytes(around.grown(block), in) + MapTask.bytes(block, out));
            if (needed <= (double) maxMemory) {
                return block;
            }
            // Halving the longest axis keeps the halo's share small.
            int longest = -1;
            for (int axis = 0; blockShape == null && axis < block.length; axis++) {
                longest = block[axis] > chunk[axis] && (longest < 0 || block[axis] > block[longest]) ? axis : longest;
            }
            if (longest < 0) {
                throw new IllegalArgumentException("blocks of " + Arrays.toString(block)
                        + " need a memory limit of at least " + (long) needed + " bytes, not " + maxMemory);
            }
            block[longest] = Math.ceilDiv(Math.ceilDiv(block[longest], chunk[longest]), 2) * chunk[longest];
        }
    }

    /// Names cannot tell, as a bucket or a folder may also have a web address. A marker that is stored in one array
    /// and shows in the other can.
    private static boolean isSame(Store source, Store destination) {
        String key = "zarrjet-marker-" + UUID.randomUUID();
        byte[] content = key.getBytes(StandardCharsets.UTF_8);
        destination.put(key, ByteSource.of(content), Condition.ALWAYS);
        try (Snapshot found = openIfAllowed(source, key)) {
            return found != null && found.size() == content.length && Arrays.equals(found.toByteArray(), content);
        } finally {
            destination.delete(key, Condition.ALWAYS);
        }
    }

    private static @Nullable Snapshot openIfAllowed(Store store, String key) {
        try {
            return store.open(key, ByteRange.ALL);
        } catch (PermissionDeniedException e) {
            // A bucket that cannot be listed answers so for an absent key.
            return null;
        }
    }
}
