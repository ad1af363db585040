package io.zarrjet.n5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.image.OmeImage;
import io.zarrjet.inspect.Verification;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.nd.NdArray;
import io.zarrjet.ome.metadata.ImageAxis;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.store.Store;
import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Python;
import io.zarrjet.testing.WholeCopy;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/// Blocks are written here as N5's Java library does, with the same streams, and short at the edges.
class N5Test {
    private static final int[] BLOCK = {8, 4, 3};

    @TempDir
    Path folder;

    private void attributes(String path, String members) throws IOException {
        Path file = Files.createDirectories(folder.resolve(path)).resolve("attributes.json");
        Files.writeString(file, ("{" + members + "}").replace('\'', '"'));
    }

    /// Each element is its position in C order, plus 1000.
    private Path dataset(String path, String compression, String more, int nx, int ny, int nz) throws IOException {
        attributes(
                path,
                "'dimensions': " + List.of(nx, ny, nz) + ", 'blockSize': " + Arrays.toString(BLOCK)
                        + ", 'dataType': 'int32', 'compression': "
                        + (compression.equals("zlib")
                                ? "{'type': 'gzip', 'useZlib': true}"
                                : "{'type': '" + compression + "'}")
                        + more);
        for (int x = 0; x < nx; x += BLOCK[0]) {
            for (int y = 0; y < ny; y += BLOCK[1]) {
                Path column = Files.createDirectories(folder.resolve(path + "/" + x / BLOCK[0] + "/" + y / BLOCK[1]));
                for (int z = 0; z < nz; z += BLOCK[2]) {
                    int[] size = {Math.min(BLOCK[0], nx - x), Math.min(BLOCK[1], ny - y), Math.min(BLOCK[2], nz - z)};
                    byte[] block = block(compression, size, 1000 + x + nx * (y + ny * z), nx, nx * ny);
                    Files.write(column.resolve(Integer.toString(z / BLOCK[2])), block);
                }
            }
        }
        return folder.resolve(path);
    }

