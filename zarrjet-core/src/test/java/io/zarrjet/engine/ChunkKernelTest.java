package io.zarrjet.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.memory.Layouts;
import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.store.Store;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Reads that `chunks.c` takes give what was written, and what it declines is read or refused as usual.
class ChunkKernelTest {
    private static final CodecSpec LITTLE = CodecSpec.of("bytes").with("endian", "little");
    private static final ZarrOptions WRITING = ZarrOptions.readWrite().withSync(false);
    private static final List<DataType> TYPES = List.of(
            DataType.UINT8,
            DataType.INT16,
            DataType.INT32,
            DataType.INT64,
            DataType.fixedBytes(3),
            DataType.fixedBytes(16));

    private final Random random = new Random(1);

    @TempDir
    Path folder;

    private CodecSpec anyCompressor(DataType type) {
        return random.nextInt(3) == 0
                ? CodecSpec.of("zstd")
                : CodecSpec.of("blosc")
                        .with("cname", random.nextBoolean() ? "lz4" : "zstd")
                        .with("clevel", random.nextInt(8) == 0 ? 0 : 3)
                        .with("shuffle", random.nextInt(3) == 0 ? "noshuffle" : "shuffle")
                        .with("typesize", random.nextInt(8) == 0 ? 2 : type.itemSize())
                        .with("blocksize", random.nextBoolean() ? 0 : random.nextInt(128, 9000));
    }

    /// Each byte of an element is noise, narrow noise or runs.
    private NdArray anyValues(DataType type, long[] shape) {
        byte[] bytes = new byte[(int) Arrays.stream(shape).reduce(type.itemSize(), Math::multiplyExact)];
        int[] kinds = random.ints(type.itemSize(), 0, 3).toArray();
        for (int at = 0; at < bytes.length; at++) {
            int kind = kinds[at % kinds.length];
            bytes[at] = (byte) (kind == 0 ? random.nextInt() : kind == 1 ? random.nextInt(40) : 1 + at / 700);
        }
        return NdArray.wrap(type, MemorySegment.ofArray(bytes), shape);
    }

    private Selection anyBox(long[] shape) {
        StringJoiner text = new StringJoiner(",");
        for (long extent : shape) {
            long start = random.nextLong(extent);
            text.add(
                    switch (random.nextInt(5)) {
                        case 0, 1 -> ":";
                        case 2 -> Long.toString(start);
                        default -> start + ":" + random.nextLong(start + 1, extent + 1);
                    });
        }
        return Selection.parse(text.toString());
    }

    private static byte[] bytesOf(NdArray values) {
        try (NdArray copy = NdArray.allocate(values.dataType(), values.shape())) {
            copy.copyFrom(values);
            return copy.segment().toArray(Layouts.BYTE);
        }
    }

    @Test
    void anyBoxOrPointsComeBackFromAnyLayout() {
        for (int round = 0; round < 150; round++) {
            DataType type = TYPES.get(random.nextInt(TYPES.size()));
            int rank = random.nextInt(1, 6);
            long most = (long) Math.pow(round % 10 == 0 ? 60_000 : 4000, 1.0 / rank);
            long[] chunk = random.longs(rank, 1, most + 2).toArray();
            long[] shard = Arrays.stream(chunk)
                    .map(edge -> edge * random.nextInt(1, rank < 4 ? 5 : 3))
                    .toArray();
            long[] shape = Arrays.stream(shard)
                    .map(edge -> random.nextLong(edge / 2, edge * 3 / 2) + 1)
                    .toArray();
            NdArray values = anyValues(type, shape);
            ArrayBuilder builder = Zarr.newArrayLike(values).chunks(chunk).codecs(List.of(LITTLE, anyCompressor(type)));
            builder = (round % 4 == 0 ? builder : builder.shards(shard)).options(WRITING);
            ZarrArray array =
                    round % 7 == 0 ? builder.create(Store.memory()) : builder.create(folder.resolve("a" + round));
            array.write(values);

            for (int turn = 0; turn < 6; turn++) {
                assertReads(array, values, turn == 0 ? Selection.all() : anyBox(shape), turn % 3 == 2);
            }
            long[][] points = new long[random.nextInt(1, 200)][];
            Arrays.setAll(
                    points, _ -> Arrays.stream(shape).map(random::nextLong).toArray());
            byte[] found = bytesOf(array.read(Selection.points(points)));
            for (int i = 0, size = type.itemSize(); i < points.length; i++) {
                String index = Arrays.toString(points[i]).replaceAll("[\\[\\]]", "");
                assertThat(Arrays.copyOfRange(found, i * size, (i + 1) * size))
                        .as("round %d, point %s", round, index)
                        .isEqualTo(bytesOf(values.view(Selection.parse(index))));
            }
        }
    }

    private static void assertReads(ZarrArray array, NdArray values, Selection box, boolean intoOwnArena) {
        byte[] wanted = bytesOf(values.view(box));
        try (Arena arena = Arena.ofConfined()) {
            NdArray found = intoOwnArena
                    ? NdArray.wrap(
                            array.dataType(),
                            arena.allocate(wanted.length),
                            values.view(box).shape())
                    : array.read(box);
            if (intoOwnArena) {
                array.readInto(box, found);
            }
            assertThat(Arrays.mismatch(bytesOf(found), wanted))
                    .as("%s of %s", box, array)
                    .isEqualTo(-1);
        }
    }

    private ZarrArray oneShard(String compressor) {
        NdArray values = NdArray.allocate(DataType.UINT8, 32, 256);
        for (long at = 0; at < values.size(); at++) {
            values.segment().set(Layouts.BYTE, at, (byte) (1 + random.nextInt(20)));
        }
        CodecSpec spec = compressor.equals("zstd")
                ? CodecSpec.of("zstd")
                : CodecSpec.of("blosc").with("cname", "zstd");
        Zarr.newArrayLike(values)
                .chunks(32, 32)
                .shards(32, 256)
                .codecs(List.of(LITTLE, spec))
                .options(WRITING)
                .create(folder)
                .write(values);
        return Zarr.openArray(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd", "blosc"})
    void eachWantedChunkIsDecodedOnceAndItsElementsCopiedOnce(String compressor) {
        ZarrArray array = oneShard(compressor);
        var _ = array.read(Selection.parse(":, 40:200"));
        assertThat(((MutableCounters) array.counters()).bytesDecoded()).isBetween(32L * 160, 6L * 32 * 32);
        assertThat(array.counters().bytesCopied()).isEqualTo(32 * 160);
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd", "blosc"})
    void damageAmidABatchIsNamed(String compressor) throws IOException {
        ZarrArray array = oneShard(compressor);
        Path file = folder.resolve("c/0/0");
        ByteBuffer shard = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        int entry = shard.capacity() - Integer.BYTES - 3 * 2 * Long.BYTES;
        shard.put((int) shard.getLong(entry), (byte) 9);
        Files.write(file, shard.array());

        assertThatThrownBy(array::read)
                .isInstanceOf(CorruptDataException.class)
                .hasMessageContaining("inner chunk [0, 5]");
        assertThatThrownBy(() -> array.read(Selection.points(new long[] {3, 140}, new long[] {3, 170})))
                .isInstanceOf(CorruptDataException.class)
                .hasMessageContaining("inner chunk [0, 5]");
    }
}
