package io.zarrjet;

import io.zarrjet.codec.CodecSpec;
import io.zarrjet.engine.Engine;
import io.zarrjet.engine.StoredArray;
import io.zarrjet.engine.call.Append;
import io.zarrjet.engine.call.AppendStream;
import io.zarrjet.engine.call.ArrayCalls;
import io.zarrjet.engine.call.StoredBytes;
import io.zarrjet.engine.call.StoredSelection;
import io.zarrjet.engine.write.Resize;
import io.zarrjet.format.node.Node;
import io.zarrjet.io.Counters;
import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.Resolved;
import io.zarrjet.work.CallControl;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A chunked array in a store. Any number of threads may use one at once.
///
/// Values must have the array's type. As Java has no unsigned integers, a signed integer type also stands for the
/// unsigned or time type of its width, bit for bit. Damaged data and store failures throw a
/// [io.zarrjet.io.ZarrException] that names the key, and never give fill values. An interrupt ends a call with
/// [java.util.concurrent.CancellationException]. A change throws [IllegalStateException] unless the options allow
/// writes, and [io.zarrjet.io.UnsupportedFeatureException] if the store is read-only.
public final class ZarrArray extends ZarrNode implements ArraySource {
    private final Engine engine;

    ZarrArray(Node node, ZarrOptions options, boolean ownsStore) {
        super(node, options, ownsStore);
        ChunkCache cache = options.cache();
        Engine.Settings settings = new Engine.Settings(
                options.memoryBudget(),
                options.writeEmptyChunks(),
                options.appendToShards(),
                options.failOnMissingChunks(),
                cache == null ? null : cache.entries);
        engine = new Engine(
                node, settings, options.counters() instanceof MutableCounters shared ? shared : new MutableCounters());
    }

    Engine engine() {
        return engine;
    }

    /// The extent on each axis, as this handle last saw it.
    @Override
    public long[] shape() {
        return node().array().shape();
    }

    /// The number of axes.
    public int rank() {
        return node().array().rank();
    }

    @Override
    public DataType dataType() {
        return node().array().type();
    }

    /// The value of elements that were never written, as a read-only array of rank 0. Where the metadata leaves it
    /// undefined, it is zero or the empty string.
    @Override
    public NdArray fillValue() {
        return node().array().fill().readOnly();
    }

    /// A name or null for each axis, or an empty list if the array names none.
    public List<@Nullable String> dimensionNames() {
        return node().array().dimensionNames();
    }

    /// The codecs in the order of encoding. Zarr v2's `order` and byte order appear as `transpose` and `bytes`.
    public List<CodecSpec> codecs() {
        return node().array().codecs();
    }

    /// Whether a stored value holds inner chunks that can be read by themselves.
    public boolean isSharded() {
        return engine.innerShape() != null;
    }

    /// The shape of what is decoded as a unit: a chunk, or a shard's inner chunk. A rectilinear grid gives its
    /// longest edge on each axis.
    public long[] chunkShape() {
        long[] inner = engine.innerShape();
        return inner != null ? inner : shardShape();
    }

    /// The shape of one stored value: a shard, or where there are none, a chunk. A rectilinear grid gives its
    /// longest edge on each axis.
    public long[] shardShape() {
        return node().array().grid().largestChunk();
    }

    /// The grid of [#chunkShape].
    public Chunks chunks() {
        return new Chunks(this, engine.innerShape());
    }

    /// The grid of [#shardShape].
    public Chunks shards() {
        return new Chunks(this, null);
    }

    /// The same as [#chunkShape].
    @Override
    public long[] blockShape() {
        return chunkShape();
    }

    /// The stored chunks, by a listing of the store and from the shards' indexes. Where the store cannot list, or
    /// asking for each chunk costs less, chunks outside shards all count as stored.
    @Override
    public Stream<Region> dataRegionsIn(Region region) {
        return select(Selection.all()).dataRegionsIn(region);
    }

    /// That of a remote store, and else 0.
    @Override
    public int concurrency() {
        return store().traits().isRemote() ? store().traits().concurrency() : 0;
    }

    /// What this array has done so far, or all that share [ZarrOptions#withCounters].
    public Counters counters() {
        return engine.counters();
    }

    /// Reads everything into a new array.
    public NdArray read() {
        return read(Selection.all());
    }

    /// Reads a selection in the notation of [Selection#parse] into a new array.
    public NdArray read(String selection) {
        return read(Selection.parse(selection));
    }