    private static byte[] block(String compression, int[] size, int first, int row, int plane) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream header = new DataOutputStream(bytes);
        header.writeInt(size.length);
        for (int extent : size) {
            header.writeInt(extent);
        }
        OutputStream compressed = switch (compression) {
            case "gzip" -> new GZIPOutputStream(bytes);
            case "zlib" -> new DeflaterOutputStream(bytes);
            case "bzip2" -> new BZip2CompressorOutputStream(bytes, 1);
            case "xz" -> new XZOutputStream(bytes, new LZMA2Options(0));
            case "lz4" -> new LZ4BlockOutputStream(bytes, 160);
            default -> bytes;
        };
        try (DataOutputStream out = new DataOutputStream(compressed)) {
            for (int i = 0; i < size[0] * size[1] * size[2]; i++) {
                out.writeInt(first + i % size[0] + row * (i / size[0] % size[1]) + plane * (i / size[0] / size[1]));
            }
        }
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @CsvSource({"8, 1", "20, 3"})
    void aVerificationCountsOnlyTheBlocksThatAreStored(int width, int blocks) throws IOException {
        Path dataset = dataset("a", "gzip", "", width, 4, 3);
        Files.delete(dataset.resolve("0/0/0"));
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            for (String location : List.of(dataset.toString(), server.url() + "/a")) {
                assertThat(Verification.check(location, ZarrOptions.readOnly(), _ -> {}, (_, _) -> {}))
                        .hasToString("1 arrays, " + (blocks - 1) + " chunks, 0 problems, 0 repaired");
            }
        }
    }

    private static int[] counting(int count) {
        return IntStream.range(1000, 1000 + count).toArray();
    }

    private static NdArray read(Object location) {
        try (OpenedSource source = Sources.open(location.toString())) {
            return NdArray.read(source.array());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"raw", "gzip", "zlib", "bzip2", "xz", "lz4"})
    void shortBlocksOfEachCompressionAreReadInCOrder(String compression) throws IOException {
        Path dataset = dataset("a", compression, "", 11, 6, 4);
        assertThat(read(dataset).shape()).containsExactly(4, 6, 11);
        assertThat(read(dataset).toIntArray()).isEqualTo(counting(264));

        byte[] block = Files.readAllBytes(dataset.resolve("1/0/0"));
        for (int length : new int[] {0, 10, 16, block.length / 2}) {
            Files.write(dataset.resolve("1/0/0"), Arrays.copyOf(block, length));
            assertThatThrownBy(() -> read(dataset))
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessageContaining(dataset.resolve("1/0/0").toString());
        }
    }

    @Test
    @Tag("peers")
    void whatTensorStoreWritesIsRead() {
        Python.tensorStore("""
                import sys, numpy, tensorstore
                for kind, dtype in [({"type": "zstd"}, "float32"), ({"type": "xz"}, "uint64"), ({"type": "bzip2"}, "int16"),
                                    ({"type": "blosc", "cname": "zstd", "clevel": 5, "shuffle": 2}, "float64")]:
                    metadata = {"dimensions": [11, 6, 4], "blockSize": [8, 4, 3], "dataType": dtype, "compression": kind}
                    spec = {"driver": "n5", "kvstore": f"file://{sys.argv[1]}/{kind['type']}/", "metadata": metadata}
                    values = numpy.arange(1000, 1264, dtype=dtype).reshape(4, 6, 11)
                    tensorstore.open(spec, create=True).result().write(values.T).result()
                """, folder);
        for (String compression : List.of("zstd", "xz", "bzip2", "blosc")) {
            NdArray values = read(folder.resolve(compression));
            assertThat(IntStream.range(0, 264).map(i -> (int) values.getDouble(i / 66, i / 11 % 6, i % 11)))
                    .containsExactlyElementsOf(
                            IntStream.range(1000, 1264).boxed().toList());
        }
    }

    @Test
    void aContainerBecomesAZarrWithItsGroupsAndAttributesAndAbsentBlocks() throws IOException {
        attributes("c", "'n5': '4.0.0', 'lab': 'east'");
        Files.delete(dataset("c/plain/raw", "gzip", ", 'id': 9007199254740993", 11, 6, 4)
                .resolve("0/0/0"));
        Files.createDirectory(folder.resolve("c/empty"));
        assertThat(WholeCopy.run(
                        folder.resolve("c"),
                        folder.resolve("z"),
                        CopyOptions.defaults().withChunks(3, 4, 8)))
                .isEmpty();
        try (ZarrGroup copy = Zarr.openGroup(folder.resolve("z"))) {
            assertThat(copy.walk()).containsOnlyKeys("empty", "plain", "plain/raw");
            assertThat(copy.attributes()).isEqualTo(Map.of("lab", "east"));
            assertThat(copy.array("plain/raw").attributes()).isEqualTo(Map.of("id", 9007199254740993L));
            assertThat(copy.array("plain/raw").read("0, 0, 6:10").toIntArray()).containsExactly(0, 0, 1008, 1009);
        }
        assertThat(folder.resolve("z/plain/raw/c/0/0/0")).doesNotExist();
        try (OpenedSource group = Sources.open(folder + "/c/plain")) {
            assertThat(group.walk((_, _) -> {})).containsKey("raw");
        }
        assertThatThrownBy(() -> read(folder.resolve("c/plain/rwa")))
                .isInstanceOf(NodeNotFoundException.class)
                .hasMessageContaining("rwa");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '`',
            value = {
                "'pixelResolution': {'dimensions': [4, 5, 40], 'unit': 'nm'}; ``; , 'downsamplingFactors': [2, 2, 1]",
                "'resolution': [4, 5, 40], 'units': ['nm', 'nm', 'nm'], 'scales': [[1, 1, 1], [2, 2, 1]]; ``; ``",
                "``; , 'pixelResolution': {'dimensions': [4, 5, 40], 'unit': 'nm'}; ``",
                "'multiscales': [{'datasets': [{'path': 's0'}, {'path': 's1'}]}];"
                        + " , 'transform': {'axes': ['z', 'y', 'x'], 'units': ['nm', 'nm', 'nm'], 'scale': [40, 5, 4]};"
                        + " , 'transform': {'scale': [40, 10, 8], 'translate': [0, 2.5, 2]}"
            })
    void scaleLevelsOfEachConventionBecomeAnOmeImage(String group, String first, String second) throws IOException {
        attributes("c.n5/em", group);
        dataset("c.n5/em/s0", "raw", first, 11, 6, 4);
        dataset("c.n5/em/s1", "raw", second, 5, 3, 4);
        for (int format = 2; format <= 3; format++) {
            Path target = folder.resolve("v" + format);
            assertThat(WholeCopy.run(
                            folder.resolve("c.n5"),
                            target,
                            CopyOptions.defaults().withZarrFormat(format)))
                    .isEmpty();
            try (OmeImage image = OmeImage.open(target + "/em")) {
                assertThat(image.version()).isEqualTo(format == 2 ? "0.4" : "0.5");
                assertThat(image.metadata().axes().getFirst()).isEqualTo(new ImageAxis("z", "space", "nanometer"));
                assertThat(image.metadata().levels())
                        .containsExactly(
                                ImageLevel.of("s0", new double[] {40, 5, 4}),
                                ImageLevel.of("s1", new double[] {40, 10, 8}, new double[] {0, 2.5, 2}));
                assertThat(NdArray.read(image.level(1)).toIntArray()).isEqualTo(counting(60));
            }
        }
    }

    @Test
    void overHttpLevelsAreFoundAndEachBlockIsFetchedOnce() throws IOException {
        dataset("c.n5/em/s0", "gzip", "", 11, 6, 4);
        dataset("c.n5/em/s1", "gzip", "", 5, 3, 4);
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            WholeCopy.run(server.url() + "/c.n5/em", folder.resolve("z"), CopyOptions.defaults());
            assertThat(server.requests().stream()
                            .map(LoopbackServer.Request::key)
                            .filter(key -> key.matches(".*/\\d")))
                    .hasSize(10)
                    .doesNotHaveDuplicates();
        }
        assertThat(read(folder.resolve("z/s0")).toIntArray()).isEqualTo(counting(264));
    }

    @ParameterizedTest
    @CsvSource({
        "int32, object, data type \"object\"",
        "raw, jpeg, compression \"jpeg\"",
        "'8, 4, 3', '8, 4', blockSize",
        "'8, 4, 3', '7, 4, 3', does not fit"
    })
    void whatCannotBeReadIsNamed(String before, String after, String problem) throws IOException {
        Path file = dataset("a", "raw", "", 11, 6, 4).resolve("attributes.json");
        Files.writeString(file, Files.readString(file).replace(before, after));
        assertThatThrownBy(() -> read(folder.resolve("a"))).hasMessageContaining(problem);
    }

    @Test
    void overHttpADamagedLevelIsNotLeftOut() throws IOException {
        dataset("c.n5/em/s0", "gzip", "", 11, 6, 4);
        attributes("c.n5/em/s1", "'dimensions': [5, 3");
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            assertThatThrownBy(
                            () -> WholeCopy.run(server.url() + "/c.n5/em", folder.resolve("z"), CopyOptions.defaults()))
                    .hasMessageContaining("em/s1/attributes.json");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void anArrayLikeADatasetHasItsChunksAndCodecsThatOthersRead(int format) throws IOException {
        try (OpenedSource source =
                Sources.open(dataset("a", "lz4", "", 11, 6, 4).toString())) {
            ZarrArray like =
                    Zarr.newArrayLike(source.array()).zarrFormat(format).create(Store.memory());
            like.write(source.array());
            assertThat(like.chunkShape()).isEqualTo(source.array().blockShape());
            assertThat(like.codecs()).extracting(CodecSpec::name).containsExactly("bytes", "zstd");
            assertThat(like.read().toIntArray()).isEqualTo(counting(264));
        }
    }
}
