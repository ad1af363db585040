package io.zarrjet.compute;

import io.zarrjet.BlockWalk;
import io.zarrjet.ProgressListener;
import io.zarrjet.ZarrArray;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Variable;
import io.zarrjet.index.IndexAudit;
import io.zarrjet.index.IndexedTally;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.tally.Tally;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Statistics of a whole array, and reductions along its axes. Immutable.
///
/// ```java
/// Statistics all = Reduce.of(array).statistics();
/// NdArray projection = Reduce.of(array).over("z").to(Aggregation.MAX).read();
/// Reduce.of(t2m.decoded()).by(DatePart.MONTH).to(Aggregation.MEAN).save("months.zarr");
/// ```
///
/// Each block is reduced by the thread that decoded it, on a [BlockWalk]. Absent chunks count as their fill value
/// without being visited. Integers are added exactly, and real numbers in float64. No result depends on the number
/// of cores. The values must be booleans, integers, real numbers or times, except for [#using].
public final class Reduce {
    private static final int MAX_BINS = 1 << 20;

    private final Variable variable;
    private @Nullable BitSet over;
    private @Nullable DatePart part;
    private boolean resamples;
    private @Nullable AxisWeights weights;
    private long budget;
    private @Nullable ProgressListener listener;
    private boolean trustsIndex;
    private Consumer<String> warnings = IndexAudit::log;

    private Reduce(Variable variable) {
        this.variable = variable;
    }

    private Reduce copy() {
        Reduce copy = new Reduce(variable);
        copy.over = over;
        copy.part = part;
        copy.resamples = resamples;
        copy.weights = weights;
        copy.budget = budget;
        copy.listener = listener;
        copy.trustsIndex = trustsIndex;
        copy.warnings = warnings;
        return copy;
    }

    /// Reduces any source. The axes of a [ZarrArray] keep their names.
    public static Reduce of(ArraySource source) {
        return of(
                source instanceof ZarrArray array
                        ? Variable.of((SourceNode.Array) SourceNode.of(array), array.location())
                        : Variable.of(new SourceNode.Array(source), "the array"));
    }

    /// Reduces the [Variable#values]. Packed numbers are reduced as they are stored, and only the results are
    /// unpacked.
    public static Reduce of(Variable variable) {
        return new Reduce(Objects.requireNonNull(variable, "variable"));
    }

    /// The axes to reduce, as names or numbers. By default these are all axes, or only that of time with [#by] and
    /// [#every].
    ///
    /// @throws IllegalArgumentException if an axis is given twice, or is unknown, listing those that exist
    public Reduce over(String... axes) {
        BitSet chosen = new BitSet();
        for (String axis : axes) {
            choose(chosen, ReducedAxes.find(variable, axis));
        }
        Reduce copy = copy();
        copy.over = chosen;
        return copy;
    }

    /// As [#over(String...)], by numbers alone. Negative ones count from the end.
    public Reduce over(int axis, int... more) {
        BitSet chosen = new BitSet();
        choose(chosen, ReducedAxes.number(variable, axis));
        for (int another : more) {
            choose(chosen, ReducedAxes.number(variable, another));
        }
        Reduce copy = copy();
        copy.over = chosen;
        return copy;
    }

    private static void choose(BitSet chosen, int axis) {
        if (chosen.get(axis)) {
            throw new IllegalArgumentException("the axis " + axis + " is given twice");
        }
        chosen.set(axis);
    }

    /// Reduces together the steps of time that share a part of their date, such as all Januaries. An axis of that
    /// part's name takes the place of time, with the values that occur in rising order.
    public Reduce by(DatePart part) {
        return grouped(Objects.requireNonNull(part, "part"), false);
    }

