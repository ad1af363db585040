package io.zarrjet.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.compute.share.BlockCuts;
import io.zarrjet.compute.share.PartialResult;
import io.zarrjet.compute.share.SharedReduction;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Dataset;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.store.Store;
import io.zarrjet.testing.NumericTypes;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Random arrays, selections and reductions give what a plain loop over their elements does.
class ReduceModelTest {
    private static final List<DataType> TYPES = NumericTypes.WITH_BOOL;
    private static final LocalDate EPOCH = LocalDate.of(2019, 11, 1);

    static IntStream seeds() {
        return IntStream.range(0, 12 * TYPES.size());
    }

    /// The first axis is time, with gaps and not in order. 7 marks a missing value where the array is packed.
    private static Variable variable(int seed, Random random) {
        DataType type = TYPES.get(seed % TYPES.size());
        int rank = 1 + random.nextInt(4);
        long[] shape = random.longs(rank, 1, rank == 1 ? 3000 : rank == 2 ? 90 : rank == 3 ? 22 : 9)
                .toArray();
        long[] chunks =
                Arrays.stream(shape).map(n -> n / 6 + 1 + random.nextLong(n)).toArray();
        ZarrGroup group = Zarr.createGroup(Store.memory());
        ArrayBuilder builder = Zarr.newArray(type, shape)
                .chunks(chunks)
                .dimensionNames(Arrays.copyOf(new String[] {"time", "z", "y", "x"}, rank))
                .compressor(random.nextBoolean() ? Compressor.none() : Compressor.zstd(1))
                .order(random.nextInt(4) == 0 ? ArrayBuilder.Order.F : ArrayBuilder.Order.C)
                .fillValue(element(type, random));
        if (random.nextBoolean()) {
            builder.shards(
                    Arrays.stream(chunks).map(n -> n * (1 + random.nextInt(3))).toArray());
        }
        builder.attributes(
                switch (type.equals(DataType.BOOL) ? 0 : random.nextInt(6)) {
                    case 1 -> Map.of("_FillValue", 7);
                    case 2 -> Map.of("_FillValue", 7, "scale_factor", -0.25, "add_offset", 3.5);
                    case 3 -> Map.of("missing_value", List.of(7, 8), "scale_factor", 2.0);
                    default -> Map.of();
                });
        ZarrArray array = builder.create(group, "a");
        for (Region chunk : Region.ofShape(shape).tiles(chunks)) {
            if (random.nextInt(3) > 0) {
                NdArray values = NdArray.allocate(type, chunk.size());
                for (long i = 0; i < chunk.size(); i++) {
                    values.set(element(type, random), i);
                }
                array.write(chunk, values.reshape(chunk.shape()));
            }
        }
        long[] days = random.longs(shape[0], 0, 500).toArray();
        if (random.nextInt(4) > 0) {
            Arrays.sort(days);
        }
        Zarr.newArray(DataType.INT64, shape[0])
                .dimensionNames("time")
                .attributes(Map.of("units", "days since " + EPOCH))
                .create(group, "time")
                .write(NdArray.of(days));
        Index[] indices = new Index[rank];
        Arrays.setAll(indices, axis -> index(shape[axis], axis > 0, random));
        return Dataset.of((SourceNode.Group) SourceNode.of(group), "test")
                .variable("a")
                .select(Selection.of(indices))
                .decoded();
    }

    private static Object element(DataType type, Random random) {
        return switch (type.kind()) {
            case BOOL -> random.nextBoolean();
            case FLOAT -> random.nextInt(8) == 0 ? Double.NaN : random.nextBoolean() ? 7 : random.nextGaussian(9, 20);
            default -> {
                long most = 1L << Math.min(36, 8 * type.itemSize() - 1);
                yield random.nextInt(4) == 0
                        ? 7
                        : type.kind() == DataType.Kind.INT ? random.nextLong(-most, most) : random.nextLong(2 * most);
            }
        };
    }

    private static Index index(long extent, boolean mayDrop, Random random) {
        long from = random.nextLong(extent);
        return switch (random.nextInt(10)) {
            case 0 -> mayDrop ? Index.at(from) : Index.all();
            case 1 -> Index.slice(from / 2, null, 1 + random.nextInt(3));
            case 2 -> Index.slice(null, null, -1);
            case 3 -> Index.list(random.longs(5, 0, extent).toArray());
            case 4 -> Index.range(from / 3, extent - from / 3);
            default -> Index.all();
        };
    }

