package io.zarrjet.copy;

import static io.zarrjet.copy.Fixtures.assertSame;
import static io.zarrjet.copy.Fixtures.filled;
import static io.zarrjet.copy.Fixtures.ints;
import static io.zarrjet.copy.Fixtures.keys;
import static io.zarrjet.copy.Fixtures.ramp;
import static io.zarrjet.copy.Pyramids.AUTO;
import static io.zarrjet.copy.Pyramids.assertLevels;
import static io.zarrjet.copy.Pyramids.imageOf;
import static io.zarrjet.copy.Pyramids.make;
import static io.zarrjet.copy.Pyramids.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.io.NodeExistsException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Downsampling;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.PlainDownsampling;
import io.zarrjet.ome.OmeGroup;
import io.zarrjet.ome.metadata.Calibration;
import io.zarrjet.ome.metadata.ImageAxis;
import io.zarrjet.ome.metadata.ImageChannel;
import io.zarrjet.ome.metadata.ImageLevel;
import io.zarrjet.ome.metadata.Multiscale;
import io.zarrjet.store.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What a pyramid says of its axes, levels, channels and labels.
class PyramidImageTest {
    @TempDir
    Path folder;

    private static SourceNode named(NdArray values, String axes, Map<String, ?> attributes) {
        return new SourceNode.Array(values, attributes, List.of(axes.split("")));
    }

    private static CopyPlan plan(DataType type, CopyOptions options, long... shape) {
        try (ZarrCopy copy =
                ZarrCopy.open(Zarr.newArray(type, shape).create(Store.memory()), Store.memory(), options)) {
            return copy.plan();
        }
    }

    @Test
    void axesSizesAndChannelsComeFromTheSourceAndACoarseAxisWaits() {
        Calibration calibration = new Calibration(
                Map.of(
                        "z", new Calibration.PixelSize(2, "micrometer"),
                        "y", new Calibration.PixelSize(500, "nanometer"),
                        "x", new Calibration.PixelSize(500, "nanometer"),
                        "t", new Calibration.PixelSize(30, "second")),
                List.of(new ImageChannel("DAPI", "0000FF"), new ImageChannel(null, null)));
        NdArray values = ramp(5, 2, 3, 21, 30);
        ZarrGroup group = make(named(values, "zctyx", calibration.attributes()), options(AUTO.withLevels(4)));

        Multiscale image = imageOf(group);
        assertThat(image.axes().get(0)).isEqualTo(new ImageAxis("t", "time", "second"));
        assertThat(group.array("2").dimensionNames()).containsExactly("t", "c", "z", "y", "x");
        assertThat(image.levels().get(2).scale()).containsExactly(30.0, 1.0, 2.0, 2000.0, 2000.0);
        assertThat(image.levels().get(3).scale()).containsExactly(30.0, 1.0, 4.0, 4000.0, 4000.0);
        assertThat(image.levels().get(3).translation()).containsExactly(0.0, 0.0, 1.0, 1750.0, 1750.0);
        assertThat(image.channels()).extracting(ImageChannel::name).containsExactly("DAPI", "Channel 1");
        assertThat(image.channels()).extracting(ImageChannel::color).containsExactly("0000FF", "FF00FF");
        assertThat(image.channels().get(1).range().start()).isEqualTo(100 + 3 * 21 * 30);
        assertThat(group.array("0").attributes()).isEmpty();
        assertLevels(group, values.transpose(2, 1, 0, 3, 4), Downsampling.MEAN);
    }