    /// Reduces the steps of each year, month or day. Time keeps its axis, which has the start of each period from
    /// the first to the last. A period without a step gives NaN, or a count of 0; other integers then become
    /// float64.
    public Reduce every(DatePart period) {
        if (period == DatePart.SEASON || period == DatePart.DAY_OF_YEAR) {
            throw new IllegalArgumentException("a period is a year, a month or a day, not a " + period);
        }
        return grouped(Objects.requireNonNull(period, "period"), true);
    }

    private Reduce grouped(DatePart by, boolean periods) {
        Reduce copy = copy();
        copy.part = by;
        copy.resamples = periods;
        return copy;
    }

    /// Gives each position on a reduced axis a weight, for a sum, a mean or a standard deviation.
    ///
    /// @param axis a name or a number
    /// @param weights finite and not negative
    public Reduce weighted(String axis, double... weights) {
        int number = ReducedAxes.find(variable, axis);
        if (weights.length != variable.shape()[number]) {
            throw new IllegalArgumentException(
                    "the axis " + axis + " needs " + variable.shape()[number] + " weights, not " + weights.length);
        }
        return weighted(new AxisWeights(number, weights));
    }

    /// Weights by the cosine of the latitude, which gives area means on a regular grid. It reads that coordinate.
    ///
    /// @throws IllegalArgumentException if no axis has latitudes
    public Reduce weightedByLatitude() {
        return weighted(AxisWeights.cosineOfLatitude(variable));
    }

    private Reduce weighted(AxisWeights chosen) {
        Reduce copy = copy();
        copy.weights = chosen;
        return copy;
    }

    /// See [BlockWalk#withMemoryBudget]. A reduction along axes takes up to 32 MiB more for its result, or half
    /// the budget if that is less.
    public Reduce withMemoryBudget(long bytes) {
        Reduce copy = copy();
        copy.budget = BlockWalk.of(variable.stored()).withMemoryBudget(bytes).memoryBudget();
        return copy;
    }

    /// Reports how many elements of the source have been visited.
    public Reduce withProgress(ProgressListener listener) {
        Reduce copy = copy();
        copy.listener = Objects.requireNonNull(listener, "listener");
        return copy;
    }

    /// As [io.zarrjet.search.Search#withTrustIndex], for [#statistics].
    public Reduce withTrustIndex(boolean trust) {
        Reduce copy = copy();
        copy.trustsIndex = trust;
        return copy;
    }

    /// As [io.zarrjet.search.Search#withWarnings], for [#statistics].
    public Reduce withWarnings(Consumer<String> warnings) {
        Reduce copy = copy();
        copy.warnings = Objects.requireNonNull(warnings, "warnings");
        return copy;
    }

    /// The reduction along the axes, which reads no values yet.
    ///
    /// @throws IllegalArgumentException if the aggregation has no meaning for the type, with weights or over an
    ///     empty axis; or if steps are to be grouped and no axis has dates
    public Reduced to(Aggregation aggregation) {
        StoredNumbers numbers = StoredNumbers.of(variable);
        TimeGroups groups = part == null ? null : TimeGroups.of(variable, part, resamples, over);
        BitSet dropped = over == null ? new BitSet() : (BitSet) over.clone();
        if (groups != null) {
            dropped.clear(groups.axis());
        } else if (over == null) {
            dropped.set(0, variable.shape().length);
        }
        ReducedAxes axes = new ReducedAxes(Region.ofShape(variable.shape()), dropped, groups, weights);
        check(aggregation, numbers, axes);
        CellValues values = new CellValues(
                aggregation,
                numbers,
                weights != null,
                groups != null && !groups.empty().isEmpty());
        ReducedSource source = new ReducedSource(
                numbers,
                axes,
                values,
                variable.location(),
                walk(numbers.source()).memoryBudget(),
                listener);
        return new Reduced(variable, aggregation, source, source);
    }

