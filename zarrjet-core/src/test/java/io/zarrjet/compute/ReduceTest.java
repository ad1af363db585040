package io.zarrjet.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Dataset;
import io.zarrjet.io.Counters;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.ForwardingSource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReduceTest {
    private final Counters counters = Counters.create();

    private ZarrArray store(NdArray values, long... chunks) {
        ZarrArray array = Zarr.newArrayLike(values)
                .chunks(chunks)
                .compressor(Compressor.zstd(1))
                .options(ZarrOptions.readWrite().withCounters(counters))
                .create(Store.memory());
        array.write(values);
        return array;
    }

    @Test
    void aSmallSpreadOfLargeValuesIsRight() {
        double[] values = new double[60_000];
        Arrays.setAll(values, i -> 1e9 + (i / 3 % 2 == 0 ? 1 : -1));
        Reduce reduce = Reduce.of(store(NdArray.of(values, 20_000, 3), 701, 2));
        assertThat(reduce.statistics().std()).isCloseTo(1, within(1e-7));
        assertThat(reduce.over(0).to(Aggregation.STD).read().toDoubleArray())
                .containsExactly(new double[] {1, 1, 1}, within(1e-7));
    }

    @Test
    void integerSumsAreExactOrAnError() {
        long most = Long.MAX_VALUE;
        Reduce reduce = Reduce.of(NdArray.of(new long[] {most, most, most, 1, -most, 0}, 3, 2));
        assertThat(reduce.statistics().sum())
                .isEqualTo(BigInteger.valueOf(most).shiftLeft(1).add(BigInteger.ONE));
        ArraySource sums = reduce.over(0).to(Aggregation.SUM).values();
        NdArray first = NdArray.allocate(DataType.INT64, 1);
        sums.readInto(Region.ofShape(1), first);
        assertThat(first.getLong(0)).isEqualTo(most);
        assertThatThrownBy(() -> reduce.over(0).to(Aggregation.SUM).read())
                .isInstanceOf(ZarrException.class)
                .hasMessageContaining("the sum at [1] is 9223372036854775808, which int64 cannot hold");
        assertThat(Reduce.of(NdArray.of(new long[] {most, most, 1}).as(DataType.UINT64))
                        .to(Aggregation.SUM)
                        .read()
                        .get())
                .isEqualTo(BigInteger.TWO.pow(64).subtract(BigInteger.ONE));
    }

    /// A sequential source is walked by one thread, with the same blocks.
    @ParameterizedTest
    @CsvSource({"1, 64, 96", "24, 32, 96"})
    void theBitsDoNotDependOnTheThreads(long depth, long height, long width) {
        ZarrArray array = store(
                NdArray.of(new Random(1).doubles(96 * 64 * 96).map(Math::log).toArray(), 96, 64, 96),
                depth,
                height,
                width);
        ArraySource alone = new ForwardingSource(array) {
            @Override
            public boolean isSequential() {
                return true;
            }

            @Override
            public void readInto(Region region, NdArray out) {
                array.readInto(region, out);
            }
        };
        assertThat(Reduce.of(array).statistics())
                .hasToString(Reduce.of(alone).statistics().toString());
        for (Aggregation aggregation : List.of(Aggregation.SUM, Aggregation.STD)) {
            assertThat(Reduce.of(array).over(0).to(aggregation).read().toByteArray())
                    .isEqualTo(Reduce.of(alone).over(0).to(aggregation).read().toByteArray());
        }
    }

    @Test
    void eachChunkIsReadOnceEvenIfTheResultTakesManyTiles() {
        ZarrArray array =
                store(NdArray.of(new Random(2).ints(6 * 40 * 50, 1, 99).toArray(), 6, 40, 50), 3, 10, 10);
        long before = counters.storeReads();
        Reduced result = Reduce.of(array).withMemoryBudget(10_000).over(0).to(Aggregation.MEAN);
        assertThat(result.values().blockShape()).containsExactly(10, 20);
        assertThat(result.read().shape()).containsExactly(40, 50);
        assertThat(counters.storeReads() - before).isEqualTo(2 * 4 * 5);
    }

    @Test
    void aShardLargerThanTheBudgetIsWalkedInSlabs() {
        ZarrArray array = Zarr.newArray(DataType.FLOAT64, 60, 50)
                .chunks(1, 50)
                .shards(60, 50)
                .options(ZarrOptions.readWrite().withCounters(counters))
                .create(Store.memory());
        array.write(NdArray.of(
                IntStream.range(0, 3000).map(i -> i / 50).asDoubleStream().toArray(), 60, 50));
        long before = counters.storeReads();
        NdArray sums = Reduce.of(array)
                .withMemoryBudget(16_000)
                .over(0)
                .to(Aggregation.SUM)
                .read();
        assertThat(sums.toDoubleArray()).containsOnly(59 * 30);
        assertThat(counters.storeReads() - before).isBetween(3L, 12L);
    }

    @Test
    void aSparseArrayAndItsResultCostWhatTheyStore(@TempDir Path folder) {
        ZarrArray array = Zarr.newArray(DataType.UINT8, 1_000_000, 1_000_000, 1_000_000)
                .chunks(20, 30, 40)
                .fillValue(1)
                .options(ZarrOptions.readWrite().withCounters(counters))
                .create(Store.memory());
        array.fill("400:420, 3000:3030, 80:120", 9);
        long before = counters.storeReads();
        Distribution all = Reduce.of(array).distribution(2);
        assertThat(all.statistics().sum()).isEqualTo(BigInteger.valueOf(1_000_000_000_000_192_000L));
        assertThat(all.binCounts()).containsExactly(999_999_999_999_976_000L, 24_000);
        assertThat(counters.storeReads() - before).isEqualTo(1);

        String location = folder.resolve("sum.zarr").toString();
        CopyOptions options =
                CopyOptions.defaults().withStore(StoreOptions.defaults().withSync(false));
        assertThat(Reduce.of(array).over(0).to(Aggregation.SUM).save(location, options))
                .isEmpty();
        Reduce.of(array).over(0).to(Aggregation.SUM).save(location, options.withOverwrite(true));
        try (ZarrArray sums = Zarr.openArray(location)) {
            assertThat(sums.read("3029:3031, 119").toLongArray()).containsExactly(1_000_160, 1_000_000);
            assertThat(sums.read("-1, -1").getLong()).isEqualTo(1_000_000);
        }
        ZarrArray endless =
                Zarr.newArray(DataType.UINT8, 1L << 32, 1L << 32).chunks(9, 9).create(Store.memory());
        assertThatThrownBy(() -> Reduce.of(endless).statistics()).isInstanceOf(UnsupportedFeatureException.class);
    }

    /// The widest result does not wait in memory.
    @ParameterizedTest
    @CsvSource({"6, old.zarr, v/c/1/0", "6, old.zarr, x/c/0", "6, old.zip, v/c/1/0", "2200000, old.zarr, v/c/1/0"})
    void aFailureKeepsTheResultThatWasToBeOverwritten(long width, String name, String chunk, @TempDir Path folder)
            throws IOException {
        ZarrGroup group =
                Zarr.createGroup(folder.resolve("in"), ZarrOptions.readWrite().withSync(false));
        ZarrArray values = Zarr.newArray(DataType.INT8, 2, width)
                .chunks(1, width)
                .dimensionNames("t", "x")
                .create(group, "v");
        values.fill("...", 3);
        Zarr.newArray(DataType.INT8, width)
                .chunks(width)
                .dimensionNames("x")
                .create(group, "x")
                .fill("...", 1);
        String location = folder.resolve(name).toString();
        CopyOptions options = CopyOptions.defaults()
                .withOverwrite(true)
                .withStore(StoreOptions.defaults().withSync(false));
        Reduce reduce = Reduce.of(Dataset.of((SourceNode.Group) SourceNode.of(group), "in")
                        .variable("v"))
                .over("t");
        reduce.to(Aggregation.MAX).save(location, options);
        reduce.to(Aggregation.SUM).save(location, options);
        assertThatThrownBy(() -> reduce.to(Aggregation.SUM).save(group.location(), options))
                .isInstanceOf(IllegalArgumentException.class);

        Files.writeString(folder.resolve("in").resolve(chunk), "damaged");
        assertThatThrownBy(() -> reduce.to(Aggregation.MEAN).save(location, options))
                .hasMessageContaining(chunk);
        try (ZarrGroup kept = Zarr.openGroup(location)) {
            assertThat(kept.array("v").read("-2:").toLongArray()).containsExactly(6, 6);
        }
    }

    @Test
    void aCallersReductionIsMergedInOrderAndSeesAbsentRegions() {
        ZarrArray array = Zarr.newArray(DataType.STRING, 7).chunks(2).create(Store.memory());
        array.write("0:2", NdArray.of(new String[] {"a", "b"}));
        array.write("6:7", NdArray.of(new String[] {"c"}));
        Reduction<List<String>> listing = new Reduction<>() {
            @Override
            public List<String> empty() {
                return new ArrayList<>();
            }

            @Override
            public List<String> partial(Region region, NdArray values) {
                return List.of(values.toStringArray());
            }

            @Override
            public List<String> merge(List<String> earlier, List<String> later) {
                earlier.addAll(later);
                return earlier;
            }
        };
        assertThat(Reduce.of(array).using(listing)).containsExactly("a", "b", "", "", "", "", "c");
    }

    @Test
    void timesHaveExtremesAndAMeanAndSkipNotATime() {
        DataType seconds = DataType.datetime("s", 1);
        long none = Long.MIN_VALUE;
        Reduce reduce = Reduce.of(
                        NdArray.of(new long[] {10, none, 21, none}, 2, 2).as(seconds))
                .over(0);
        assertThat(reduce.to(Aggregation.MAX).read().toLongArray()).containsExactly(21, none);
        assertThat(reduce.to(Aggregation.MEAN).read().toLongArray()).containsExactly(15, none);
        assertThat(reduce.to(Aggregation.MEAN).values().dataType()).isEqualTo(seconds);
        assertThatThrownBy(() -> reduce.to(Aggregation.SUM)).hasMessageContaining("has no sum");
    }

    @Test
    void emptyArraysScalarsAndInfinitiesFollowNumPy() {
        Reduce empty = Reduce.of(NdArray.allocate(DataType.FLOAT32, 0, 2));
        assertThat(empty.statistics().min()).isNull();
        assertThat(empty.over(0).to(Aggregation.SUM).read().toDoubleArray()).containsExactly(0, 0);
        assertThat(empty.over(1).to(Aggregation.MAX).read().shape()).containsExactly(0);
        assertThatThrownBy(() -> empty.over(0).to(Aggregation.MAX)).hasMessageContaining("axis 0 is empty");
        Reduce scalar = Reduce.of(NdArray.scalar(DataType.INT16, -4));
        assertThat(scalar.to(Aggregation.MEAN).read().getDouble()).isEqualTo(-4);
        assertThat(scalar.distribution(1).binEdges()).containsExactly(-4.5, -3.5);
        Reduce endless = Reduce.of(NdArray.of(new float[] {1, 2, Float.POSITIVE_INFINITY}));
        assertThat(endless.statistics().mean()).isInfinite();
        assertThat(endless.statistics().std()).isNaN();
        assertThat(endless.distribution(0).quantile(0.5).value()).isCloseTo(2, within(0.004));
        assertThatThrownBy(() -> endless.distribution(3)).hasMessageContaining("finite range");
    }
}