    @Test
    void aStoredArrayInAnotherOrderIsReadOnceAndOptionsFollowItsOrder() {
        SpyStore from = SpyStore.of(false);
        ZarrArray source = filled(ints(30, 20, 9).chunks(8, 20, 3).attributes(Map.of("lens", "40x")), from);
        PyramidOptions pyramid = AUTO.withAxes("XYZ")
                .withScale(1, 2, 3)
                .withUnit("um")
                .withFactors(3, 2, 1)
                .withLevels(2);
        ZarrGroup group = make(SourceNode.of(source), options(pyramid.withMethod(Downsampling.NEAREST)));
        assertThat(from.openedBeforeTheLastLook()).containsExactlyInAnyOrderElementsOf(from.stored);
        assertThat(imageOf(group).levels().get(1)).isEqualTo(ImageLevel.of("1", new double[] {3, 4, 3}));
        assertThat(imageOf(group).axes()).extracting(ImageAxis::unit).containsOnly("micrometer");
        assertThat(group.array("0").attributes()).containsEntry("lens", "40x");
        assertLevels(group, source.read().transpose(2, 1, 0), Downsampling.NEAREST);
    }

    @ParameterizedTest
    @CsvSource({"1", "2", "4", "6"})
    void theSamplesOfEachChannelBecomeChannels(long chunk) {
        NdArray values = PlainDownsampling.random(DataType.UINT8, new long[] {2, 9, 11, 3}, new Random(1));
        ZarrGroup group = make(
                named(values, "cyxs", Map.of()), options(AUTO.withLevels(2)).withChunks(chunk, 4, 4));
        NdArray expected = NdArray.allocate(DataType.UINT8, 2, 3, 9, 11);
        expected.copyFrom(values.transpose(0, 3, 1, 2));
        assertLevels(group, expected.reshape(6, 9, 11), Downsampling.MEAN);
        ImageChannel fifth = imageOf(group).channels().get(4);
        assertThat(List.of(fifth.name(), fifth.color(), fifth.range().max()))
                .containsExactly("Channel 1 Green", "00FF00", 255.0);
    }

    @Test
    void theColoursOfATiffFileAreKeptOrTheirLossIsSaid() {
        NdArray values = PlainDownsampling.random(DataType.UINT8, new long[] {9, 11, 3}, new Random(1));
        ZarrGroup rgb = make(named(values, "yxc", Map.of("tiff", Map.of("photometric", 2))), options(AUTO));
        assertThat(imageOf(rgb).channels())
                .extracting(ImageChannel::color)
                .containsExactly("FF0000", "00FF00", "0000FF");

        SourceNode indexed = named(values, "zyx", Map.of("tiff", Map.of("photometric", 3)));
        Store to = Store.memory();
        try (ZarrCopy copy = ZarrCopy.open(indexed, to, options(AUTO.withLevels(2)))) {
            assertThat(copy.warnings()).singleElement().asString().contains("palette");
            copy.run();
        }
        assertLevels(Zarr.openGroup(to), values, Downsampling.MODE);
    }

    @Test
    void aGuessAtTheAxesIsSaid() {
        for (long[] shape : new long[][] {{9, 8, 3}, {2, 5, 9, 8}, {5, 9, 8}}) {
            SourceNode source = new SourceNode.Array(NdArray.allocate(DataType.UINT8, shape));
            try (ZarrCopy copy = ZarrCopy.open(source, Store.memory(), options(AUTO))) {
                assertThat(String.join("", copy.warnings()).replaceAll(".* ", ""))
                        .isEqualTo(shape[0] == 9 ? "yxs" : shape[0] == 2 ? "czyx" : "");
            }
        }
    }

    @Test
    void levelsGoOnUntilOneIsAboutAChunk() {
        List<CopyPlan.Array> volume =
                plan(DataType.UINT16, options(AUTO), 512, 1024, 1024).arrays();
        assertThat(volume.getFirst().chunks()).containsExactly(32L, 128L, 128L);
        assertThat(volume.getFirst().shards()).containsExactly(128L, 512L, 512L);
        assertThat(volume.getLast().shape()).containsExactly(32L, 64L, 64L);
        List<CopyPlan.Array> slide =
                plan(DataType.UINT8, options(AUTO), 30_000, 70_000).arrays();
        assertThat(slide.getFirst().chunks()).containsExactly(512L, 512L);
        assertThat(slide.getLast().shape()).containsExactly(118L, 274L);
        assertThat(plan(DataType.UINT8, options(AUTO), 100, 100).arrays()).hasSize(1);
    }