    /// Reads a selection into a new contiguous array. Only the chunks that hold its elements are read, each once.
    public NdArray read(Selection selection) {
        return ArrayCalls.read(engine.array(), selection, new CallControl(null));
    }

    /// As [#readInto(Selection, NdArray)], in the notation of [Selection#parse].
    public void readInto(String selection, NdArray out) {
        readInto(Selection.parse(selection), out);
    }

    /// Reads a selection into an array of its shape: any view, or a Java array through [NdArray#of]. After a
    /// failure, `out` holds some of the values.
    public void readInto(Selection selection, NdArray out) {
        readInto(selection, out, new CallControl(null));
    }

    @Override
    public void readInto(Region region, NdArray out) {
        readInto(region, out, new CallControl(null));
    }

    /// Reads a selection into the start of the caller's memory, little-endian and in C order.
    public void readInto(Selection selection, MemorySegment out) {
        StoredArray array = engine.array();
        Resolved resolved = Resolved.of(selection, array.shape());
        ArrayCalls.read(array, resolved, NdArray.wrap(dataType(), out, resolved.shape()), new CallControl(null));
    }

    void readInto(Selection selection, NdArray out, CallControl control) {
        StoredArray array = engine.array();
        ArrayCalls.read(array, Resolved.of(selection, array.shape()), out, control);
    }

    /// As [#select(Selection)], in the notation of [Selection#parse].
    public ArraySource select(String selection) {
        return select(Selection.parse(selection));
    }

    /// A selection as a lazy source, which reads nothing until it is pulled.
    @Override
    public ArraySource select(Selection selection) {
        StoredArray array = engine.array();
        return new StoredSelection(this, array, Resolved.of(selection, array.shape()));
    }

    /// What reading a selection would take. It reads no chunk and no shard index.
    public ReadPlan explain(Selection selection) {
        return ReadPlan.of(this, selection);
    }

    /// Writes all elements.
    public void write(ArraySource values) {
        write(Selection.all(), values);
    }

    /// Writes a selection in the notation of [Selection#parse].
    public void write(String selection, ArraySource values) {
        write(Selection.parse(selection), values);
    }

    /// Writes a selection. An [NdArray] is broadcast to its shape. Any other source must have that shape, is pulled
    /// exactly once where it has data, and must not read what this call writes.
    ///
    /// Each chunk changes atomically, but the call as a whole does not. Writers to different elements of one chunk,
    /// in any thread or process, all take effect. A chunk that is covered is not read.
    public void write(Selection selection, ArraySource values) {
        write(selection, values, new CallControl(null));
    }

    void write(Selection selection, ArraySource values, CallControl control) {
        checkWritable();
        ArrayCalls.write(engine.array(), selection, lazy(values), control);
    }

    private static ArraySource lazy(ArraySource values) {
        return values instanceof ZarrArray stored ? stored.select(Selection.all()) : values;
    }

    /// As [#fill(Selection, Object)], in the notation of [Selection#parse].
    public void fill(String selection, Object value) {
        fill(Selection.parse(selection), value);
    }

    /// Sets a selection to one value, of a kind that [NdArray] lists.
    public void fill(Selection selection, Object value) {
        write(selection, NdArray.scalar(dataType(), value));
    }

    /// Starts a streaming write. Close the writer.
    public ArrayWriter writer() {
        checkWritable();
        return new ArrayWriter(engine.array());
    }

    /// Starts a streaming append along an axis of a regular grid. Close the appender.
    public ArrayAppender appender(int axis) {
        checkWritable();
        return new ArrayAppender(new AppendStream(engine, axis));
    }

    /// Grows the array along an axis by values that match it on the others, and returns the index where they start.
    /// Concurrent appends each get a range of their own. If the write fails, the array shrinks back.
    public long append(int axis, ArraySource values) {
        checkWritable();
        ArrayCalls.checkType(engine.array(), values.dataType());
        return Append.run(engine, axis, lazy(values), new CallControl(null));
    }

    /// Changes the shape, keeping the rank. What is cut off is deleted, and what is added reads as the fill value.
    public void resize(long... shape) {
        checkWritable();
        Resize.to(engine, shape.clone());
    }

    /// Rewrites each shard that has dead bytes or an unfinished append, without decoding.
    ///
    /// @return the bytes freed
    public long compact() {
        checkWritable();
        return isSharded() ? new StoredBytes(engine.array(), false).compact() : 0;
    }

    /// The calls that do not block.
    public AsyncArray async() {
        return new AsyncArray(this, null);
    }

    @Override
    public String toString() {
        return location() + " " + dataType() + Arrays.toString(shape());
    }
}
