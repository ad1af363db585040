package io.zarrjet.engine;

import static io.zarrjet.engine.WriteCostTest.bytes;
import static io.zarrjet.engine.WriteCostTest.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.SourceViews;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreTraits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LazySourceTest {
    @Test
    void anArrayLikeAnotherReadsNoChunkAndPullsNothing() {
        CountingSource source = new CountingSource(noise(20, 30));
        ZarrArray array = Zarr.newArrayLike(source).create(Store.memory());
        assertThat(Zarr.newArrayLike(array).create(Store.memory()).shape()).containsExactly(20, 30);
        assertThat(array.select(Selection.parse("::2")).shape()).containsExactly(10, 30);
        assertThat(source.pulled).isEmpty();
        assertThat(array.counters().storeReads()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClashWithAnotherWriterPullsNothingAgain(boolean sharded) {
        Store memory = Store.memory();
        FaultyStore store = new FaultyStore(memory, StoreTraits.remote(4, 0));
        ZarrArray array = (sharded ? bytes(40).chunks(10).shards(40) : bytes(40).chunks(40)).create(store);
        ZarrArray rival = Zarr.openArray(memory, ZarrOptions.readWrite());
        AtomicInteger clashes = new AtomicInteger();
        store.before = (step, _) -> {
            if (step.equals("commit") && clashes.get() < 3) {
                rival.fill(Selection.parse("" + (22 + 6 * clashes.getAndIncrement())), 2);
            }
        };
        CountingSource source = new CountingSource(noise(21));
        array.write(":21", source);
        source.assertPulledOnce();
        assertThat(clashes).hasValue(3);
        assertThat(array.read(":21").toByteArray()).isEqualTo(noise(21).toByteArray());
        assertThat(array.read("22::3").toByteArray()).containsExactly(2, 0, 2, 0, 2, 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSequentialSourceIsPulledInOrderByTheCaller(boolean hasRegions) {
        ZarrArray array = bytes(40, 200, 100)
                .chunks(8, 64, 64)
                .shards(16, 128, 64)
                .options(ZarrOptions.readWrite().withMemoryBudget(1 << 21))
                .create(Store.memory());
        CountingSource video = new CountingSource(noise(40, 200, 100));
        video.sequential = true;
        if (hasRegions) {
            video.data = new ArrayList<>();
            Region.ofShape(40, 200, 100).tiles(5, 200, 100).forEach(video.data::addFirst);
        } else {
            video.block = new long[] {1, 200, 100};
        }
        array.write(video);
        assertThat(video.pulled.stream().map(frame -> frame.start(0)).toList()).isSorted();
        video.assertPulledOnce();
        assertThat(video.threads).containsExactly(Thread.currentThread());
        assertThat(array.counters().storeWrites()).isEqualTo(array.shards().count());
    }

    @Test
    void whatHoldsNoDataIsNotPulledAndReadsAsFill() {
        ZarrArray array = bytes(40).chunks(10).fillValue(9).create(Store.memory());
        array.fill(Selection.all(), 1);
        CountingSource source =
                new CountingSource(NdArray.scalar(DataType.INT8, 2).broadcastTo(40));
        source.data = List.of(Region.of(new long[] {15}, new long[] {10}));
        array.write(source);
        source.assertPulledOnce();
        assertThat(array.read("::5").toByteArray()).containsExactly(9, 9, 9, 2, 2, 9, 9, 9);
        assertThat(array.counters().storeWrites()).isEqualTo(4 + 2);
    }

    /// Forty elements, of which only those from 15 to 24 were written.
    private static CountingSource sparse(NdArray written, NdArray fill) {
        CountingSource source = new CountingSource(written.broadcastTo(40));
        source.data = List.of(Region.of(new long[] {15}, new long[] {10}));
        source.fill = fill;
        return source;
    }

    @Test
    void anArrayLikeASourceHasItsFillValueAndStoresNoGap() {
        CountingSource source = sparse(NdArray.scalar(DataType.STRING, "a"), NdArray.scalar(DataType.STRING, "?"));
        ZarrArray array = Zarr.newArrayLike(source).chunks(10).create(Store.memory());
        array.write(source);
        assertThat(array.read("::5").toStringArray()).containsExactly("?", "?", "?", "a", "a", "?", "?", "?");
        assertThat(array.counters().storeWrites()).isEqualTo(2);
        assertThat(Zarr.newArrayLike(array.select("3:7"))
                        .create(Store.memory())
                        .fillValue()
                        .getString())
                .isEqualTo("?");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void gapsKeepTheSourcesFillValueInAnArrayWithAnother(boolean sharded) {
        ArrayBuilder builder = Zarr.newArray(DataType.UINT8, 80).chunks(10).fillValue(9);
        ZarrArray array = (sharded ? builder.shards(20) : builder).create(Store.memory());
        CountingSource source = sparse(NdArray.scalar(DataType.INT8, 2), NdArray.scalar(DataType.INT8, -1));
        array.write(":40", source);
        source.assertPulledOnce();
        array.write("79:39:-1", source);
        array.append(0, source);
        for (String part : List.of(":40:5", "79:39:-5", "80::5")) {
            assertThat(array.read(part).toIntArray()).containsExactly(255, 255, 255, 2, 2, 255, 255, 255);
        }
    }

    @Test
    void aFillValueOfAnotherTypeOrRankIsRefused() {
        ZarrArray array = bytes(40).create(Store.memory());
        for (NdArray fill : List.of(NdArray.scalar(DataType.INT16, 1), NdArray.of(new byte[] {1}))) {
            CountingSource source = sparse(NdArray.scalar(DataType.INT8, 2), fill);
            String message = "the fill value of a source of int8 must have that type and rank 0, but is " + fill;
            assertThatThrownBy(() -> Zarr.newArrayLike(source)).hasMessage(message);
            assertThatThrownBy(() -> array.write(source)).hasMessage(message);
        }
        assertThat(array.counters().storeWrites()).isZero();
    }

    @Test
    void aStoredArrayIsDecodedOnceWhenItIsRechunked() {
        ZarrArray source =
                bytes(90, 70).chunks(7, 30).compressor(Compressor.zstd(1)).create(Store.memory());
        source.write(noise(90, 70));
        ZarrArray copy = bytes(90, 70).chunks(20, 4).shards(40, 8).create(Store.memory());
        copy.write(source);
        assertThat(source.counters().storeReads()).isEqualTo(source.chunks().count());
        assertThat(copy.counters().storeWrites()).isEqualTo(copy.shards().count());
        assertThat(copy.read().toByteArray()).isEqualTo(noise(90, 70).toByteArray());
    }

    @Test
    void aFailingSourceGivesItsOwnErrorAndAnAppendIsTakenBack() {
        FaultyStore store = new FaultyStore(Store.memory());
        ZarrArray array = bytes(5).chunks(10)
                .shards(30)
                .options(ZarrOptions.readWrite().withMemoryBudget(64))
                .create(store);
        array.fill(Selection.all(), 1);
        CountingSource source = new CountingSource(noise(200));
        RuntimeException failure = new IllegalStateException("the camera is unplugged");
        source.beforePull = region -> {
            if (region.start(0) > 140) {
                throw failure;
            }
        };
        assertThatThrownBy(() -> array.append(0, source)).isSameAs(failure);
        assertThat(array.shape()).containsExactly(5);
        assertThat(store.held).hasValue(0);
        assertThat(array.counters().scratchBytes()).isZero();
        array.resize(300);
        assertThat(array.read().toByteArray()).isEqualTo(Arrays.copyOf(new byte[] {1, 1, 1, 1, 1}, 300));
    }

    @Test
    void aSelectionOffTheGridReadsEachChunkOnce() {
        ZarrArray source = Zarr.newArray(DataType.INT32, 40, 30).chunks(10, 10).create(Store.memory());
        source.write(NdArray.of(IntStream.range(1, 1201).toArray(), 40, 30));
        ArraySource part = source.select(Selection.parse("5:35, 3:27"));
        ZarrArray copy = Zarr.newArrayLike(part).chunks(7, 8).create(Store.memory());
        copy.write(part);
        assertThat(source.counters().storeReads()).isEqualTo(12);
        assertThat(copy.read().toIntArray()).isEqualTo(source.read("5:35, 3:27").toIntArray());
    }

    @Test
    void anySourceIsReadInOneCallAndItsGapsAreNotPulled() {
        CountingSource source = sparse(NdArray.scalar(DataType.INT8, 2), NdArray.scalar(DataType.INT8, -1));
        assertThat(NdArray.read(source).view("::5").toByteArray()).containsExactly(-1, -1, -1, 2, 2, -1, -1, -1);
        source.assertPulledOnce();
        assertThat(NdArray.read(source, "24:26").toByteArray()).containsExactly(2, -1);
        assertThat(NdArray.read(source, "3:3").shape()).containsExactly(0);
        source.fill = null;
        assertThat(NdArray.read(source, "14:16").toByteArray()).containsExactly(0, 2);
    }

    /// Release 0.1 left these names free, so a program may have taken them.
    private record Frames(List<Path> inputs) implements ArraySource {
        byte[] read() {
            return new byte[] {(byte) inputs.size(), select("b")};
        }

        private byte select(String name) {
            return (byte) inputs.indexOf(Path.of(name));
        }

        @Override
        public DataType dataType() {
            return DataType.INT8;
        }

        @Override
        public long[] shape() {
            return new long[] {2};
        }

        @Override
        public void readInto(Region region, NdArray out) {
            out.copyFrom(NdArray.of(read()).view(region));
        }
    }

    @Test
    void aSourceMayHaveItsOwnReadSelectAndInputs() {
        ZarrArray array = bytes(2).create(Store.memory());
        array.write(new Frames(List.of(Path.of("a"), Path.of("b"))));
        assertThat(array.read().toByteArray()).containsExactly(2, 1);
    }

    /// 400 inner chunks in 20 shards.
    private static ZarrArray sharded(Store store) {
        bytes(160, 160).chunks(8, 8).shards(32, 40).create(store).write(noise(160, 160));
        return Zarr.openArray(store);
    }

    @ParameterizedTest
    @CsvSource({"false, :, 20", "true, :, 20", "true, '32:, 40:120', 8", "true, '3:, 5:', 20", "true, '::-1', 20"})
    void aShardedSourceTakesOneReadForEachShard(boolean remote, String selection, int shards) {
        ZarrArray source = sharded(remote ? FaultyStore.remote() : Store.memory());
        ArraySource part = source.select(selection);
        ZarrArray copy = bytes(part.shape()).chunks(8, 8).create(Store.memory());
        copy.write(part);
        assertThat(source.counters().storeReads()).isEqualTo(shards);
        assertThat(copy.read().toByteArray())
                .isEqualTo(noise(160, 160).view(selection).toByteArray());
    }

    @Test
    void aViewOfAShardedArrayTakesEachIndexAndEachShard() {
        ZarrArray source = sharded(FaultyStore.remote());
        ZarrArray copy = Zarr.newArray(DataType.INT32, 160, 160).chunks(8, 8).create(Store.memory());
        copy.write(SourceViews.cast(source, DataType.INT32));
        assertThat(source.counters().storeReads()).isEqualTo(2 * 20);
        assertThat(copy.read().toIntArray()).isEqualTo(source.read().toIntArray());
    }

    @Test
    void shardsLargerThanTheBudgetArePulledInPartsAndEachInnerChunkOnce() {
        Store store = Store.memory();
        bytes(2048, 1024).chunks(32, 32).shards(2048, 1024).create(store).write(noise(2048, 1024));
        ZarrArray source = Zarr.openArray(store);
        long budget = 8L * Runtime.getRuntime().availableProcessors() * 96 * 1024;
        ZarrArray copy = bytes(2048, 1024)
                .chunks(128, 1024)
                .options(ZarrOptions.readWrite().withMemoryBudget(budget))
                .create(Store.memory());
        copy.write(source);
        int pulls = Math.ceilDiv(2048, 96);
        assertThat(source.counters().storeReads()).isBetween((long) pulls, 3L * pulls);
        assertThat(copy.read().toByteArray()).isEqualTo(noise(2048, 1024).toByteArray());
    }

    @ParameterizedTest
    @CsvSource({
        "160, plain, true, 1, 400",
        "160, sharded, true, 1, 20",
        "128, plain, true, 0, 256",
        "160, plain, false, 0, 400",
        "160, sharded, false, 0, 20",
        "160, one shard, true, 0, 1"
    })
    void aDenseWriteListsItsSourceAtMostOnceAndNeverItsDestination(
            int extent, String layout, boolean listable, int listings, int reads) {
        Store memory = Store.memory();
        ArrayBuilder builder = bytes(extent, extent).chunks(8, 8);
        (layout.equals("plain")
                        ? builder
                        : layout.equals("sharded") ? builder.shards(32, 40) : builder.shards(160, 160))
                .create(memory)
                .write(noise(extent, extent));
        FaultyStore from = new FaultyStore(memory, memory.traits().withListable(listable));
        FaultyStore to = new FaultyStore(Store.memory());
        ZarrArray source = Zarr.openArray(from);
        ZarrArray copy = bytes(extent, extent).chunks(8, 8).shards(80, 80).create(to);
        List<String> steps = new CopyOnWriteArrayList<>();
        from.before = (step, _) -> steps.add(step + " source");
        to.before = (step, _) -> steps.add(step + " destination");

        copy.write(source);

        assertThat(steps).doesNotContain("list destination");
        assertThat(steps).filteredOn("list source"::equals).hasSize(listings);
        assertThat(source.counters().storeReads()).isEqualTo(reads);
    }
}
