package io.zarrjet;

import io.zarrjet.engine.walk.BlockSink;
import io.zarrjet.engine.walk.OrderedWalk;
import io.zarrjet.engine.walk.ParallelWalk;
import io.zarrjet.engine.walk.WalkContext;
import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.strided.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Visits every element of a source once, a [Block] at a time, in bounded memory. Immutable.
///
/// A stored array's blocks are its chunks, or parts of large uncompressed ones. Each is handed over by the thread
/// that has just decoded it. What is not stored comes as a few absent blocks, so a sparse array costs what it
/// stores. Any other source is pulled in whole blocks of its [ArraySource#blockShape], where it has
/// [data][ArraySource#dataRegionsIn]. To walk a part, pass [ArraySource#select]: regions then count from the start
/// of that part.
///
/// A walk has the options, caches and counters of the array that it reads, also through views that name their
/// [ArraySource#inputSources]. If others write meanwhile, each block is old or new.
///
/// A walk ends with the first failure, or with whatever the visitor throws, and throws that unchanged. An interrupt
/// ends it with [java.util.concurrent.CancellationException]. No call of the visitor outlasts it.
public final class BlockWalk {
    private final ArraySource source;
    private final long budget;
    private final @Nullable ProgressListener listener;

    private BlockWalk(ArraySource source, long budget, @Nullable ProgressListener listener) {
        this.source = source;
        this.budget = budget;
        this.listener = listener;
    }

    /// A walk over a source, which reads nothing yet.
    public static BlockWalk of(ArraySource source) {
        ZarrOptions options =
                arraysBehind(source).findFirst().map(ZarrArray::options).orElse(ZarrOptions.readOnly());
        return new BlockWalk(source, options.memoryBudget(), null);
    }

    private static Stream<ZarrArray> arraysBehind(ArraySource source) {
        return source instanceof ZarrArray array
                ? Stream.of(array)
                : source.inputSources().stream().flatMap(BlockWalk::arraysBehind);
    }

    /// This walk with another budget than the array's [ZarrOptions#withMemoryBudget], or than the default of that.
    public BlockWalk withMemoryBudget(long bytes) {
        return new BlockWalk(
                source, ZarrOptions.readOnly().withMemoryBudget(bytes).memoryBudget(), listener);
    }

    /// The bytes of scratch that this walk aims to stay under. It always works on at least one chunk.
    public long memoryBudget() {
        return budget;
    }

    /// This walk, reporting the elements that have been visited. Counts stop at the largest `long`.
    public BlockWalk withProgress(ProgressListener listener) {
        return new BlockWalk(source, budget, Objects.requireNonNull(listener, "listener"));
    }

    /// Visits the blocks in no set order, from several threads at once. A source that [ArraySource#isSequential] is
    /// pulled and visited by the calling thread, block after block in C order.
    public void forEach(Consumer<Block> visitor) {
        ArraySource bound = bound();
        ParallelWalk.forEach(bound, context(bound), sink(bound, visitor));
    }

    /// Visits the elements in C order, one block at a time. The blocks are then slabs that cut across chunks, and
    /// each chunk is decoded once only if a layer of chunks fits in three quarters of the budget.
    ///
    /// The calling thread pulls the source. The visitor may run on another, while the next slab is read.
    public void forEachInOrder(Consumer<Block> visitor) {
        ArraySource bound = bound();
        OrderedWalk.forEach(bound, context(bound), sink(bound, visitor));
    }

    /// Makes a partial result of each block as [#forEach] would visit it, and merges them one by one on the calling
    /// thread. The blocks and their order do not depend on the number of threads, and so neither does the result.
    ///
    /// @param initial what the first partial result is merged into, and the result if there are no elements
    /// @param partial must not keep the block's values. The results of a few shards for each thread may wait at
    ///     once, outside the budget.
    /// @param merge takes the result so far, which it may change and return, and the next partial result
    public <P extends @Nullable Object, R extends @Nullable Object> R reduce(
            R initial, Function<Block, P> partial, BiFunction<R, P, R> merge) {
        ArraySource bound = bound();
        Consumer<Region> progress = progress(bound);
        List<R> result = new ArrayList<>(Collections.singleton(initial));
        ParallelWalk.<P>map(
                bound,
                context(bound),
                (region, values, absent) -> {
                    P made = partial.apply(new Block(region, values, absent));
                    progress.accept(region);
                    return made;
                },
                next -> result.set(0, merge.apply(result.getFirst(), next)));
        return result.getFirst();
    }

    /// An array is walked under one version of its metadata.
    private ArraySource bound() {
        return source instanceof ZarrArray array ? array.select(Selection.all()) : source;
    }

    private WalkContext context(ArraySource bound) {
        MutableCounters counters = arraysBehind(source)
                .findFirst()
                .map(array -> array.engine().counters())
                .orElseGet(MutableCounters::new);
        long[] perShard = arraysBehind(source)
                .filter(array -> array.concurrency() > 0
                        && (array.isSharded() || array.store().placements() != null))
                .findFirst()
                .map(BlockWalk::chunksPerShard)
                .orElse(new long[0]);
        return WalkContext.of(bound, budget, counters, perShard);
    }

    /// Chunks that are packed into files lie together as in one shard.
    private static long[] chunksPerShard(ZarrArray array) {
        long[] counts = array.isSharded() ? array.shardShape() : array.shape();
        long[] chunk = array.chunkShape();
        Arrays.setAll(counts, axis -> Math.max(1, Math.ceilDiv(counts[axis], chunk[axis])));
        return counts;
    }

    private BlockSink sink(ArraySource bound, Consumer<Block> visitor) {
        Consumer<Region> progress = progress(bound);
        return (region, values, absent) -> {
            visitor.accept(new Block(region, values, absent));
            progress.accept(region);
        };
    }

    private Consumer<Region> progress(ArraySource bound) {
        ProgressListener told = listener;
        if (told == null) {
            return _ -> {};
        }
        long total = Shapes.cappedSize(bound.shape());
        long[] done = new long[1];
        return region -> {
            synchronized (done) {
                done[0] = Shapes.cappedSum(done[0], Shapes.cappedSize(region.shape()));
                told.progressed(done[0], total);
            }
        };
    }
}
