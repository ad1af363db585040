package io.zarrjet.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.ArrayAppender;
import io.zarrjet.ArrayBuilder;
import io.zarrjet.ArrayWriter;
import io.zarrjet.Chunks;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.ByteSource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What writes read, copy and store, by the counters.
class WriteCostTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path folder;

    static NdArray noise(long... shape) {
        byte[] bytes = new byte[Choice.size(shape)];
        new Random(bytes.length).nextBytes(bytes);
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] |= 1;
        }
        return NdArray.of(bytes, shape);
    }

    static NdArray offHeap(NdArray values, Arena arena) {
        return NdArray.wrap(
                values.dataType(), arena.allocate(values.size()).copyFrom(values.segment()), values.shape());
    }

    static ArrayBuilder bytes(long... shape) {
        return Zarr.newArray(DataType.INT8, shape)
                .compressor(Compressor.none())
                .options(ZarrOptions.readWrite().withSync(false));
    }

    /// Another handle, whose counters start at zero.
    static ZarrArray fresh(ZarrArray array) {
        return Zarr.openArray(array.store(), array.options());
    }

    static byte[] stored(Chunks cells, long... index) {
        try (Snapshot stored = cells.readBytes(index)) {
            return stored == null ? null : stored.toByteArray();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCoveringWriteReadsNothingAlsoAtTheEdge(boolean sharded) {
        ZarrArray array =
                (sharded ? bytes(101).chunks(10).shards(100) : bytes(101).chunks(100)).create(folder);
        for (int round = 1; round <= 2; round++) {
            array.write(noise(101));
            array.write(new CountingSource(noise(101)));
            assertThat(array.counters().storeReads()).isZero();
            assertThat(array.counters().storeWrites()).isEqualTo(4L * round);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "zstd", "blosc"})
    void contiguousNativeChunksAreNotCopiedAndOthersOnce(String compressor) {
        ZarrArray array = bytes(512, 1024)
                .chunks(128, 1024)
                .compressor(Compressor.parse(compressor))
                .create(folder);
        try (Arena arena = Arena.ofConfined()) {
            array.write(offHeap(noise(512, 1024), arena));
            assertThat(array.counters().bytesCopied()).isZero();
            array.write(offHeap(noise(1024, 512), arena).transpose(1, 0));
            assertThat(array.counters().bytesCopied()).isEqualTo(512 * 1024);
        }
    }

    @Test
    void anEdgeChunkIsPaddedWithTheFillValueInScratch() {
        ZarrArray array = bytes(3, 3).chunks(2, 2).fillValue(-7).create(folder);
        array.write(NdArray.of(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9}, 3, 3));
        assertThat(array.counters().bytesCopied()).isEqualTo(9);
        assertThat(array.counters().scratchBytes()).isZero();
        assertThat(stored(array.chunks(), 0, 1)).containsExactly(3, -7, 6, -7);
        assertThat(stored(array.chunks(), 1, 1)).containsExactly(9, -7, -7, -7);
    }

    @Test
    void aScalarIsNeverExpanded() {
        ZarrArray array = bytes(16 * MIB).chunks(8 * MIB).create(folder);
        array.fill(Selection.all(), 5);
        assertThat(array.counters().peakScratchBytes()).isLessThanOrEqualTo(MIB);
        assertThat(array.read("::4194303").toByteArray()).containsExactly(5, 5, 5, 5, 5);
    }

    @Test
    void emptyChunksAreDeletedWithoutScratchUnlessTheyAreAskedFor() {
        ZarrArray array = bytes(40).chunks(10).shards(20).fillValue(3).create(folder);
        array.write(noise(40));
        ZarrArray clearing = fresh(array);
        clearing.write("20:", NdArray.scalar(DataType.INT8, 3).broadcastTo(20));
        assertThat(clearing.counters().peakScratchBytes() + clearing.counters().storeWrites())
                .isZero();
        clearing.fill(Selection.parse(":10"), 3);
        try (Stream<long[]> chunks = array.chunks().stored()) {
            assertThat(chunks).containsExactly(new long[] {1});
        }
        assertThat(folder.resolve("c/1")).doesNotExist();
        Zarr.openArray(folder, array.options().withWriteEmptyChunks(true)).fill(Selection.all(), 3);
        try (Stream<long[]> chunks = array.chunks().stored()) {
            assertThat(chunks).hasSize(4);
        }
    }

    @Test
    void onlyTheFillValuesOwnBitsAreEmpty() {
        int[] bits = {0, 0x80000000, 0x7fc00000, 0x7fc00001, 0xffc00000};
        for (Object fill : List.of(0f, Float.NaN)) {
            ZarrArray array =
                    Zarr.newArray(DataType.FLOAT32, 5).chunks(1).fillValue(fill).create(Store.memory());
            array.write(NdArray.of(bits).as(DataType.FLOAT32));
            assertThat(array.counters().storeWrites()).isEqualTo(4);
            assertThat(array.read().as(DataType.INT32).toIntArray()).isEqualTo(bits);
        }
    }

    @Test
    void anUndefinedFillValueSkipsNoChunk() {
        ZarrArray array = bytes(4).chunks(2).zarrFormat(2).fillValue(null).create(folder);
        array.fill(Selection.all(), 0);
        assertThat(array.counters().storeWrites()).isEqualTo(2);
    }

    @Test
    void aShardHasTheSameBytesOnEveryRun() {
        NdArray values = noise(2048, 2048);
        Set<ByteBuffer> shards = new HashSet<>();
        for (int run = 0; run < 4; run++) {
            ZarrArray array = bytes(2048, 2048)
                    .chunks(64, 64)
                    .shards(2048, 2048)
                    .compressor(Compressor.zstd(1))
                    .create(Store.memory());
            array.write(run % 2 == 0 ? values : new CountingSource(values));
            shards.add(ByteBuffer.wrap(stored(array.shards(), 0, 0)));
            assertThat(array.counters().bytesCopied()).isLessThanOrEqualTo(values.size());
        }
        assertThat(shards).hasSize(1);
    }

    @Test
    void anUpdateCarriesOtherInnerChunksOverWithoutDecodingThem() {
        ZarrArray array = bytes(4000)
                .chunks(1000)
                .shards(4000)
                .compressor(Compressor.zstd(1))
                .create(folder);
        array.write(noise(4000));
        byte[] undecodable = {1, 2, 3};
        array.chunks().writeBytes(new long[] {3}, ByteSource.of(undecodable));
        ZarrArray updating = fresh(array);
        updating.fill(Selection.parse("1500:1510"), 7);
        assertThat(updating.counters().bytesCopied()).isEqualTo(10);
        assertThat(updating.counters().storeWrites()).isOne();
        assertThat(stored(array.chunks(), 3)).isEqualTo(undecodable);
    }

    @Test
    void appendModeWritesOneInnerChunkAndAnIndexAndBoundsDeadBytes() throws IOException {
        long chunk = 16 << 10;
        int index = 8 * 16 + 4;
        Path shard = folder.resolve("c/0");
        bytes(8 * chunk).chunks(chunk).shards(8 * chunk).create(folder).write(noise(8 * chunk));
        ZarrArray array =
                Zarr.openArray(folder, ZarrOptions.readWrite().withSync(false).withAppendToShards(true));
        array.fill(array.chunks().region(2), 4);
        assertThat(array.counters().bytesRead()).isEqualTo(index);
        assertThat(array.counters().bytesWritten()).isEqualTo(chunk + index);
        assertThat(array.compact()).isEqualTo(chunk + index);
        assertThat(array.compact()).isZero();
        for (int i = 1; i < 40; i++) {
            array.fill(array.chunks().region(i % 8), i);
            assertThat(Files.size(shard)).isLessThan(18L * (chunk + index));
        }
        assertThat(array.read("::" + chunk).toByteArray()).containsExactly(32, 33, 34, 35, 36, 37, 38, 39);
    }

    @Test
    void appendModeReplacesAShardWhoseIndexIsAtTheStart() throws IOException {
        ZarrArray array = bytes(40)
                .chunks(10)
                .shards(40)
                .indexLocation(ArrayBuilder.IndexLocation.START)
                .options(ZarrOptions.readWrite().withAppendToShards(true))
                .create(folder);
        array.write(noise(40));
        array.fill(Selection.parse(":10"), 1);
        assertThat(Files.size(folder.resolve("c/0"))).isEqualTo(40 + 68);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void planesAreStreamedIntoEachShardOnceWithinTheBudget(boolean appends) {
        FaultyStore store = new FaultyStore(
                Store.open(folder.toString(), StoreOptions.defaults().withSync(false)));
        ZarrArray array = bytes(appends ? 0 : 50, 512, 500)
                .chunks(16, 64, 64)
                .shards(32, 512, 256)
                .options(ZarrOptions.readWrite().withMemoryBudget(MIB))
                .create(store);
        NdArray plane = noise(512, 500);
        try (ArrayWriter writer = appends ? null : array.writer();
                ArrayAppender appender = appends ? array.appender(0) : null) {
            for (int z = 0; z < 50; z++) {
                plane.set(z, 511, 499);
                if (appends) {
                    appender.append(plane);
                } else {
                    writer.write("" + z, plane);
                }
            }
        }
        store.commits.remove("zarr.json");
        assertThat(store.commits.values()).hasSize(4).allMatch(count -> count.get() == 1);
        assertThat(array.counters().peakScratchBytes()).isLessThan(3L * MIB);
        assertThat(array.read(":, -1, -1").toIntArray())
                .isEqualTo(IntStream.range(0, 50).toArray());
    }

    @Test
    void aShardIsStreamedInMemoryThatDoesNotGrowWithIt() {
        ZarrArray array = bytes(64 * MIB)
                .chunks(MIB / 4)
                .shards(64 * MIB)
                .options(ZarrOptions.readWrite().withSync(false).withMemoryBudget(4 * MIB))
                .create(folder);
        array.write(new CountingSource(NdArray.scalar(DataType.INT8, 1).broadcastTo(64 * MIB)));
        assertThat(array.counters().storeWrites()).isOne();
        assertThat(array.counters().peakScratchBytes()).isLessThanOrEqualTo(4L * MIB);
    }
}
