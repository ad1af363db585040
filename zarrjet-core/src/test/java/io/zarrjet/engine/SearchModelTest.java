package io.zarrjet.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.zarrjet.BlockWalk;
import io.zarrjet.ChunkCache;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.engine.call.StoredSelection;
import io.zarrjet.index.IndexedTally;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.select.Regions;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.search.ChunkIndex;
import io.zarrjet.search.Criterion;
import io.zarrjet.search.Hit;
import io.zarrjet.search.Search;
import io.zarrjet.store.Store;
import io.zarrjet.tally.Tally;
import io.zarrjet.tally.TallyForm;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/// Searches of random sparse arrays, with and without an index and after changes, against a plain loop.
class SearchModelTest {
    private static final int ROUNDS = 200;
    private static final List<DataType> TYPES =
            Palette.TYPES.stream().filter(ChunkIndex::supports).toList();
    private static final Map<String, IntPredicate> OPERATORS = Map.of(
            ">", sign -> sign > 0,
            ">=", sign -> sign >= 0,
            "<", sign -> sign < 0,
            "<=", sign -> sign <= 0,
            "==", sign -> sign == 0,
            "!=", sign -> sign != 0);

    @Test
    void theHitsAreThoseOfAPlainLoopWhateverTheIndexKnows() {
        int fromIndex = 0;
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed * 7919L);
            Palette palette = new Palette(TYPES.get(random.nextInt(TYPES.size())), random);
            long[] shape = random.longs(random.nextInt(4), 1, 13).toArray();
            ZarrOptions options = ZarrOptions.readWrite()
                    .withMemoryBudget(random.nextBoolean() ? 1L << 28 : 16L << random.nextInt(10))
                    .withCache(random.nextInt(4) == 0 ? ChunkCache.ofBytes(1 << 20) : null);
            Store store = random.nextInt(3) == 0 ? FaultyStore.remote() : Store.memory();
            ZarrArray array = RandomLayouts.draw(palette, shape, false, random)
                    .options(options)
                    .create(store);
            if (random.nextBoolean() && palette.type.kind() != DataType.Kind.BOOL) {
                array.updateAttributes(Map.of("_FillValue", element(palette, 1).get()));
            }
            for (int step = 0; step < 4; step++) {
                change(array, palette, random);
                if (random.nextInt(3) > 0) {
                    ChunkIndex.update(array);
                }
                if (random.nextBoolean()) {
                    change(array, palette, random);
                }
                check(array, palette, random, "seed " + seed + ", step " + step);
                fromIndex += checkTally(array, palette, random, "seed " + seed + ", step " + step) ? 1 : 0;
            }
        }
        assertThat(fromIndex).isGreaterThan(ROUNDS);
    }

    private static NdArray element(Palette palette, int number) {
        return palette.array(new byte[] {(byte) number}, new long[0]);
    }

    private static void change(ZarrArray array, Palette palette, Random random) {
        long[] shape = array.shape();
        if (random.nextInt(5) == 0 && StoredSelection.arrayOf(array).grid().isRegular()) {
            array.resize(random.longs(shape.length, 1, 13).toArray());
            return;
        }
        for (int boxes = 1 + random.nextInt(3); boxes > 0; boxes--) {
            array.write(Choice.box(shape, random), element(palette, random.nextInt(6)));
        }
    }

    private static BigDecimal exact(Object value) {
        return switch (value) {
            case Boolean flag -> flag ? BigDecimal.ONE : BigDecimal.ZERO;
            case Float _, Double _ -> new BigDecimal(((Number) value).doubleValue());
            default -> new BigDecimal(value.toString());
        };
    }

    private static void check(ZarrArray array, Palette palette, Random random, String round) {
        ArraySource selected = array.select(Choice.any(array.shape(), random).selection());
        for (ArraySource source : List.of(array, selected, new WrappingView(array))) {
            String operator = OPERATORS.keySet().stream().sorted().toList().get(random.nextInt(OPERATORS.size()));
            BigDecimal edge = exact(element(palette, random.nextInt(6)).get());
            String name = round + ", " + operator + edge + " in " + source;

            NdArray all = NdArray.allocate(source.dataType(), source.shape());
            source.readInto(Region.ofShape(source.shape()), all);
            List<long[]> indices = new ArrayList<>();
            List<String> expected = new ArrayList<>();
            for (long position = 0; position < all.size(); position++) {
                long[] index = Shapes.unravel(position, all.shape());
                if (OPERATORS.get(operator).test(exact(all.get(index)).compareTo(edge))) {
                    indices.add(index);
                    expected.add(Arrays.toString(index) + " = " + all.get(index));
                }
            }

            List<String> warnings = new ArrayList<>();
            Search search = Search.of(source, Criterion.parse(operator + edge)).withWarnings(warnings::add);
            int limit = random.nextInt(expected.size() + 2);
            assertThat(hits(search)).as(name).isEqualTo(expected);
            assertThat(search.count()).as(name).isEqualTo(expected.size());
            assertThat(hits(search.withLimit(limit)))
                    .as(name)
                    .isEqualTo(expected.subList(0, Math.min(limit, expected.size())));
            assertThat(search.withLimit(limit).count()).as(name).isEqualTo(Math.min(limit, expected.size()));
            assertThat(search.indices().toLongArray())
                    .as(name)
                    .isEqualTo(indices.stream().flatMapToLong(Arrays::stream).toArray());
            List<Region> candidates = search.candidates().toList();
            assertThat(indices)
                    .as(name)
                    .allMatch(index -> candidates.stream()
                                    .filter(region -> Regions.holds(region, index))
                                    .count()
                            == 1);
            assertThat(warnings).as(name).isEmpty();
        }
    }

    /// The tally's mark for missing values may be the index's, another, or none. Returns whether the index served.
    private static boolean checkTally(ZarrArray array, Palette palette, Random random, String round) {
        ArraySource source = array.select(
                random.nextBoolean()
                        ? Selection.all()
                        : Choice.any(array.shape(), random).selection());
        TallyForm plain =
                TallyForm.of(palette.type).withMin().withMax().withSum().withSpread();
        TallyForm form = random.nextBoolean() ? plain : plain.withMissing(element(palette, 1 + random.nextInt(2)));
        Tally indexed = IndexedTally.of(source, form, false, Assertions::fail, BlockWalk::of);
        if (indexed == null) {
            return false;
        }
        NdArray all = NdArray.allocate(source.dataType(), source.shape());
        source.readInto(Region.ofShape(source.shape()), all);
        Tally read = Tally.of(form, all);
        assertThat(Arrays.asList(indexed.count(), indexed.min(), indexed.max()))
                .as(round)
                .isEqualTo(Arrays.asList(read.count(), read.min(), read.max()));
        if (!form.kind().isReal()) {
            assertThat(indexed.exactSum()).as(round).isEqualTo(read.exactSum());
        }
        if (read.count() > 0) {
            double scale = Math.max(
                    Math.abs(read.min().doubleValue()), Math.abs(read.max().doubleValue()));
            assertThat(indexed.sum()).as(round).isCloseTo(read.sum(), within(scale * 1e-9));
            assertThat(indexed.variance()).as(round).isCloseTo(read.variance(), within(scale * scale * 1e-9));
        }
        return true;
    }

    private static List<String> hits(Search search) {
        List<Hit> hits = new ArrayList<>();
        assertThat(search.forEach(hits::add)).isEqualTo(hits.size());
        return hits.stream().map(Hit::toString).toList();
    }
}