    private void check(Aggregation aggregation, StoredNumbers numbers, ReducedAxes axes) {
        boolean extreme = aggregation == Aggregation.MIN || aggregation == Aggregation.MAX;
        if (numbers.areTimes()
                && (aggregation == Aggregation.STD
                        || weights != null
                        || (aggregation == Aggregation.SUM && numbers.type().kind() == DataType.Kind.DATETIME))) {
            throw new IllegalArgumentException(variable.location() + " holds " + numbers.type() + ", which has no "
                    + (weights == null ? "" : "weighted ") + aggregation + "; it has a min, max, mean and count");
        }
        if (weights != null && (extreme || aggregation == Aggregation.COUNT)) {
            throw new IllegalArgumentException("weights suit a sum, mean or std, not a " + aggregation);
        }
        if (weights != null && !axes.dropped().get(weights.axis())) {
            throw new IllegalArgumentException("the weights lie along axis " + weights.axis()
                    + ", so reduce over that too; " + ReducedAxes.describe(variable));
        }
        for (int axis = 0; extreme && axis < axes.rank(); axis++) {
            if (axes.dropped().get(axis) && axes.source().extent(axis) == 0) {
                throw new IllegalArgumentException("axis " + axis + " is empty, so it has no " + aggregation);
            }
        }
    }

    /// The statistics of all values, from one pass. Chunks that an [io.zarrjet.search.ChunkIndex] can answer for are
    /// not read.
    ///
    /// @throws IllegalStateException if axes, groups or weights were chosen
    public Statistics statistics() {
        requireWhole();
        StoredNumbers numbers = StoredNumbers.of(variable);
        ArraySource source = numbers.source();
        Tally indexed =
                IndexedTally.of(source, Statistics.formFor(numbers), trustsIndex, warnings, rest -> pass(rest, 0, 1));
        return indexed != null
                ? new Statistics(indexed, Shapes.size(source.shape()), numbers.rescaling())
                : Distribution.measure(numbers, pass(source, 0, 1), null);
    }

    /// The statistics, a histogram and the quantiles of all values. It takes one pass for stored integers of up to
    /// 16 bits, and two for other numbers.
    ///
    /// @param bins of the histogram, up to 2^20, or 0 for none
    /// @throws ZarrException if a histogram is wanted and a value is infinite
    /// @throws IllegalStateException if axes, groups or weights were chosen
    public Distribution distribution(int bins) {
        requireWhole();
        if (bins < 0 || bins > MAX_BINS) {
            throw new IllegalArgumentException("a histogram has up to " + MAX_BINS + " bins, not " + bins);
        }
        StoredNumbers numbers = StoredNumbers.of(variable);
        int passes = numbers.form().kind().isNarrow() ? 1 : 2;
        try {
            return Distribution.of(numbers, pass(numbers.source(), 0, passes), pass(numbers.source(), 1, passes), bins);
        } catch (ZarrException e) {
            throw e.at(variable.location());
        }
    }

    /// Runs a reduction of the caller's own over all values, of any type. What that throws comes out unchanged.
    ///
    /// @throws IllegalStateException if axes, groups or weights were chosen
    public <P> P using(Reduction<P> reduction) {
        requireWhole();
        return pass(variable.values(), 0, 1)
                .reduce(
                        reduction.empty(),
                        block -> block.isAbsent()
                                ? reduction.absent(block.region(), block.fillValue())
                                : reduction.partial(block.region(), block.values()),
                        reduction::merge);
    }

    private void requireWhole() {
        if (over != null || part != null || weights != null) {
            throw new IllegalStateException("axes, groups and weights apply only to to(Aggregation)");
        }
    }

    private BlockWalk walk(ArraySource source) {
        return budget == 0 ? BlockWalk.of(source) : BlockWalk.of(source).withMemoryBudget(budget);
    }

    /// Each of several passes has its share of the progress.
    private BlockWalk pass(ArraySource source, int number, int passes) {
        ProgressListener told = listener;
        return told == null
                ? walk(source)
                : walk(source)
                        .withProgress((done, total) ->
                                told.progressed(Long.divideUnsigned(number * total + done, passes), total));
    }
}