    private static double[] elements(Variable variable) {
        NdArray all = NdArray.allocate(variable.values().dataType(), variable.shape());
        variable.values().readInto(Region.ofShape(variable.shape()), all);
        return all.toDoubleArray();
    }

    /// @param terms each a value and its weight
    private static double plain(Aggregation aggregation, List<double[]> terms) {
        double weight = terms.stream().mapToDouble(term -> term[1]).sum();
        double sum = terms.stream().mapToDouble(term -> term[0] * term[1]).sum();
        return switch (aggregation) {
            case MIN -> terms.stream().mapToDouble(term -> term[0]).min().orElse(Double.NaN);
            case MAX -> terms.stream().mapToDouble(term -> term[0]).max().orElse(Double.NaN);
            case SUM -> sum;
            case MEAN -> sum / weight;
            case STD ->
                Math.sqrt(terms.stream()
                                .mapToDouble(term -> term[1] * Math.pow(term[0] - sum / weight, 2))
                                .sum()
                        / weight);
            case COUNT -> terms.size();
        };
    }

    private static void check(String what, double found, Aggregation aggregation, List<double[]> terms) {
        double wanted = plain(aggregation, terms);
        boolean rounds =
                aggregation != Aggregation.MIN && aggregation != Aggregation.MAX && aggregation != Aggregation.COUNT;
        double slack = rounds
                ? 1e-13
                        * terms.stream()
                                .mapToDouble(term -> 9 + Math.abs(term[0]))
                                .sum()
                : 0;
        if (!(Math.abs(found - wanted) <= slack || (Double.isNaN(found) && Double.isNaN(wanted)))) {
            throw new AssertionError(aggregation + " of " + what + " is " + found + ", not " + wanted);
        }
    }

