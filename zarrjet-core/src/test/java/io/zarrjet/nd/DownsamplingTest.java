package io.zarrjet.nd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.io.memory.Downcall;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.nd.strided.View;
import io.zarrjet.store.Store;
import io.zarrjet.testing.NumericTypes;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DownsamplingTest {
    @ParameterizedTest
    @EnumSource(Downsampling.class)
    void everyTypeAndShapeGivesWhatAPlainLoopDoes(Downsampling method) {
        Random random = new Random(method.name().hashCode());
        for (int round = 0; round < 20 * NumericTypes.WITH_BOOL.size(); round++) {
            DataType type = NumericTypes.WITH_BOOL.get(round % NumericTypes.WITH_BOOL.size());
            int rank = 1 + random.nextInt(3);
            long[] shape = random.longs(rank, 1, 6).toArray();
            shape[rank - 1] = 1L + random.nextInt(rank == 1 ? 3000 : 40);
            long[] factors = random.longs(rank, 1, random.nextBoolean() ? 3 : 6).toArray();
            factors[rank - 1] = random.nextBoolean() ? 2 : factors[rank - 1];
            NdArray values = PlainDownsampling.random(type, shape, random);
            NdArray expected = PlainDownsampling.of(values, factors, method);
            ArraySource view = method.view(values, factors);
            NdArray whole = NdArray.allocate(type, view.shape());
            view.readInto(Region.ofShape(view.shape()), whole);
            assertThat(whole.toByteArray()).as("round %d, %s", round, values).isEqualTo(expected.toByteArray());

            long[] start = new long[rank];
            Arrays.setAll(start, axis -> random.nextLong(view.shape()[axis]));
            Region part = Region.of(start, Shapes.minus(view.shape(), start));
            int[] reversed = Shapes.reversed(rank);
            NdArray strided = NdArray.allocate(type, Shapes.permute(part.shape(), reversed))
                    .transpose(reversed);
            view.readInto(part, strided);
            assertThat(strided.toByteArray()).isEqualTo(expected.view(part).toByteArray());
        }
    }

    @Test
    void meansOfPairsAreTheSameInNativeMemoryWhereCMakesThem() {
        Downcall.link();
        Random random = new Random(8);
        long[][] boxes = {{2, 2, 2}, {1, 2, 2}, {2, 1, 2}, {1, 1, 2}, {1, 4, 2}};
        for (DataType type : List.of(DataType.BOOL, DataType.UINT8, DataType.INT8, DataType.UINT16, DataType.INT16)) {
            for (int width = 7; width < 52; width++) {
                long[] factors = boxes[random.nextInt(boxes.length)];
                NdArray values = PlainDownsampling.random(type, new long[] {3, 9, width}, random);
                NdArray expected = PlainDownsampling.of(values, factors, Downsampling.MEAN);
                try (Arena arena = Arena.ofShared()) {
                    NdArray out =
                            View.over(type, arena.allocate(expected.size() * type.itemSize(), 8), expected.shape());
                    Downsampling.MEAN.view(values, factors).readInto(Region.ofShape(out.shape()), out);
                    assertThat(out.toByteArray()).as("%s", values).isEqualTo(expected.toByteArray());
                }
            }
        }
    }

    @Test
    void meansOfHugeRealsStayFiniteAndNanSpreads() {
        NdArray values = NdArray.of(new double[] {Double.MAX_VALUE, Double.MAX_VALUE, 1, Double.NaN});
        for (Downsampling method : List.of(Downsampling.MEAN, Downsampling.MAX)) {
            NdArray out = NdArray.allocate(DataType.FLOAT64, 2);
            method.view(values, 2).readInto(Region.ofShape(2), out);
            assertThat(out.toDoubleArray()).containsExactly(Double.MAX_VALUE, Double.NaN);
        }
    }

    @Test
    void aViewOfAStoredArrayReadsEachChunkOnceAndKnowsWhereItsDataIs() {
        ZarrArray array = Zarr.newArray(DataType.UINT16, 30, 40).chunks(5, 8).create(Store.memory());
        array.write("10:20, 8:24", NdArray.scalar(DataType.UINT16, 9));
        ArraySource view = Downsampling.MEAN.view(array, 2, 2);
        assertThat(view.blockShape()).containsExactly(5, 4);
        assertThat(array.counters().storeReads()).isZero();
        try (Stream<Region> data = view.dataRegionsIn(Region.ofShape(view.shape()))) {
            assertThat(data).isNotEmpty().allMatch(Region.of(new long[] {5, 4}, new long[] {5, 8})::contains);
        }
        ZarrArray copy = Zarr.newArrayLike(view).create(Store.memory());
        copy.write(view);
        assertThat(array.counters().storeReads()).isEqualTo(6 * 5);
        assertThat(copy.read().toByteArray())
                .isEqualTo(PlainDownsampling.of(array.read(), new long[] {2, 2}, Downsampling.MEAN)
                        .toByteArray());
    }

    @Test
    void aSequentialSourceIsPulledInOrder() {
        List<Long> starts = new ArrayList<>();
        ArraySource video = new ForwardingSource(NdArray.allocate(DataType.UINT8, 7, 6, 10)) {
            @Override
            public void readInto(Region region, NdArray out) {
                starts.add(region.start(0));
                assertThat(region.shape()).endsWith(6, 10);
            }

            @Override
            public boolean isSequential() {
                return true;
            }
        };
        ArraySource view = Downsampling.MAX.view(video, 2, 2, 2);
        Zarr.newArrayLike(view).chunks(1, 1, 2).create(Store.memory()).write(view);
        assertThat(starts).isNotEmpty().isSorted().doesNotHaveDuplicates();
    }

    @Test
    void unsuitableFactorsAndTypesAreRefused() {
        NdArray plane = NdArray.allocate(DataType.UINT8, 4, 4);
        assertThatThrownBy(() -> Downsampling.MEAN.view(plane, 2)).hasMessageContaining("not for 2 axes");
        assertThatThrownBy(() -> Downsampling.MEAN.view(plane, 2, 0)).hasMessageContaining("positive");
        assertThatThrownBy(() -> Downsampling.MEAN.view(plane, 1L << 40, 1L << 40))
                .hasMessageContaining("at most");
        assertThatThrownBy(() -> Downsampling.MAX.view(NdArray.of(new String[] {"a"}), 2))
                .hasMessageContaining("not string");
    }
}
