package io.zarrjet.engine.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.ForwardingSource;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.SourceViews;
import io.zarrjet.store.ForwardingStore;
import io.zarrjet.store.Store;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparseWriteTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aViewOfAVastArrayCostsWhatBothArraysStore(boolean sharded) {
        ZarrArray source = Zarr.newArray(DataType.INT16, 40_000_000, 30_000_000)
                .chunks(10, 10)
                .fillValue(3)
                .create(Store.memory());
        source.fill("20000005, 77", 7);
        ArraySource view = SourceViews.cast(SourceViews.transpose(source, 1, 0), DataType.FLOAT32);
        ArrayBuilder builder = Zarr.newArrayLike(view).chunks(8, 8);
        ZarrArray array = (sharded ? builder.shards(16, 32) : builder).create(Store.memory());
        array.fill("9000000, 5", 1);

        long reads = source.counters().storeReads();
        AtomicLong left = new AtomicLong(-1);
        array.async()
                .withProgress((done, total) -> left.set(total - done))
                .write(Selection.all(), view)
                .join();

        assertThat(array.read("76:79, 20000005").toFloatArray()).containsExactly(3, 7, 3);
        assertThat(array.shards().stored()).hasSize(1);
        assertThat(source.counters().storeReads() - reads).isEqualTo(1);
        assertThat(left).hasValue(0);
    }

    static IntStream seeds() {
        return IntStream.range(0, 24);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theResultIsThatOfWritingEveryElement(int seed) {
        Random random = new Random(seed);
        ZarrArray stored = scattered(
                Zarr.newArray(DataType.INT32, 90, 75).chunks(2 + random.nextInt(4), 2 + random.nextInt(3)), 5, random);
        ArraySource source = new ForwardingSource(stored.select("3:83, 4:74")) {
            @Override
            public long[] blockShape() {
                return seed % 4 == 1 ? null : super.blockShape();
            }

            @Override
            public boolean isSequential() {
                return seed % 8 == 2;
            }

            @Override
            public void readInto(Region region, NdArray out) {
                input().readInto(region, out);
            }
        };
        ArrayBuilder builder = Zarr.newArray(DataType.INT32, 97, 2, 81).chunks(3, 1, 4);
        ZarrArray array = scattered(seed % 3 == 0 ? builder.shards(9, 2, 8) : builder, seed % 5 == 4 ? 6 : 5, random);
        String place = seed % 7 == 6 ? "86:6:-1, 1, 11:" : "7:87, 1, 11:";
        NdArray expected = array.read();
        expected.view(place).copyFrom(NdArray.read(source));

        array.write(place, source);

        assertThat(array.read().toIntArray()).isEqualTo(expected.toIntArray());
    }

    private static ZarrArray scattered(ArrayBuilder builder, int fill, Random random) {
        ZarrArray array = builder.fillValue(fill).create(Store.memory());
        for (int count = 0; count < 12; count++) {
            array.fill(random.nextInt(90) + ", ..., " + random.nextInt(75), 10 + random.nextInt(1000));
        }
        return array;
    }

    @Test
    void anArrayThatKeepsEmptyChunksGetsThemAll() {
        ZarrArray empty = Zarr.newArray(DataType.INT8, 300).chunks(1).create(Store.memory());
        ZarrArray array = Zarr.newArrayLike(empty)
                .options(ZarrOptions.readWrite().withWriteEmptyChunks(true))
                .create(Store.memory());
        array.write(empty);
        assertThat(array.chunks().stored()).hasSize(300);
        assertThat(empty.counters().storeReads()).isZero();
    }

    @Test
    void aSourceWithoutDataErasesWhatIsStored() {
        ZarrArray empty = Zarr.newArray(DataType.INT8, 300).chunks(1).create(Store.memory());
        ZarrArray array = Zarr.newArrayLike(empty).create(Store.memory());
        array.write(empty);
        array.fill("7", 1);
        array.write(empty);
        assertThat(array.chunks().stored()).isEmpty();
    }

    @Test
    void overlappingDataRegionsArePulledOnce() {
        ZarrArray one = Zarr.newArray(DataType.INT32, 30_000).chunks(100).create(Store.memory());
        ZarrArray other = Zarr.newArray(DataType.INT32, 30_000).chunks(1).create(Store.memory());
        other.fill("[3, 90]", 1);
        List<Long> pulled = new CopyOnWriteArrayList<>();
        ArraySource sum =
                SourceViews.map(DataType.INT32, List.of(one, other, other), (in, out) -> out.copyFrom(in.getLast()));
        ZarrArray array = Zarr.newArrayLike(one).create(Store.memory());

        array.write(new ForwardingSource(sum) {
            @Override
            public void readInto(Region region, NdArray out) {
                LongStream.range(region.start(0), region.end(0)).forEach(pulled::add);
                input().readInto(region, out);
            }
        });

        assertThat(pulled).contains(3L, 90L).doesNotHaveDuplicates().hasSizeLessThanOrEqualTo(100);
        assertThat(array.read().toIntArray()).isEqualTo(other.read().toIntArray());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDenseSourceInPartsListsNoDestination(boolean sharded) {
        ArrayBuilder builder = Zarr.newArray(DataType.INT8, 200).chunks(1);
        ZarrArray part = (sharded ? builder.shards(20) : builder).create(Store.memory());
        part.fill(":", 1);
        AtomicLong listings = new AtomicLong();
        ZarrArray array = Zarr.newArray(DataType.INT8, 400).chunks(1).create(new ForwardingStore(Store.memory()) {
            @Override
            public Stream<Entry> list(String prefix, boolean recursive) {
                listings.incrementAndGet();
                return super.list(prefix, recursive);
            }
        });
        listings.set(0);

        array.write(SourceViews.concatenate(0, List.of(part, part)));

        assertThat(listings).hasValue(0);
        assertThat(array.read().toByteArray()).containsOnly(1);
    }
}