    /// The position in the result of each step of time: as it is, by month, or in the months from the first on.
    private static long[] positions(Variable variable, int grouping) {
        Variable time = Objects.requireNonNull(variable.coordinate(0)).variable();
        List<LocalDate> dates = Arrays.stream(elements(time))
                .mapToObj(day -> EPOCH.plusDays((long) day).withDayOfMonth(1))
                .toList();
        List<Integer> months =
                dates.stream().map(LocalDate::getMonthValue).distinct().sorted().toList();
        LocalDate first = dates.stream().min(LocalDate::compareTo).orElseThrow();
        return IntStream.range(0, dates.size())
                .mapToLong(step -> grouping == 0
                        ? months.indexOf(dates.get(step).getMonthValue())
                        : grouping == 1 ? ChronoUnit.MONTHS.between(first, dates.get(step)) : step)
                .toArray();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void reductionsAlongAxes(int seed) {
        Random random = new Random(seed * 7919L);
        Variable variable = variable(seed, random);
        long[] shape = variable.shape();
        double[] values = elements(variable);
        for (Aggregation aggregation : Aggregation.values()) {
            int grouping = random.nextInt(5);
            long[] positions = positions(variable, grouping);
            BitSet over = BitSet.valueOf(new long[] {random.nextLong(1L << shape.length)});
            over.set(0, over.get(0) && grouping > 1);
            Reduce reduce = Reduce.of(variable)
                    .over(over.stream().mapToObj(String::valueOf).toArray(String[]::new));
            reduce = grouping == 0 ? reduce.by(DatePart.MONTH) : grouping == 1 ? reduce.every(DatePart.MONTH) : reduce;
            int weighted =
                    aggregation.toString().matches("sum|mean|std") && random.nextBoolean() ? over.nextSetBit(0) : -1;
            double[] weights =
                    random.doubles(weighted < 0 ? 0 : shape[weighted]).toArray();
            reduce = weighted < 0 ? reduce : reduce.weighted(String.valueOf(weighted), weights);
            reduce = random.nextInt(3) == 0 ? reduce.withMemoryBudget(20_000) : reduce;

            long[] cells = shape.clone();
            cells[0] = Arrays.stream(positions).max().orElseThrow() + 1;
            over.stream().forEach(axis -> cells[axis] = 1);
            List<List<double[]>> terms = new ArrayList<>();
            IntStream.range(0, (int) Shapes.size(cells)).forEach(_ -> terms.add(new ArrayList<>()));
            BitSet met = new BitSet();
            for (int i = 0; i < values.length; i++) {
                long[] index = Shapes.unravel(i, shape);
                double weight = weighted < 0 ? 1 : weights[(int) index[weighted]];
                index[0] = positions[(int) index[0]];
                over.stream().forEach(axis -> index[axis] = 0);
                met.set((int) Shapes.ravel(index, cells));
                if (!Double.isNaN(values[i])) {
                    terms.get((int) Shapes.ravel(index, cells)).add(new double[] {values[i], weight});
                }
            }

            Reduced result = reduce.to(aggregation);
            NdArray found = random.nextInt(4) == 0 ? inShares(result) : result.read();
            assertThat(found.shape())
                    .containsExactly(IntStream.range(0, cells.length)
                            .filter(axis -> !over.get(axis))
                            .mapToLong(axis -> cells[axis])
                            .toArray());
            double[] flat = found.toDoubleArray();
            for (int cell = 0; cell < flat.length; cell++) {
                if (met.get(cell) || aggregation == Aggregation.COUNT) {
                    check("cell " + cell + " over " + over, flat[cell], aggregation, terms.get(cell));
                } else {
                    assertThat(flat[cell]).isNaN();
                }
            }
        }
    }

    private static NdArray inShares(Reduced reduced) {
        SharedReduction result = (SharedReduction) reduced.values();
        NdArray all = NdArray.allocate(result.dataType(), result.shape());
        int shares = (int) Math.min(3, result.maxShares());
        for (Region part : result.parts(Region.ofShape(all.shape()), 3)) {
            PartialResult merged = IntStream.range(0, shares)
                    .mapToObj(share -> result.partial(part, share, shares))
                    .reduce(PartialResult::merge)
                    .orElseThrow();
            all.view(part).copyFrom(result.finish(merged));
        }
        return all;
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void statisticsHistogramsAndQuantiles(int seed) {
        Random random = new Random(seed * 104_729L);
        Variable variable = variable(seed, random);
        double[] values = elements(variable);
        double[] sorted = Arrays.stream(values)
                .filter(value -> !Double.isNaN(value))
                .sorted()
                .toArray();
        List<double[]> terms =
                Arrays.stream(sorted).mapToObj(value -> new double[] {value, 1}).toList();
        Reduce reduce = Reduce.of(variable);
        Distribution distribution = reduce.distribution(7);
        Statistics merged = BlockCuts.of(variable.stored(), 5).stream()
                .map(part -> Reduce.of(variable.select(part)).statistics())
                .reduce(Statistics::merge)
                .orElseThrow();
        for (Statistics all : List.of(reduce.statistics(), distribution.statistics(), merged)) {
            assertThat(all.count()).isEqualTo(sorted.length);
            assertThat(all.missing()).isEqualTo(values.length - sorted.length);
            check("all", Objects.requireNonNullElse(all.min(), Double.NaN).doubleValue(), Aggregation.MIN, terms);
            check("all", Objects.requireNonNullElse(all.max(), Double.NaN).doubleValue(), Aggregation.MAX, terms);
            check("all", all.sum().doubleValue(), Aggregation.SUM, terms);
            check("all", all.mean(), Aggregation.MEAN, terms);
            check("all", all.std(), Aggregation.STD, terms);
        }
        double[] edges = distribution.binEdges();
        assertThat(distribution.binCounts())
                .containsExactly(IntStream.range(0, 7)
                        .mapToLong(bin -> Arrays.stream(sorted)
                                .filter(value -> value >= edges[bin] && (bin == 6 || value < edges[bin + 1]))
                                .count())
                        .toArray());
        for (double share : sorted.length == 0 ? new double[0] : new double[] {0, 0.01, 0.5, random.nextDouble(), 1}) {
            double place = share * (sorted.length - 1);
            double low = sorted[(int) place];
            double high = sorted[(int) Math.ceil(place)];
            double size = 20 + Math.abs(low) + Math.abs(high);
            Distribution.Quantile quantile = distribution.quantile(share);
            assertThat(quantile.value())
                    .isCloseTo(low + (high - low) * (place % 1), within(quantile.error() + 1e-12 * size));
            assertThat(quantile.error()).isLessThanOrEqualTo(Math.max(0.002 * size, 1e-6 * (edges[7] - edges[0])));
        }
    }
}
