package io.zarrjet.engine;

import io.zarrjet.codec.chain.ChunkCodecs;
import io.zarrjet.codec.chunk.ChunkCodec;
import io.zarrjet.codec.shard.ShardCodec;
import io.zarrjet.format.json.JsonWriter;
import io.zarrjet.format.metadata.ArrayMetadata;
import io.zarrjet.format.metadata.ChunkKeys;
import io.zarrjet.format.node.Node;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreTraits;
import io.zarrjet.work.CallControl;
import io.zarrjet.work.Work;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An array under one version of its metadata. A call uses one from start to end.
public final class StoredArray {
    private final Node node;
    private final ArrayMetadata metadata;
    private final Engine.Settings settings;
    private final MutableCounters counters;
    private final long[] shape;
    private final ChunkCodecs codecs;
    private final ChunkKeys keys;
    private final Grid chunkGrid;
    private final String identity;
    private volatile @Nullable String cacheName;

    StoredArray(Node node, ArrayMetadata metadata, Engine.Settings settings, MutableCounters counters) {
        this.node = node;
        this.metadata = metadata;
        this.settings = settings;
        this.counters = counters;
        shape = metadata.shape();
        try {
            codecs = new ChunkCodecs(
                    metadata.codecs(), metadata.type(), metadata.grid(), metadata.fill(), metadata.zarrFormat());
        } catch (ZarrException e) {
            throw e.at(locateMetadata(node, metadata));
        }
        keys = node.chunkKeys();
        chunkGrid = isSharded() ? codecs.largest().grid() : metadata.grid();
        identity = WriteVersions.identityOf(node.store(), node.prefix());
    }

    /// An array that no handle stands for, for a job that brings its own [Work] to each read and write.
    public static StoredArray of(Node node) {
        return new StoredArray(
                node, node.array(), new Engine.Settings(1, false, false, false, null), new MutableCounters());
    }

    /// An array that no handle stands for, with a handle's settings.
    public static StoredArray of(Node node, Engine.Settings settings, MutableCounters counters) {
        return new StoredArray(node, node.array(), settings, counters);
    }

