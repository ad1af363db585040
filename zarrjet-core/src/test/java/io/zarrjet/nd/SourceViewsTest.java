package io.zarrjet.nd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.store.Store;
import io.zarrjet.testing.NumericTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SourceViewsTest {
    private final AtomicLong pulled = new AtomicLong();

    /// A view, and what a plain loop expects at each index.
    private record Case(ArraySource view, ToLongFunction<long[]> expected) {}

    private ArraySource counted(ArraySource source) {
        return new ForwardingSource(source) {
            @Override
            public void readInto(Region region, NdArray out) {
                assertThat(out.isContiguous()).isTrue();
                pulled.addAndGet(region.size());
                input().readInto(region, out);
            }
        };
    }

    private static ZarrArray stored(long[] shape, long[] chunks, int fill) {
        return Zarr.newArray(DataType.INT32, shape)
                .chunks(chunks)
                .fillValue(fill)
                .create(Store.memory());
    }

    private static Region regionIn(long[] shape, Random random) {
        long[] start =
                Arrays.stream(shape).map(n -> random.nextLong(Math.max(1, n))).toArray();
        long[] extent = new long[shape.length];
        Arrays.setAll(extent, axis -> shape[axis] == 0 ? 0 : 1 + random.nextLong(shape[axis] - start[axis]));
        return Region.of(start, extent);
    }

    private Case any(long[] shape, int depth, Random random) {
        return switch (depth == 0 ? -1 : random.nextInt(4)) {
            case 0 -> {
                List<Integer> axes =
                        new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
                Collections.shuffle(axes, random);
                int[] order = axes.stream().mapToInt(axis -> axis).toArray();
                int[] inverse =
                        IntStream.range(0, shape.length).map(axes::indexOf).toArray();
                Case in = any(Shapes.permute(shape, inverse), depth - 1, random);
                yield new Case(
                        SourceViews.transpose(in.view, order),
                        at -> in.expected.applyAsLong(Shapes.permute(at, inverse)));
            }
            case 1 -> {
                int axis = random.nextInt(shape.length);
                long cut = random.nextLong(shape[axis] + 1);
                Case a = any(Shapes.withExtent(shape, axis, cut), depth - 1, random);
                Case b = any(Shapes.withExtent(shape, axis, shape[axis] - cut), depth - 1, random);
                yield new Case(
                        SourceViews.concatenate(axis, List.of(a.view, b.view)),
                        at -> at[axis] < cut
                                ? a.expected.applyAsLong(at)
                                : b.expected.applyAsLong(Shapes.withExtent(at, axis, at[axis] - cut)));
            }
            case 2 -> {
                Case a = any(shape, depth - 1, random);
                Case b = any(shape, depth - 1, random);
                SourceViews.BlockFunction function = (in, out) -> {
                    int[] left = in.get(0).toIntArray();
                    int[] right = in.get(1).toIntArray();
                    Arrays.setAll(left, i -> 2 * left[i] - right[i]);
                    out.copyFrom(NdArray.of(left, out.shape()));
                };
                yield new Case(
                        SourceViews.map(DataType.INT32, List.of(a.view, b.view), function),
                        at -> 2 * a.expected.applyAsLong(at) - b.expected.applyAsLong(at));
            }
            case 3 -> {
                Case in = any(shape, depth - 1, random);
                yield new Case(
                        SourceViews.cast(SourceViews.cast(in.view, DataType.FLOAT64), DataType.INT32), in.expected);
            }
            default -> {
                long[] chunks =
                        Arrays.stream(shape).map(_ -> 1 + random.nextInt(4)).toArray();
                ZarrArray array = stored(shape, chunks, random.nextInt(6) == 0 ? 5 : 7);
                Region data = regionIn(shape, random);
                if (!data.isEmpty()) {
                    array.write(
                            data, NdArray.of(random.ints(data.size(), -999, 999).toArray(), data.shape()));
                }
                NdArray values = array.read();
                yield new Case(counted(array), values::getLong);
            }
        };
    }

    @Test
    void composedViewsAgreeWithAPlainLoopAndReadNothingUntilPulled() {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            long[] shape = random.longs(1 + random.nextInt(3), 1, 9).toArray();
            pulled.set(0);
            Case given = any(shape, 1 + random.nextInt(3), random);
            ArraySource view = given.view;
            assertThat(view.shape()).isEqualTo(shape);
            List<Region> data;
            try (Stream<Region> found = view.dataRegionsIn(Region.ofShape(shape))) {
                data = found.toList();
            }
            NdArray fill = view.fillValue();
            assertThat(pulled).hasValue(0);

            ZarrArray written = stored(shape, random.longs(shape.length, 1, 5).toArray(), 3);
            written.write(view);
            NdArray all = written.read();
            Region part = regionIn(shape, random);
            int[] reversed = Shapes.reversed(shape.length);
            NdArray strided = NdArray.allocate(DataType.INT32, Shapes.permute(part.shape(), reversed))
                    .transpose(reversed);
            view.readInto(part, strided);
            assertThat(strided.toIntArray())
                    .as("seed %d", seed)
                    .isEqualTo(all.view(part).toIntArray());
            for (long position = 0; position < all.size(); position++) {
                long[] at = Shapes.unravel(position, shape);
                assertThat(all.getLong(at)).as("seed %d", seed).isEqualTo(given.expected.applyAsLong(at));
                if (fill != null && data.stream().noneMatch(r -> Regions.holds(r, at))) {
                    assertThat(all.getLong(at)).as("seed %d", seed).isEqualTo(fill.getLong());
                }
            }
        }
    }

    @Test
    void aSparseArrayCostsWhatItStores() {
        ZarrArray huge = stored(new long[] {1 << 20, 1 << 20}, new long[] {4, 8}, 7);
        huge.fill("40:44, 80:88", 1);
        ArraySource twice = SourceViews.concatenate(0, List.of(counted(huge), counted(huge)));
        ArraySource view = SourceViews.cast(SourceViews.transpose(twice, 1, 0), DataType.INT8);
        assertThat(view.blockShape()).containsExactly(8, 4);
        assertThat(view.fillValue().get()).isEqualTo(7L);
        assertThat(view.inputSources().getFirst().inputSources()).containsExactly(twice);
        try (Stream<Region> data = view.dataRegionsIn(Region.ofShape(view.shape()))) {
            assertThat(data.map(Region::toString)).containsExactly("80:88, 40:44", "80:88, 1048616:1048620");
        }
        assertThat(pulled).hasValue(0);
    }

    @Test
    void aLargePullIsCutAlongBlocksAndPullsEachElementOnce() {
        ZarrArray array = stored(new long[] {1500, 1100}, new long[] {300, 500}, 0);
        array.write(NdArray.of(IntStream.range(0, 1500 * 1100).toArray(), 1500, 1100));
        Region region = Region.of(new long[] {7, 3}, new long[] {1490, 1090});
        long before = array.counters().storeReads();
        try (NdArray out = NdArray.allocate(DataType.FLOAT32, region.shape())) {
            SourceViews.cast(counted(array), DataType.FLOAT32).readInto(region, out);
            assertThat(array.counters().storeReads() - before).isEqualTo(15);
            assertThat(pulled).hasValue(region.size());
            assertThat(Arrays.mismatch(out.toFloatArray(), array.read(region).toFloatArray()))
                    .isEqualTo(-1);
        }
    }

    private static BigInteger bound(DataType type, boolean upper) {
        boolean signed = type.kind() == DataType.Kind.INT;
        BigInteger range =
                BigInteger.ONE.shiftLeft(type.equals(DataType.BOOL) ? 1 : 8 * type.itemSize() - (signed ? 1 : 0));
        return upper ? range.subtract(BigInteger.ONE) : signed ? range.negate() : BigInteger.ZERO;
    }

    private static Object first(ArraySource source) {
        NdArray out = NdArray.allocate(source.dataType());
        source.readInto(Region.ofShape(), out);
        return out.get() instanceof Boolean bit ? (Object) (bit ? 1L : 0L) : out.get();
    }

    @Test
    void castsAgreeWithExactArithmeticAtEveryBound() {
        List<NdArray> values = new ArrayList<>();
        for (DataType type : NumericTypes.INTEGERS) {
            for (BigInteger edge : List.of(bound(type, false), bound(type, true))) {
                for (int step = -1; step <= 1; step++) {
                    BigInteger near = edge.add(BigInteger.valueOf(step));
                    NumericTypes.INTEGERS.stream()
                            .filter(t -> near.compareTo(bound(t, false)) >= 0 && near.compareTo(bound(t, true)) <= 0)
                            .forEach(t -> values.add(NdArray.scalar(t, near)));
                    values.add(NdArray.scalar(DataType.FLOAT64, near.doubleValue() + 0.5));
                    values.add(NdArray.scalar(DataType.FLOAT32, Math.nextDown(near.floatValue())));
                }
            }
        }
        // Rounding to a double first would round these the other way.
        values.add(NdArray.scalar(DataType.INT64, -((1L << 60) + (1L << 36) + 1)));
        values.add(NdArray.scalar(DataType.UINT64, new BigInteger("8000008000000001", 16)));
        values.add(NdArray.scalar(DataType.UINT64, new BigInteger("8000000000000401", 16)));
        values.add(NdArray.scalar(DataType.FLOAT16, 2.5));
        values.add(NdArray.scalar(DataType.BFLOAT16, -3.5));
        for (NdArray value : values) {
            BigDecimal exact = value.dataType().kind() == DataType.Kind.FLOAT
                    ? new BigDecimal(value.getDouble())
                    : new BigDecimal(value.get().toString());
            assertThat(first(SourceViews.cast(value, DataType.FLOAT32))).isEqualTo(exact.floatValue());
            assertThat(first(SourceViews.cast(value, DataType.FLOAT64))).isEqualTo(exact.doubleValue());
            BigInteger whole = exact.setScale(0, RoundingMode.HALF_EVEN).toBigInteger();
            for (DataType type : Stream.concat(Stream.of(DataType.BOOL), NumericTypes.INTEGERS.stream())
                    .toList()) {
                BigInteger clipped = whole.max(bound(type, false)).min(bound(type, true));
                assertThat(first(SourceViews.castClipped(value, type))).hasToString(clipped.toString());
                if (clipped.equals(whole)) {
                    assertThat(first(SourceViews.cast(value, type))).hasToString(whole.toString());
                } else {
                    assertThatThrownBy(() -> first(SourceViews.cast(value, type)))
                            .isInstanceOf(ZarrException.class);
                }
            }
        }
    }

    @Test
    void realAndComplexNumbersOverflowOnlyWhereTheyWouldBecomeInfinite() {
        assertThat(first(SourceViews.cast(NdArray.scalar(DataType.INT32, 65519), DataType.FLOAT16)))
                .isEqualTo(65504f);
        assertThatThrownBy(() -> first(SourceViews.cast(NdArray.scalar(DataType.INT32, 65520), DataType.FLOAT16)))
                .hasMessageContaining("65520");
        assertThat(first(SourceViews.castClipped(NdArray.scalar(DataType.FLOAT64, -1e300), DataType.FLOAT32)))
                .isEqualTo(-Float.MAX_VALUE);
        NdArray odd = NdArray.scalar(DataType.COMPLEX128, new Complex(Double.NaN, Double.NEGATIVE_INFINITY));
        assertThat(first(SourceViews.cast(odd, DataType.COMPLEX64))).isEqualTo(odd.get());
        NdArray out = NdArray.allocate(DataType.COMPLEX64, 2);
        SourceViews.cast(NdArray.of(new int[] {3, 4}), DataType.COMPLEX64).readInto(Region.ofShape(2), out);
        assertThat(out.toFloatArray()).containsExactly(3, 0, 4, 0);
        assertThat(first(SourceViews.castClipped(NdArray.scalar(DataType.FLOAT32, Float.NaN), DataType.INT8)))
                .isEqualTo(0L);
    }

    @Test
    void aValueThatDoesNotFitIsNamedAlsoWhereItIsTheFillValue() {
        ZarrArray array = stored(new long[] {4, 6}, new long[] {2, 6}, 300);
        array.fill(":2", 1);
        ArraySource view = SourceViews.cast(array, DataType.UINT8);
        assertThat(view.fillValue()).isNull();
        ZarrArray bytes = Zarr.newArray(DataType.UINT8, 4, 6).create(Store.memory());
        assertThatThrownBy(() -> bytes.write(view)).hasMessageContaining("at [2, 0] is 300, which uint8 cannot hold");
        array.fill("2:", 2);
        bytes.write(view);
        assertThat(bytes.read().getLong(3, 5)).isEqualTo(2);
    }

    @Test
    void textIsConcatenatedAndTransposed() {
        ArraySource view = SourceViews.transpose(
                SourceViews.concatenate(
                        1,
                        List.of(
                                NdArray.of(new String[] {"a", "bb"}, 2, 1),
                                NdArray.of(new String[] {"c", "", "é", "f"}, 2, 2))),
                1,
                0);
        NdArray out = NdArray.allocate(DataType.STRING, 3, 2);
        view.readInto(Region.ofShape(3, 2), out);
        assertThat(out.toStringArray()).containsExactly("a", "bb", "c", "é", "", "f");
    }

    @Test
    void whatDoesNotFitTogetherIsRefusedAtOnce() {
        NdArray a = NdArray.allocate(DataType.INT8, 2, 3);
        NdArray b = NdArray.allocate(DataType.INT8, 2, 4);
        assertThatThrownBy(() -> SourceViews.concatenate(0, List.of(a, b)))
                .hasMessageContaining("part 1 is int8[2, 4]");
        assertThatThrownBy(() -> SourceViews.concatenate(2, List.of(a))).hasMessageContaining("no axis 2");
        assertThatThrownBy(() -> SourceViews.transpose(a, 0, 0)).hasMessageContaining("no order");
        assertThatThrownBy(() -> SourceViews.map(DataType.INT8, List.of(a, b), (_, _) -> {}))
                .hasMessageContaining("differ in shape");
        assertThatThrownBy(() -> SourceViews.cast(a, DataType.STRING)).hasMessageContaining("must be numbers");
        assertThatThrownBy(() -> SourceViews.cast(NdArray.allocate(DataType.COMPLEX64), DataType.FLOAT64))
                .hasMessageContaining("imaginary");
    }
}
