package io.zarrjet.search;

import io.zarrjet.BlockWalk;
import io.zarrjet.ProgressListener;
import io.zarrjet.ZarrArray;
import io.zarrjet.cf.Packing;
import io.zarrjet.cf.xarray.MissingTimes;
import io.zarrjet.dataset.Variable;
import io.zarrjet.index.IndexAudit;
import io.zarrjet.index.IndexQuery;
import io.zarrjet.index.Ordinals;
import io.zarrjet.index.ValueSet;
import io.zarrjet.io.ByteSource;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.npy.Npy;
import io.zarrjet.store.buffer.Spool;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the elements of a source that meet a [Criterion], in bounded memory however many there are. Immutable.
///
/// ```java
/// Search.of(scan, Criterion.parse(">4000")).withLimit(10).forEach(System.out::println);
/// ```
///
/// It runs on a [BlockWalk], and fails as that does. If the source is a stored array that has a [ChunkIndex], or a
/// forward slice of one, only the chunks that can hold a hit are read. The hits are the same with and without it.
public final class Search {
    private final ArraySource source;
    private final Criterion criterion;
    private final Packing packing;
    private final long limit;
    private final boolean trustsIndex;
    private final Consumer<String> warnings;
    private final @Nullable ProgressListener progress;

    private Search(
            ArraySource source,
            Criterion criterion,
            Packing packing,
            long limit,
            boolean trustsIndex,
            Consumer<String> warnings,
            @Nullable ProgressListener progress) {
        this.source = source;
        this.criterion = criterion;
        this.packing = packing;
        this.limit = limit;
        this.trustsIndex = trustsIndex;
        this.warnings = warnings;
        this.progress = progress;
    }

    /// A search, which reads nothing yet.
    ///
    /// @throws IllegalArgumentException unless the elements are integers, real numbers or bool
    public static Search of(ArraySource source, Criterion criterion) {
        DataType type = source.dataType();
        if (!Ordinals.suit(type)) {
            throw new IllegalArgumentException(type + " elements cannot be searched; a condition such as '>5' needs"
                    + " integers, real numbers or bool");
        }
        Objects.requireNonNull(criterion, "criterion");
        return new Search(source, criterion, Packing.of(type, Map.of()), Long.MAX_VALUE, false, IndexAudit::log, null);
    }

    /// A search of the [Variable#values]. If those are decoded, it is as [#withPacking], and a missing time is NaN.
    ///
    /// @throws IllegalArgumentException unless the elements are integers, real numbers or bool
    public static Search of(Variable variable, Criterion criterion) {
        Search ofStored = of(variable.stored(), criterion);
        if (!variable.isDecoded()) {
            return ofStored;
        }
        Packing own = variable.packing();
        boolean times = MissingTimes.suit(own)
                && (MissingTimes.areDeclared(variable.attributes()) || variable.timeUnits() != null);
        return ofStored.withPacking(times ? Packing.of(own.type(), Map.of("_FillValue", MissingTimes.MARK)) : own);
    }

    /// This search, of the physical values that the source's numbers stand for. The criterion is turned into stored
    /// numbers once, so nothing is unpacked to be tested, and the index serves.
    ///
    /// @throws IllegalArgumentException if the packing is for another type
    public Search withPacking(Packing packing) {
        if (!packing.storedType().equals(source.dataType())) {
            throw new IllegalArgumentException(
                    "the packing is for " + packing.storedType() + ", not " + source.dataType());
        }
        return new Search(source, criterion, packing, limit, trustsIndex, warnings, progress);
    }

    /// This search, ending after the first hits in C order.
    public Search withLimit(long hits) {
        if (hits < 0) {
            throw new IllegalArgumentException("a limit cannot be " + hits);
        }
        return new Search(source, criterion, packing, hits, trustsIndex, warnings, progress);
    }

    /// Whether an index is used in a store that cannot list, where nothing shows that it is up to date. If it is
    /// not, hits are missed. A store that can list is always compared with its index.
    public Search withTrustIndex(boolean trust) {
        return new Search(source, criterion, packing, limit, trust, warnings, progress);
    }

    /// Who is told, in a sentence and on the calling thread, that an index is damaged or does not fit its array. By
    /// default that goes to the [System.Logger] named `io.zarrjet`.
    public Search withWarnings(Consumer<String> warnings) {
        return new Search(
                source, criterion, packing, limit, trustsIndex, Objects.requireNonNull(warnings, "warnings"), progress);
    }

    /// See [BlockWalk#withProgress].
    public Search withProgress(ProgressListener listener) {
        return new Search(
                source, criterion, packing, limit, trustsIndex, warnings, Objects.requireNonNull(listener, "listener"));
    }

    /// The number of hits. Absent chunks are counted without being visited.
    ///
    /// @throws ArithmeticException if a `long` cannot hold it
    public long count() {
        ValueSet sought = criterion.storedValues(packing);
        long count = limit == 0 ? 0 : HitMerge.count(walk(bound(), sought), sought, limit);
        if (count == Long.MAX_VALUE) {
            throw new ArithmeticException("there are too many hits to count in 63 bits");
        }
        return count;
    }

    /// Visits the hits in C order, on the calling thread, while the search goes on.
    ///
    /// @return how many there were
    public long forEach(Consumer<Hit> visitor) {
        return run(hits -> visitor.accept(new Hit(hits.index().clone(), hits.bits(), packing)));
    }

    /// The hits' indices as `numpy.argwhere` gives them: a new int64 array of one row a hit, in C order.
    public NdArray indices() {
        try (Spool rows = new Spool()) {
            NdArray indices = NdArray.allocate(DataType.INT64, spool(rows), source.shape().length);
            rows.read(0, indices.segment());
            return indices;
        }
    }

    /// Writes the [#indices] as a `.npy` file, and leaves the stream open. The file starts with their number, so
    /// nothing is written until all are found. Past 16 MiB they wait in a temporary file.
    public void writeNpy(OutputStream out) throws IOException {
        try (Spool rows = new Spool()) {
            Npy.write(new SpooledIndices(rows, spool(rows), source.shape().length), out);
        }
    }

    /// Disjoint regions of the source outside which there is no hit: the chunks that the index does not rule out,
    /// and without an index, everything. It reads no chunk. This is for those who read the elements themselves.
    public Stream<Region> candidates() {
        IndexQuery query = IndexQuery.run(bound(), criterion.storedValues(packing), trustsIndex, warnings);
        return query == null ? Stream.of(Region.ofShape(source.shape())) : query.regions();
    }

    private long spool(Spool rows) {
        ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
        Runnable flush = () -> {
            rows.write(rows.size(), ByteSource.of(buffer.array()).slice(0, buffer.position()));
            buffer.clear();
        };
        long count = run(hits -> {
            for (long index : hits.index()) {
                if (!buffer.putLong(index).hasRemaining()) {
                    flush.run();
                }
            }
        });
        flush.run();
        return count;
    }

    private long run(Consumer<BlockHits> visitor) {
        ValueSet sought = criterion.storedValues(packing);
        ArraySource values = bound();
        return limit == 0 ? 0 : HitMerge.run(walk(values, sought), values.shape(), sought, limit, visitor);
    }

    /// An array is searched under one version of its metadata.
    private ArraySource bound() {
        return source instanceof ZarrArray array ? array.select(Selection.all()) : source;
    }

    private BlockWalk walk(ArraySource values, ValueSet sought) {
        IndexQuery query = IndexQuery.run(values, sought, trustsIndex, warnings);
        BlockWalk walk = BlockWalk.of(query == null ? values : query.pruned());
        return progress == null ? walk : walk.withProgress(progress);
    }
}
