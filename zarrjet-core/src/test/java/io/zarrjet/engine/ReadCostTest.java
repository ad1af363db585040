package io.zarrjet.engine;

import static io.zarrjet.engine.WriteCostTest.bytes;
import static io.zarrjet.engine.WriteCostTest.fresh;
import static io.zarrjet.engine.WriteCostTest.noise;
import static io.zarrjet.engine.WriteCostTest.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.ChunkCache;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.MissingChunkException;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreTraits;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What reads fetch, decode and copy, and how they fail.
class ReadCostTest {
    @TempDir
    Path folder;

    private ZarrArray filled(ArrayBuilder builder) {
        ZarrArray array = builder.create(folder);
        array.write(noise(array.shape()));
        return fresh(array);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "zstd", "blosc"})
    void wholeChunksLandInTheCallersMemoryWithoutACopy(String compressor) {
        ZarrArray array = filled(bytes(2048, 1024).chunks(1024, 1024).compressor(Compressor.parse(compressor)));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(2 << 20);
            array.readInto(Selection.all(), out);
            assertThat(out.mismatch(noise(2048, 1024).segment())).isEqualTo(-1);
        }
        assertThat(array.counters().bytesCopied()).isZero();
        assertThat(array.counters().storeReads()).isEqualTo(2);
    }

    @Test
    void uncompressedDataNeedsNoBufferOfAChunksSize() {
        ZarrArray array = filled(bytes(4096, 2048)
                .chunks(4096, 1024)
                .options(ZarrOptions.readWrite().withSync(false).withMemoryBudget(1 << 20)));
        array.read().close();
        assertThat(array.counters().peakScratchBytes()).isLessThanOrEqualTo(1 << 20);
        array.read("7, 100:110");
        assertThat(array.counters().bytesRead()).isEqualTo(4096 * 2048 + 10);
    }

    @Test
    void partOfAShardCostsItsIndexAndTheInnerChunksNeeded() {
        ZarrArray array = filled(bytes(1000).chunks(100).shards(1000).compressor(Compressor.zstd(1)));
        array.read("[150, 720, 151]");
        long read = array.counters().bytesRead();
        assertThat(read).isEqualTo(164 + stored(array.chunks(), 1).length + stored(array.chunks(), 7).length);
    }

    @ParameterizedTest
    @ValueSource(strings = {":", "8:24, 8:", "[1, 30], 3:60"})
    void innerChunksInMortonOrderGiveTheSameValuesAndAreReadOnce(String selection) throws IOException {
        ZarrArray array = filled(bytes(32, 64).chunks(8, 8).shards(32, 64).compressor(Compressor.zstd(1)));
        array.fill("8:16, 16:24", 0);
        array.compact();
        ZarrArray inCOrder = fresh(array);
        byte[] expected = inCOrder.read(selection).toByteArray();
        Path file = folder.resolve("c/0/0");
        ByteBuffer old = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer shard = ByteBuffer.wrap(old.array().clone()).order(ByteOrder.LITTLE_ENDIAN);
        int index = old.capacity() - 32 * 16 - 4;
        for (int morton = 0; morton < 32; morton++) {
            int entry = index + 16 * (8 * Integer.compress(morton, 0b01010) + Integer.compress(morton, 0b10101));
            if (old.getLong(entry) != -1) {
                shard.putLong(entry, shard.position());
                shard.put(old.array(), (int) old.getLong(entry), (int) old.getLong(entry + 8));
            }
        }
        CRC32C checksum = new CRC32C();
        checksum.update(shard.array(), index, 32 * 16);
        Files.write(
                file, shard.putInt(index + 32 * 16, (int) checksum.getValue()).array());
        assertThat(shard.array()).isNotEqualTo(old.array());

        FaultyStore remote = new FaultyStore(array.store(), StoreTraits.remote(4, 0));
        for (ZarrArray morton : List.of(fresh(array), Zarr.openArray(remote))) {
            assertThat(morton.read(selection).toByteArray()).isEqualTo(expected);
            assertThat(morton.counters().bytesRead()).isLessThanOrEqualTo(old.capacity());
        }
    }

    @Test
    void anUncompressedChunkInMemoryIsViewedInPlace() {
        ZarrArray array = bytes(8, 8).chunks(4, 4).shards(8, 4).create(Store.memory());
        array.write(noise(8, 8));
        ZarrArray viewing = fresh(array);
        NdArray view = viewing.chunks().view(1, 1);
        assertThat(viewing.counters().bytesCopied() + viewing.counters().peakScratchBytes())
                .isZero();
        try (Snapshot shard = array.shards().readBytes(0, 1)) {
            assertThat(shard.view(0, shard.size()).asOverlappingSlice(view.segment()))
                    .isPresent();
        }
        array.fill(Selection.all(), 2);
        assertThat(view.toByteArray())
                .isEqualTo(noise(8, 8).view(Selection.parse("4:, 4:")).toByteArray());
        assertThatThrownBy(() -> view.set(1, 0, 0)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void onlyTheBloscBlocksThatAreNeededAreDecoded() {
        ZarrArray array = bytes(4 << 20)
                .chunks(4 << 20)
                .compressor(Compressor.blosc("lz4"))
                .create(folder);
        array.fill(Selection.all(), 1);
        ByteBuffer frame = ByteBuffer.wrap(stored(array.chunks(), 0)).order(ByteOrder.LITTLE_ENDIAN);
        frame.putInt(frame.getInt(16), Integer.MAX_VALUE);
        array.chunks().writeBytes(new long[1], ByteSource.of(frame.array()));
        assertThat(array.read(frame.getInt(8) + "::100000").toByteArray()).containsOnly(1);
        assertThatThrownBy(() -> array.read("0")).isInstanceOf(CorruptDataException.class);
    }

    @Test
    void everyKindOfSelectionOpensOnlyItsChunksAndEachOnce() {
        FaultyStore store = new FaultyStore(Store.memory());
        ZarrArray array = bytes(40, 30).chunks(4, 3).create(store);
        Random random = new Random(3);
        for (int i = 0; i < 200; i++) {
            Choice choice = Choice.any(array.shape(), random);
            Set<String> keys = Arrays.stream(choice.positions())
                    .mapToObj(at -> "c/" + at / 30 / 4 + "/" + at % 30 / 3)
                    .collect(Collectors.toSet());
            store.commits.clear();
            array.fill(choice.selection(), 1);
            store.opens.clear();
            array.read(choice.selection());
            for (Map<String, AtomicInteger> counts : List.of(store.commits, store.opens)) {
                assertThat(counts.keySet()).isEqualTo(keys);
                assertThat(counts.values()).allMatch(count -> count.get() == 1);
            }
            assertThat(array.explain(choice.selection()).chunks()).isEqualTo(keys.size());
        }
    }

    @Test
    void anIndexOutOfRangeIsAnErrorAndWritesNothing() {
        ZarrArray array = bytes(4, 3).create(folder);
        for (Selection wrong : List.of(
                Selection.parse("4"),
                Selection.parse("0, -4"),
                Selection.parse("[0, 4]"),
                Selection.parse("0, 0, 0"),
                Region.ofShape(5, 3),
                Selection.points(new long[] {0, 3}),
                Selection.points(new long[] {0}, new long[] {1}),
                Selection.points(new long[] {0, 0}, new long[] {1}),
                Selection.points(new long[] {0}, new long[] {1, 1}),
                Selection.of(Index.mask(true)),
                Selection.mask(NdArray.of(new boolean[12])))) {
            assertThatThrownBy(() -> array.read(wrong)).isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> array.fill(wrong, 1)).isInstanceOf(IndexOutOfBoundsException.class);
        }
        assertThat(array.counters().storeWrites()).isZero();
    }

    @Test
    void absentChunksAndInnerChunksCanBeErrors() {
        bytes(40).chunks(10).shards(20).create(folder).fill(Selection.parse(":10"), 1);
        ZarrOptions cached = ZarrOptions.readWrite().withCache(ChunkCache.ofBytes(1 << 20));
        Zarr.openArray(folder, cached).read();
        for (ZarrOptions options : List.of(ZarrOptions.readWrite(), cached)) {
            ZarrArray strict = Zarr.openArray(folder, options.withFailOnMissingChunks(true));
            assertThat(strict.read(":10").toByteArray()).containsOnly(1);
            assertThatThrownBy(() -> strict.read("10"))
                    .isInstanceOf(MissingChunkException.class)
                    .hasMessageContainingAll("c/0", "inner chunk [1]");
            assertThatThrownBy(() -> strict.read("20"))
                    .isInstanceOf(MissingChunkException.class)
                    .hasMessageContaining("c/1");
        }
    }

    @ParameterizedTest
    @CsvSource({"none,false", "zstd,false", "gzip,false", "blosc,false", "none,true", "zstd,true"})
    void aDamagedChunkIsAnErrorThatNamesItAndACoveringWriteMendsIt(String compressor, boolean sharded)
            throws IOException {
        ZarrArray array =
                filled((sharded ? bytes(200).chunks(25).shards(100) : bytes(200).chunks(100))
                        .compressor(Compressor.parse(compressor)));
        Path file = folder.resolve("c/1");
        byte[] whole = Files.readAllBytes(file);
        for (int length : new int[] {0, 1, whole.length / 2, whole.length - 1}) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertThatThrownBy(array::read)
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessageStartingWith(file.toString());
            assertThatThrownBy(() -> array.fill(Selection.parse("150"), 1)).isInstanceOf(CorruptDataException.class);
            assertThat(file).hasSize(length);
        }
        array.fill(Selection.parse("100:"), 1);
        assertThat(array.read("100:").toByteArray()).containsOnly(1);
        assertThat(array.counters().scratchBytes()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anotherWritersPaddingNeverShows(boolean sharded) {
        ZarrArray array = (sharded ? bytes(3).chunks(4).shards(8) : bytes(3).chunks(4))
                .fillValue(9)
                .create(folder);
        array.chunks().writeBytes(new long[1], ByteSource.of(new byte[] {1, 2, 3, 77}));
        array.resize(6);
        assertThat(array.read().toByteArray()).containsExactly(1, 2, 3, 9, 9, 9);
    }

    @Test
    void theCacheSparesReadsAndFollowsWritesThroughOtherHandles() {
        ZarrArray writer = filled(bytes(100).chunks(10).shards(50));
        ZarrArray cached = Zarr.openArray(folder, ZarrOptions.readOnly().withCache(ChunkCache.ofBytes(1 << 20)));
        cached.read();
        long reads = cached.counters().storeReads();
        cached.read("::7");
        assertThat(cached.counters().storeReads()).isEqualTo(reads);
        writer.fill(Selection.parse("5"), 4);
        assertThat(cached.read("5").getLong()).isEqualTo(4);
        bytes(100).chunks(10).shards(50).overwrite(true).create(folder);
        assertThat(cached.read().toByteArray()).containsOnly(0);
    }

    @Test
    void aReadOfMoreThanTwoBillionElementsIsRightAtItsFarEnd() {
        long rows = (1 << 11) + 1;
        ZarrArray array = bytes(rows, 1 << 20).chunks(4, 1 << 20).fillValue(3).create(folder);
        array.write("-1, -2:", NdArray.of(new byte[] {5, 6}));
        try (NdArray all = array.read()) {
            assertThat(all.size()).isGreaterThan(1L << 31);
            assertThat(all.view(Selection.parse("-1, -3:")).toByteArray()).containsExactly(3, 5, 6);
            assertThat(all.getLong(rows - 2, (1 << 20) - 1)).isEqualTo(3);
        }
    }

    @Test
    void anInnerChunkMayLieBeyondFourGibibytes() throws IOException {
        ZarrArray array = bytes(4).chunks(2)
                .shards(4)
                .options(ZarrOptions.readWrite().withAppendToShards(true).withSync(false))
                .create(folder);
        long offset = (1L << 32) + 5;
        ByteBuffer tail = ByteBuffer.allocate(38)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(new byte[] {7, 8})
                .putLong(-1)
                .putLong(-1)
                .putLong(offset)
                .putLong(2);
        CRC32C checksum = new CRC32C();
        checksum.update(tail.array(), 2, 32);
        try (FileChannel sparse = FileChannel.open(
                Files.createDirectories(folder.resolve("c")).resolve("0"),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.WRITE,
                StandardOpenOption.SPARSE)) {
            sparse.write(tail.putInt((int) checksum.getValue()).flip(), offset);
        }
        assertThat(array.read().toByteArray()).containsExactly(0, 0, 7, 8);
        array.fill(Selection.parse("0"), 1);
        assertThat(array.read().toByteArray()).containsExactly(1, 0, 7, 8);
        assertThat(folder.resolve("c/0")).hasSize(40);
    }
}
