package io.zarrjet.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.ChunkCache;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.inspect.Verification;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.memory.MutableCounters;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import io.zarrjet.testing.ChildJvm;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A read of part of a chunk decodes less than the chunk, gives the same values, and misses no checksum.
class PartialDecodeTest {
    private static final int COUNT = 1 << 18;
    private static final int BYTES = 4 * COUNT;
    private static final int BLOSC_BLOCK = 1 << 16;
    private static final byte[] CHUNK = compressible(BYTES, new Random(1));
    private static final CodecSpec LITTLE = CodecSpec.of("bytes").with("endian", "little");
    private static final ZarrOptions WRITING = ZarrOptions.readWrite().withSync(false);

    @TempDir
    Path folder;

    /// Short runs of few values, so that every compressor gains on every plane.
    private static byte[] compressible(int size, Random random) {
        byte[] bytes = new byte[size];
        for (int i = 0; i < size; i++) {
            bytes[i] = i >= 48 && i / 48 % 3 > 0 ? bytes[i - 48] : (byte) (1 + random.nextInt(16));
        }
        return bytes;
    }

    private static CodecSpec codec(String name) {
        String[] words = name.split("-", -1);
        return switch (words[0]) {
            case "blosc" ->
                CodecSpec.of("blosc")
                        .with("cname", words[1])
                        .with("shuffle", words[2])
                        .with("blocksize", BLOSC_BLOCK);
            // At this level, blocks have the full size on every platform.
            case "zstd" -> CodecSpec.of("zstd").with("level", 2).with("checksum", words.length > 1);
            case "lz4", "zlib" -> CodecSpec.of("numcodecs." + name);
            default -> CodecSpec.of(name);
        };
    }

    /// One chunk of [#BYTES], of which the array has `length` elements.
    private ZarrArray oneChunk(String chain, int length) {
        List<CodecSpec> codecs = new ArrayList<>(List.of(LITTLE));
        Arrays.stream(chain.split(" ", -1)).forEach(name -> codecs.add(codec(name)));
        ZarrArray array = Zarr.newArray(DataType.INT32, length)
                .chunks(COUNT)
                .codecs(codecs)
                .options(WRITING)
                .create(folder);
        array.write(values(length));
        return WriteCostTest.fresh(array);
    }

    private static NdArray values(int length) {
        return NdArray.wrap(DataType.INT32, MemorySegment.ofArray(CHUNK).asSlice(0, 4L * length), length);
    }

    private static long decoded(ZarrArray array) {
        return ((MutableCounters) array.counters()).bytesDecoded();
    }

    private Path file() {
        return folder.resolve("c/0");
    }

    private static void assertReads(ZarrArray array, String selection) {
        Selection wanted = Selection.parse(selection);
        assertThat(array.read(wanted).toIntArray())
                .isEqualTo(values(COUNT).view(wanted).toIntArray());
    }

    @ParameterizedTest
    @CsvSource({
        "zstd, 100:200, 131072",
        "zstd, 32768:32769, 262144",
        "zstd, -1:, 1048576",
        "zstd crc32c, 100:200, 131072",
        "zstd-checksum, 100:200, 1048576",
        "crc32c zstd, 100:200, 1048576",
        "gzip, 100:200, 1048576",
        "zlib, 100:200, 1048576",
        "lz4, 100:200, 800",
        "blosc-lz4-shuffle, 16484:16584, 800",
        "blosc-lz4-shuffle, 16284:16484, 65936",
        "blosc-lz4-shuffle, ::131072, 8",
        "blosc-lz4-noshuffle, 16484:16584, 800",
        "blosc-lz4-bitshuffle, 16484:16584, 57444",
        "blosc-zstd-shuffle, 16484:16584, 65536",
        "blosc-zlib-shuffle, 16484:16584, 65536",
    })
    void decodesNoMoreThanTheCompressorRequires(String chain, String selection, long bytes) {
        ZarrArray array = oneChunk(chain, COUNT);
        assertReads(array, selection);
        assumeFalse(Boolean.getBoolean("zarrjet.portable"), "only the C libraries can stop early");
        assertThat(decoded(array)).isEqualTo(bytes);
    }