    @Test
    void givenChunksAndShardsHoldForAllLevels() {
        CopyOptions options = options(AUTO.withLevels(3));
        assertThat(plan(DataType.UINT8, options.withChunks(8, 64, 64), 2, 20, 100, 100)
                        .arrays())
                .allMatch(level -> level.chunks().equals(List.of(1L, 8L, 64L, 64L))
                        && level.shards().isEmpty());
        assertThat(plan(DataType.UINT8, options.withShards(1000, 1500), 3000, 4000)
                        .arrays())
                .allMatch(level -> level.chunks().equals(List.of(500L, 500L))
                        && level.shards().equals(List.of(1000L, 1500L)));
        assertThat(plan(DataType.UINT8, options.withShards("none"), 9000, 9000).arrays())
                .allMatch(level -> level.shards().isEmpty());
    }

    @Test
    void anImageIsMadeAnewFromItsFullLevelInTheOtherVersion() {
        NdArray values = ramp(2, 21, 30);
        ZarrGroup old = make(
                named(values, "cyx", Map.of()),
                options(AUTO.withScale(3, 4).withUnit("nm")).withZarrFormat(2));
        assertThat(keys(old.store())).contains(".zattrs", "0/1/0/0");
        assertThat(old.attributes().get("multiscales").toString()).contains("version=0.4");
        ZarrGroup again = make(SourceNode.of(old), options(AUTO.withLevels(3)));
        assertThat(again.zarrFormat()).isEqualTo(3);
        assertThat(imageOf(again).axes()).isEqualTo(imageOf(old).axes());
        assertThat(imageOf(again).channels()).isEqualTo(imageOf(old).channels());
        assertThat(imageOf(again).levels().get(2).scale()).containsExactly(1.0, 12.0, 16.0);
        assertLevels(again, values, Downsampling.MEAN);
    }

    @ParameterizedTest
    @CsvSource({"2, image", "3, image", "3, image.zip"})
    void labelsJoinAnImageWithItsLevels(int format, String name) {
        Path image = folder.resolve(name);
        ints(2, 6, 21, 30)
                .dimensionNames("c", "z", "y", "x")
                .create(folder.resolve("raw"))
                .write(ramp(2, 6, 21, 30));
        CopyOptions first = options(AUTO.withLevels(3).withScale(2, 1, 1))
                .withZarrFormat(format)
                .withConsolidate(true);
        Fixtures.copy(folder.resolve("raw"), image, first);
        NdArray cells = PlainDownsampling.random(DataType.UINT64, new long[] {6, 21, 30}, new Random(2));
        Zarr.newArrayLike(cells).create(folder.resolve("cells")).write(cells);

        for (String label : List.of("cells", "nuclei", "cells")) {
            Fixtures.copy(
                    folder.resolve("cells"),
                    image,
                    options(AUTO.withLabels(label)).withOverwrite(true));
        }

        try (ZarrGroup group = Zarr.openGroup(image)) {
            assertThat(new OmeGroup(group.group("labels").attributes()).labels())
                    .containsExactly("cells", "nuclei");
            ZarrGroup label = group.group("labels/cells");
            assertThat(imageOf(label).isLabel()).isTrue();
            assertThat(imageOf(label).levels()).isEqualTo(imageOf(group).levels());
            assertLevels(label, cells.reshape(1, 6, 21, 30), Downsampling.MODE);
            assertSame(group.array("0").read(), ramp(2, 6, 21, 30));
        }
        assertThatThrownBy(() -> Fixtures.copy(folder.resolve("cells"), image, options(AUTO.withLabels("cells"))))
                .isInstanceOf(NodeExistsException.class);
    }