    static String locateMetadata(Node node, ArrayMetadata metadata) {
        return node.store().locate(node.prefix() + (metadata.zarrFormat() == 2 ? ".zarray" : "zarr.json"));
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isBoundTo(ArrayMetadata other) {
        return metadata == other;
    }

    public Node node() {
        return node;
    }

    public ArrayMetadata metadata() {
        return metadata;
    }

    public Engine.Settings settings() {
        return settings;
    }

    public Store store() {
        return node.store();
    }

    /// Not to be changed.
    public long[] shape() {
        return shape;
    }

    /// The grid of stored values: shards, or chunks where there are none.
    public Grid grid() {
        return metadata.grid();
    }

    /// The box of all stored values that the array can have.
    public Region cells() {
        return Region.ofShape(grid().cover(Region.ofShape(shape)).counts());
    }

    /// The grid of what is decoded by itself: inner chunks, or chunks where there are no shards.
    public Grid chunkGrid() {
        return chunkGrid;
    }

    /// Whether a stored value holds inner chunks that can be read by themselves.
    public boolean isSharded() {
        return codecs.largest() instanceof ShardCodec;
    }

    /// The codec of the largest stored value.
    public ChunkCodec largestCodec() {
        return codecs.largest();
    }

    public ChunkCodec codec(long[] cell) {
        return codecs.of(cell);
    }

    /// The decoded size of the largest chunk of the [#chunkGrid].
    public long innerChunkBytes() {
        return codecs.largest().inner().layout().byteSize();
    }

    /// The decoded size of the largest chunk or shard.
    public long shardBytes() {
        return codecs.largest().layout().byteSize();
    }

    /// What a job on one stored value weighs: all of a chunk, but only a few inner chunks of a shard at a time.
    public long jobBytes() {
        return Math.max(innerChunkBytes(), Math.min(shardBytes(), 1L << 20));
    }

    public String key(long[] cell) {
        return node.prefix() + keys.key(cell);
    }

    /// The path or URL of a stored value, for errors.
    public String locate(long[] cell) {
        return store().locate(key(cell));
    }

    /// Names this array's place, for all handles in the process.
    public String identity() {
        return identity;
    }

    /// Names this array to the caches. Another process may have put a different array in the same place, so handles
    /// share entries only if they would decode a chunk alike.
    String cacheName() {
        String known = cacheName;
        if (known == null) {
            known = identity + keys.separator() + Long.toHexString(hashOfEncoding(metadata));
            cacheName = known;
        }
        return known;
    }

    /// A 64-bit FNV-1a hash of all that decides what a stored chunk decodes to. Members that we do not know count
    /// too.
    private static long hashOfEncoding(ArrayMetadata metadata) {
        Map<String, @Nullable Object> members = new TreeMap<>(metadata.document());
        members.keySet().removeAll(Set.of("shape", "attributes", "dimension_names"));
        long hash = 0xcbf29ce484222325L;
        for (byte next : JsonWriter.bytes(members)) {
            hash = (hash ^ next) * 0x100000001b3L;
        }
        return hash;
    }

    /// The extents of the part of a chunk that lies inside the array.
    public long[] bounds(long[] cell) {
        long[] bounds = new long[cell.length];
        for (int axis = 0; axis < cell.length; axis++) {
            bounds[axis] = Math.min(grid().edge(axis, cell[axis]), shape[axis] - grid().start(axis, cell[axis]));
        }
        return bounds;
    }

    /// The chunk that a key in the store names, inside the array or not, or null if it names none.
    public long @Nullable [] cellOf(String key) {
        return key.startsWith(node.prefix())
                ? keys.cell(key.substring(node.prefix().length()), shape.length)
                : null;
    }

    /// The chunks in the store, by listing it, also those that lie outside the array. Close the stream.
    public Stream<long[]> listCells() {
        return store().list(node.prefix(), true).<long[]>mapMulti((entry, found) -> {
            long[] cell = cellOf(entry.key());
            if (cell != null) {
                found.accept(cell);
            }
        });
    }

    /// Opens a stored value, and counts the request.
    public @Nullable StoredChunk open(String key, ByteRange hint, Work work) {
        work.counters().countRequest();
        Snapshot snapshot = store().open(key, hint);
        long[] cell = snapshot == null && !keys.certain() ? cellOf(key) : null;
        if (cell != null) {
            work.counters().countRequest();
            snapshot = store().open(node.prefix() + keys.fallbackKey(cell), hint);
        }
        return snapshot == null ? null : new StoredChunk(snapshot, hint, work);
    }

    public Work reading(CallControl control, boolean alone) {
        return work(false, settings.failsOnMissing(), control, alone);
    }

    /// Reading as one part of a job, with its share of the budget.
    public Work reading(CallControl control, long budget) {
        return work(false, settings.failsOnMissing(), control, false, budget);
    }

    public Work writing(CallControl control, boolean alone) {
        if (!keys.certain()) {
            throw new UnsupportedFeatureException("the store cannot list, so it is unknown whether chunks belong at"
                            + " 0.0 or 0/0; add dimension_separator to the metadata before writing")
                    .at(locateMetadata(node, metadata));
        }
        return work(metadata.skipsEmptyChunks() && !settings.writesEmpty(), false, control, alone);
    }

    public Work work(boolean skipsEmpty, boolean failsOnMissing, CallControl control, boolean alone) {
        return work(skipsEmpty, failsOnMissing, control, alone, settings.budget());
    }

    private Work work(boolean skipsEmpty, boolean failsOnMissing, CallControl control, boolean alone, long budget) {
        StoreTraits traits = store().traits();
        int requests = traits.isRemote() ? traits.concurrency() : 0;
        Work work = new Work(
                new Work.Settings(requests, traits.mergeGap(), budget, skipsEmpty, failsOnMissing),
                counters,
                control,
                alone);
        return settings.cache() == null ? work : work.decodingInFull();
    }
}