    @Test
    void bloscLeavesOtherBlocksOnTheDisk() throws IOException {
        ZarrArray array = oneChunk("blosc-lz4-shuffle", COUNT);
        assertReads(array, "100000:100100");
        assertThat(array.counters().bytesRead()).isLessThan(Files.size(file()) / 12);
        assertThat(array.counters().storeReads()).isEqualTo(1);
    }

    @Test
    void bloscBlocksMayBeStoredInAnyOrder() throws IOException {
        ZarrArray array = oneChunk("blosc-lz4-shuffle", COUNT);
        ByteBuffer frame = ByteBuffer.wrap(Files.readAllBytes(file())).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer mixed = ByteBuffer.wrap(frame.array().clone()).order(ByteOrder.LITTLE_ENDIAN);
        int blocks = BYTES / BLOSC_BLOCK;
        mixed.position(frame.getInt(16));
        for (int turn = 0; turn < blocks; turn++) {
            int block = (7 * turn + 3) % blocks;
            int start = frame.getInt(16 + 4 * block);
            int end = block == blocks - 1 ? frame.capacity() : frame.getInt(20 + 4 * block);
            mixed.putInt(16 + 4 * block, mixed.position()).put(frame.array(), start, end - start);
        }
        Files.write(file(), mixed.array());
        for (int start = 0; start < COUNT; start += 15000) {
            assertReads(array, start + ":" + (start + 20000));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd", "lz4", "blosc-lz4-shuffle"})
    void verifyAndTheCacheDecodeEvenAnEdgeChunkInFull(String chain) {
        ZarrArray array = oneChunk(chain, 1000);
        assertThat(Verification.check(array, "", _ -> {}, (_, _) -> {}).problems())
                .isZero();
        assertThat(decoded(array)).isEqualTo(BYTES);
        ZarrArray cached = Zarr.openArray(array.store(), WRITING.withCache(ChunkCache.ofBytes(4 << 20)));
        assertReads(cached, "5:9");
        assertThat(decoded(cached)).isEqualTo(BYTES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd-checksum", "zstd crc32c", "crc32c zstd", "gzip", "zlib", "blosc-lz4-shuffle crc32c"})
    void aChecksumShowsDamageFarFromTheWantedElements(String chain) throws IOException {
        ZarrArray array = oneChunk(chain, COUNT);
        byte[] stored = Files.readAllBytes(file());
        stored[stored.length - 1000] ^= 1;
        Files.write(file(), stored);
        assertThatThrownBy(() -> array.read(Selection.parse("0:10"))).isInstanceOf(CorruptDataException.class);
    }

    @ParameterizedTest
    @CsvSource({"zstd, 0:10", "blosc-lz4-shuffle, 0:10", "blosc-zstd-noshuffle, 0:10", "lz4, -20:-1"})
    void aChunkThatIsCutShortIsAnError(String chain, String selection) throws IOException {
        ZarrArray array = oneChunk(chain, COUNT);
        byte[] stored = Files.readAllBytes(file());
        for (int length : new int[] {0, 3, 5, 17, 2000, stored.length / 2, stored.length - 10}) {
            Files.write(file(), Arrays.copyOf(stored, length));
            assertThatThrownBy(() -> array.read(Selection.parse(selection))).isInstanceOf(CorruptDataException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd", "lz4", "blosc-lz4-shuffle"})
    void aChunkOfAnotherSizeIsAnError(String chain) throws IOException {
        oneChunk(chain, COUNT);
        Path document = folder.resolve("zarr.json");
        Files.writeString(document, Files.readString(document).replace("" + COUNT, "" + (COUNT + 8)));
        assertThatThrownBy(() -> Zarr.openArray(folder.toString()).read(Selection.parse("0:10")))
                .hasMessageContaining("must have " + (BYTES + 32));
    }

    @ParameterizedTest
    @ValueSource(strings = {":", "1:, 2:-1, 3:", ":, ::2"})
    void aLargeTransposedChunkIsScatteredInParts(String selection) {
        long[] shape = {61, 131, 151};
        NdArray values = NdArray.wrap(
                DataType.INT64,
                MemorySegment.ofArray(new Random(2).longs(Choice.size(shape)).toArray()),
                shape);
        ZarrArray array = Zarr.newArray(DataType.INT64, shape)
                .chunks(shape)
                .order(ArrayBuilder.Order.F)
                .options(WRITING)
                .create(folder);
        array.write(values);
        try (NdArray found = array.read(Selection.parse(selection))) {
            assertThat(Arrays.mismatch(
                            found.toLongArray(),
                            values.view(Selection.parse(selection)).toLongArray()))
                    .isEqualTo(-1);
        }
    }

    @Test
    void partsEqualTheWhole() {
        compareRandomLayouts(folder, 90);
    }

    @Test
    void partsEqualTheWholeWithoutNativeAccess() throws Exception {
        ProcessBuilder java =
                ChildJvm.running(List.of(ChildJvm.NO_NATIVE_ACCESS), WithoutNativeAccess.class, folder.toString());
        assertThat(java.start().waitFor()).isZero();
    }

    static final class WithoutNativeAccess {
        public static void main(String[] args) {
            compareRandomLayouts(Path.of(args[0]), 25);
        }
    }

    private static CodecSpec anyCompressor(Random random) {
        if (random.nextInt(3) == 0) {
            return codec(random.nextInt(3) == 0 ? "lz4" : "zstd");
        }
        return CodecSpec.of("blosc")
                .with("cname", any(random, "lz4", "lz4", "lz4", "zstd", "zstd", "blosclz", "snappy", "zlib"))
                .with("clevel", any(random, 0, 1, 1, 1, 1, 1))
                .with("shuffle", any(random, "noshuffle", "shuffle", "bitshuffle"))
                .with("typesize", any(random, 1, 2, 3, 4, 4, 8, 24))
                .with("blocksize", any(random, 0, 200, 4096, 10_000, 3 << 16, 1 << 20));
    }

    @SafeVarargs
    private static <T> T any(Random random, T... options) {
        return options[random.nextInt(options.length)];
    }

    private static void compareRandomLayouts(Path folder, int count) {
        for (int seed = 0; seed < count; seed++) {
            Random random = new Random(7919L * seed);
            DataType type = any(random, DataType.UINT8, DataType.INT16, DataType.INT32, DataType.INT64);
            long[] chunk = {10 + random.nextInt(8), 8L * (4 + random.nextInt(4)), 600 / type.itemSize() + seed % 7};
            long[] shape = {chunk[0] + random.nextInt(3), chunk[1] - random.nextInt(3), chunk[2]};
            List<CodecSpec> codecs = new ArrayList<>();
            if (random.nextBoolean()) {
                codecs.add(CodecSpec.of("transpose").with("order", any(random, List.of(2, 1, 0), List.of(1, 2, 0))));
            }
            codecs.add(LITTLE.with("endian", any(random, "little", "little", "big")));
            codecs.add(anyCompressor(random));
            if (random.nextInt(5) == 0) {
                codecs.add(codec("crc32c"));
            }
            ArrayBuilder builder =
                    Zarr.newArray(type, shape).chunks(chunk).codecs(codecs).options(WRITING);
            ZarrArray array = builder.create(folder.resolve("" + seed));
            byte[] bytes = compressible(Choice.size(shape) * type.itemSize(), random);
            for (int i = 0; seed % 3 == 0 && i < bytes.length; i += type.itemSize() * 2) {
                bytes[i] = (byte) random.nextInt();
            }
            array.write(NdArray.wrap(type, MemorySegment.ofArray(bytes), shape));
            ZarrArray cached = Zarr.openArray(array.store(), WRITING.withCache(ChunkCache.ofBytes(16 << 20)));
            assertThat(cached.read(Selection.all()).segment().mismatch(MemorySegment.ofArray(bytes)))
                    .as("seed %d, %s", seed, codecs)
                    .isEqualTo(-1);
            for (int turn = 0; turn < 8; turn++) {
                Choice choice = Choice.any(shape, random);
                byte[] found = array.read(choice.selection()).segment().toArray(ValueLayout.JAVA_BYTE);
                assertThat(Arrays.mismatch(found, pick(bytes, choice.positions(), type.itemSize())))
                        .as("seed %d, %s, %s", seed, codecs, choice.selection())
                        .isEqualTo(-1);
            }
        }
    }

    private static byte[] pick(byte[] bytes, int[] positions, int itemSize) {
        byte[] picked = new byte[positions.length * itemSize];
        for (int i = 0; i < positions.length; i++) {
            System.arraycopy(bytes, positions[i] * itemSize, picked, i * itemSize, itemSize);
        }
        return picked;
    }
}