    @Test
    void labelsThatDoNotFitAreRefusedAndChangeNothing() {
        Path image = folder.resolve("image");
        Path raw = folder.resolve("raw");
        ints(21, 30).create(raw).write(ramp(21, 30));
        ints(21, 31).create(folder.resolve("wide"));
        Zarr.newArray(DataType.FLOAT32, 21, 30).create(folder.resolve("real"));
        Fixtures.copy(raw, image, options(AUTO));
        List<String> before = keys(Zarr.open(image).store());
        PyramidOptions labels = AUTO.withLabels("cells");
        assertThatThrownBy(() -> Fixtures.copy(folder.resolve("wide"), image, options(labels)))
                .hasMessageContaining("do not fit");
        assertThatThrownBy(() -> Fixtures.copy(folder.resolve("real"), image, options(labels)))
                .hasMessageContaining("integers");
        assertThatThrownBy(() -> Fixtures.copy(raw, image, options(labels.withLevels(2))))
                .hasMessageContaining("from their image");
        assertThatThrownBy(() -> Fixtures.copy(raw, image, options(labels.withMethod(Downsampling.MEAN))))
                .hasMessageContaining("averaged");
        assertThatThrownBy(() -> Fixtures.copy(raw, image, options(labels).withZarrFormat(2)))
                .hasMessageContaining("format");
        assertThatThrownBy(() -> Fixtures.copy(raw, folder.resolve("none"), options(labels)))
                .hasMessageContaining("none");
        assertThatThrownBy(() -> AUTO.withLabels("../0")).hasMessageContaining("cannot be the name");
        assertThat(keys(Zarr.open(image).store())).isEqualTo(before);
        assertThat(folder.resolve("none")).doesNotExist();
    }

    @Test
    void whatIsNoImageOrDoesNotSuitItIsRefused() {
        assertThatThrownBy(() -> plan(DataType.UINT8, options(AUTO), 9)).hasMessageContaining("is no image");
        assertThatThrownBy(() -> plan(DataType.UINT8, options(AUTO), 2, 2, 2, 2, 2, 2))
                .hasMessageContaining("is no image");
        assertThatThrownBy(() -> plan(DataType.UINT8, options(AUTO), 0, 9)).hasMessageContaining("empty");
        assertThatThrownBy(() -> plan(DataType.COMPLEX64, options(AUTO), 9, 9)).hasMessageContaining("complex64");
        assertThatThrownBy(() -> plan(DataType.UINT8, options(AUTO.withAxes("zyx")), 9, 9))
                .hasMessageContaining("do not fit");
        assertThatThrownBy(() -> plan(DataType.UINT8, options(AUTO.withScale(1, 1, 1)), 9, 9))
                .hasMessageContaining("axes yx");
        assertThatThrownBy(() -> plan(DataType.UINT8, options(AUTO.withFactors(2, 2, 2, 2)), 9, 9, 9, 9))
                .hasMessageContaining("only space");
        assertThatThrownBy(() -> AUTO.withAxes("zzx")).hasMessageContaining("different letters");
        SourceNode array = new SourceNode.Array(ramp(4, 4));
        SourceNode two = new SourceNode.Group(Map.of(), Map.of("a", array, "b", array));
        assertThatThrownBy(() -> make(two, options(AUTO)))
                .hasMessageContaining("several images")
                .hasMessageContaining("\"b\"");
    }

    @Test
    void anImageIsNeverWrittenOverItsSource() {
        ints(21, 30).create(folder.resolve("raw")).write(ramp(21, 30));
        Path image = folder.resolve("image");
        Fixtures.copy(folder.resolve("raw"), image, options(AUTO));
        assertThatThrownBy(() ->
                        Fixtures.copy(image.resolve("0"), image, options(AUTO).withOverwrite(true)))
                .hasMessageContaining("overlaps");
        assertThatThrownBy(() -> Fixtures.copy(folder.resolve("raw"), image, options(AUTO)))
                .isInstanceOf(NodeExistsException.class);
        assertSame(Zarr.openGroup(image).array("0").read(), ramp(21, 30));
    }
}
