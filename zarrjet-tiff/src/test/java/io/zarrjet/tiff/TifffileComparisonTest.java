package io.zarrjet.tiff;

import static io.zarrjet.tiff.SmallTiff.calibration;
import static io.zarrjet.tiff.SmallTiff.names;
import static io.zarrjet.tiff.SmallTiff.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.PyramidOptions;
import io.zarrjet.copy.Sources;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.inspect.Digest;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.Counters;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.Region;
import io.zarrjet.ome.metadata.Calibration;
import io.zarrjet.ome.metadata.Calibration.PixelSize;
import io.zarrjet.ome.metadata.ImageChannel;
import io.zarrjet.ome.metadata.Multiscale;
import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Python;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("peers")
class TifffileComparisonTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void writeFiles() throws IOException {
        try (var script = TifffileComparisonTest.class.getResourceAsStream("forms.py")) {
            Python.run("tiff", new String(script.readAllBytes(), StandardCharsets.UTF_8), folder);
        }
    }

    static List<String> forms() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("forms"))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".tif"))
                    .map(name -> name.replace(".tif", ""))
                    .sorted()
                    .toList();
        }
    }

    private static String form(String name) {
        return folder + "/forms/" + name + ".tif";
    }

    private static void assertSame(String location, String npy) {
        try (OpenedSource actual = Sources.open(location);
                OpenedSource expected = Sources.open(folder + "/" + npy + ".npy")) {
            assertThat(actual.array().dataType())
                    .as(location)
                    .isEqualTo(expected.array().dataType());
            long[] shape = expected.array().shape();
            assertThat(actual.array().shape()).as(location).isEqualTo(shape);
            assertThat(Digest.of(actual.array())).as(location).isEqualTo(Digest.of(expected.array()));
            Region inner = Region.of(
                    Arrays.stream(shape).map(extent -> extent / 3).toArray(),
                    Arrays.stream(shape).map(extent -> (extent + 1) / 2).toArray());
            assertThat(read(actual.array(), inner)).as(location).isEqualTo(read(expected.array(), inner));
        }
    }

    @ParameterizedTest
    @MethodSource("forms")
    void eachFormReadsAsInTifffile(String name) {
        assertSame(form(name), "forms/" + name);
    }

    @Test
    void aServerGivesTheSameValues() {
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            for (String name : List.of(
                    "big-strips-planar-lzw", "little-tiles-grey-zlib", "libtiff-jpeg", "mixed", "imagej-big", "ome")) {
                assertSame(server.url() + "/forms/" + name + ".tif", "forms/" + name);
            }
            assertSame(server.url() + "/companion/c1.ome.tif", "set");
            assertThatThrownBy(() -> Sources.open(server.url() + "/planes/z*.tif"))
                    .hasMessageContaining("needs a listing");
        }
    }

    @Test
    void aRemoteHyperstackOpensWithoutItsChainAndItsStripsShareRequests() {
        try (LoopbackServer server = LoopbackServer.serving(folder);
                OpenedSource stack = Sources.open(server.url() + "/forms/imagej.tif");
                OpenedSource strips = Sources.open(server.url() + "/forms/big-strips-planar-lzw.tif")) {
            assertThat(server.bytesSent())
                    .isLessThan(Path.of(form("imagej")).toFile().length() / 2);
            assertThat(stack.format()).isEqualTo("ImageJ TIFF");
            server.clearLog();
            read(strips.array(), Region.ofShape(strips.array().shape()));
            assertThat(server.requests()).hasSizeLessThanOrEqualTo(1);
        }
    }

    @Test
    void aCopyHasTheValuesAxesAndCalibration() {
        for (String name : List.of("imagej", "mixed", "sparse", "shaped-unnamed", "libtiff-jpeg")) {
            for (int format = 2; format <= 3; format++) {
                String copied = folder + "/" + name + format + ".zarr";
                try (ZarrCopy copy =
                        ZarrCopy.open(form(name), copied, CopyOptions.defaults().withZarrFormat(format))) {
                    copy.run();
                }
                assertSame(copied, "forms/" + name);
                assertThat(calibration(copied)).isEqualTo(calibration(form(name)));
            }
            assertThat(names(folder + "/" + name + "3.zarr")).isEqualTo(names(form(name)));
        }
    }

    @Test
    void axesAreNamed() {
        Map.of(
                        "pages", "zyx",
                        "little-strip-interleaved-None", "zyxc",
                        "little-strip-planar-None", "zcyx",
                        "shaped", "tczyx",
                        "shaped-unnamed", "??yxc",
                        "imagej", "tzcyx",
                        "imagej-rgb", "zyxc",
                        "ome", "zcyx",
                        "ome-order", "ctzyx",
                        "ome-rgb", "tcyxs")
                .forEach((name, axes) -> assertThat(names(form(name))).as(name).isEqualTo(axes));
    }

    @Test
    void pixelSizesAndChannelsAreKept() {
        String um = "micrometer";
        for (String name : List.of("imagej", "imagej-big", "imagej-one-directory", "imagej-zlib")) {
            assertThat(calibration(form(name)))
                    .isEqualTo(new Calibration(
                            Map.of(
                                    "t",
                                    new PixelSize(30, "second"),
                                    "z",
                                    new PixelSize(1.5, um),
                                    "y",
                                    new PixelSize(0.5, um),
                                    "x",
                                    new PixelSize(0.25, um)),
                            List.of(new ImageChannel("DAPI", "0000FF"), new ImageChannel("Gfp µ", "FFFF00"))));
        }
        assertThat(calibration(form("ome")))
                .isEqualTo(new Calibration(
                        Map.of(
                                "z",
                                new PixelSize(1.5, um),
                                "y",
                                new PixelSize(0.5, um),
                                "x",
                                new PixelSize(250, "nanometer")),
                        List.of(new ImageChannel("DAPI", "0000FF"), new ImageChannel("a<b", "FFFF00"))));
        assertThat(calibration(form("pages")).pixelSizes())
                .isEqualTo(Map.of("y", new PixelSize(0.25, um), "x", new PixelSize(0.5, um)));
        assertThat(calibration(form("imagej-plane"))).isEqualTo(Calibration.NONE);
        assertThat(calibration(form("pillow-raw"))).isEqualTo(Calibration.NONE);
    }

    @Test
    void aPyramidGetsAxesPixelSizesAndChannels() {
        String image = folder + "/image.zarr";
        try (ZarrCopy pyramid = ZarrCopy.open(
                form("imagej-zlib"), image, CopyOptions.defaults().withPyramid(PyramidOptions.defaults()))) {
            pyramid.run();
        }
        assertThat(names(image + "/0")).isEqualTo("tczyx");
        try (OpenedSource opened = Sources.open(image)) {
            Multiscale written = Multiscale.of(opened.root().attributes());
            assertThat(written.levels().getFirst().scale()).containsExactly(30.0, 1.0, 1.5, 0.5, 0.25);
            assertThat(written.channels()).map(ImageChannel::name).containsExactly("DAPI", "Gfp µ");
        }
    }

    @Test
    void aRowPastFourGibibytesCostsItsOwnBytes() {
        Counters counters = Counters.create();
        try (OpenedSource huge =
                Sources.open(folder + "/huge.tif", ZarrOptions.readOnly().withCounters(counters))) {
            assertThat(huge.array().shape()).containsExactly(130, 2, 4096, 4096);
            long before = counters.bytesRead();
            assertThat(read(huge.array(), Region.of(new long[] {129, 1, 4095, 4093}, new long[] {1, 1, 1, 3})))
                    .containsExactly(0, 7, 0);
            assertThat(counters.bytesRead() - before).isEqualTo(3);
        }
    }

    @Test
    void severalImagesAreAGroup() {
        assertSame(folder + "/several.ome.tif/0", "several-0");
        assertSame(folder + "/several.ome.tif/1", "several-1");
        try (OpenedSource two = Sources.open(folder + "/two.tif")) {
            assertThat(two.arrays((_, _) -> {}).values().stream().map(array -> Arrays.toString(array.shape())))
                    .containsExactly("[4, 20, 7]", "[5, 7]");
        }
    }

    @Test
    void anyFileOfAnOmeSetOpensAllOfIt() {
        for (String path : List.of(
                "set",
                "set/c0.ome.tif",
                "set/c1.ome.tif",
                "set/*.tif",
                "companion",
                "companion/c1.ome.tif",
                "companion/all.companion.ome")) {
            assertSame(folder + "/" + path, "set");
        }
    }

    @Test
    void aFolderPatternOrZipOfPlanesIsAStack() throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("planes.zip")))) {
            for (int z = 1; z <= 12; z++) {
                zip.putNextEntry(new ZipEntry("z" + z + ".tif"));
                Files.copy(folder.resolve("planes/z" + z + ".tif"), zip);
            }
        }
        for (String path : List.of("planes", "planes/", "planes/z*.tif", "planes.zip", "planes.zip/z*")) {
            assertSame(folder + "/" + path, "planes");
        }
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            assertSame(server.url() + "/planes.zip", "planes");
            assertSame(server.url() + "/planes.zip/z*.tif", "planes");
        }
    }

    @Test
    void aKnownButUnsupportedCompressionIsNamed() {
        assertThatThrownBy(() -> Sources.open(folder + "/webp.tif"))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("webp.tif", "50001 (WebP)");
    }

    @Test
    void aTruncatedFileIsRefusedOnOpening() throws IOException {
        for (String name :
                List.of("imagej", "imagej-one-directory", "imagej-zlib", "ome", "pages", "libtiff-jpeg", "lzw-long")) {
            byte[] whole = Files.readAllBytes(Path.of(form(name)));
            Path cut = Files.write(folder.resolve("cut.tif"), Arrays.copyOf(whole, whole.length * 2 / 3));
            assertThatThrownBy(() -> Sources.open(cut.toString()), name)
                    .isInstanceOf(CorruptDataException.class)
                    .hasMessageContainingAll("cut.tif", "truncated", "has " + whole.length * 2 / 3 + " bytes");
        }
    }

    @Test
    void damageAnywhereReadsOrIsAnErrorOfOurs() throws IOException {
        Random random = new Random(7);
        int refused = 0;
        for (String name : List.of(
                "ome",
                "libtiff-jpeg",
                "libtiff-lzw",
                "imagej-rgb",
                "packed-12",
                "big-tiles-planar-packbits",
                "shaped")) {
            byte[] whole = Files.readAllBytes(Path.of(form(name)));
            for (int round = 0; round < 100; round++) {
                byte[] bytes = whole.clone();
                int near = random.nextInt(Math.min(400, bytes.length));
                bytes[random.nextBoolean() ? near : bytes.length - 1 - near] = (byte) random.nextInt();
                Path damaged = Files.write(folder.resolve("damaged.tif"), bytes);
                try (OpenedSource opened = Sources.open(damaged.toString())) {
                    opened.arrays((_, _) -> {})
                            .values()
                            .forEach(array -> read(
                                    array,
                                    Region.ofShape(Arrays.stream(array.shape())
                                            .map(extent -> Math.min(extent, 40))
                                            .toArray())));
                } catch (ZarrException e) {
                    assertThat(e).hasMessageContaining("damaged.tif");
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(70);
    }
}
