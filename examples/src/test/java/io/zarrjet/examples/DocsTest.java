package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the Java in the docs, each page in a JVM and a folder of its own. That folder also stands in for S3.
class DocsTest {
    private static final String IMPORTS = "import module java.base; import io.zarrjet.*; import io.zarrjet.codec.*;"
            + " import io.zarrjet.codec.Codec; import io.zarrjet.copy.*; import io.zarrjet.imglib2.*;"
            + " import io.zarrjet.compute.*; import io.zarrjet.dataset.*; import io.zarrjet.image.*;"
            + " import io.zarrjet.inspect.*; import io.zarrjet.io.*; import io.zarrjet.nd.*; import io.zarrjet.npy.*;"
            + " import io.zarrjet.openpmd.*; import io.zarrjet.search.*; import io.zarrjet.store.*; import net.imglib2.RandomAccessibleInterval;"
            + " import net.imglib2.type.numeric.integer.*; import net.imglib2.view.Views; ";

    @TempDir
    Path folder;

    @Test
    void everyPageWithJavaHasATestInThisModuleOrInSparks() throws IOException {
        assertThat(Page.all().stream().filter(page -> !page.blocks("java").isEmpty()))
                .extracting(page -> page.name().replace("docs/", "").replace(".md", ""))
                .containsExactly(
                        "README",
                        "codecs",
                        "compute",
                        "copy",
                        "datasets",
                        "hdf5",
                        "imglib2",
                        "join",
                        "library",
                        "ome-zarr",
                        "opening",
                        "openpmd",
                        "pyramids",
                        "remote",
                        "search",
                        "spark",
                        "stores");
    }

    @Test
    void theProgramInTheReadmePrintsWhatItsCommentSays() throws Exception {
        String program = javaIn("README.md");
        assertThat(program).contains("// " + run(program).strip() + "\n");
    }

    @Test
    void theFragmentsOfTheLibraryGuideRunInOrder() throws Exception {
        assertThat(runFragments(javaIn("docs/library.md"))).contains("100%");
        assertThat(array("scan.zarr").read("0, 63, 63:65").toIntArray()).containsExactly(7, 0);
        assertThat(array("video.zarr").read("42, 0, 0").getLong()).isEqualTo(42);
        assertThat(array("camera.zarr").shape()).containsExactly(50, 480, 640);
    }

    @Test
    void theCodecOfTheGuideIsFoundAndStoresInvertedBytes() throws Exception {
        List<Page.Block> blocks = new Page("docs/codecs.md").blocks("java");
        register("InvertProvider", "io.zarrjet.codec.CodecProvider", blocks.subList(1, 3));
        assertThat(blocks).hasSize(3);

        assertThat(runFragments(Page.inPlace(blocks.subList(0, 2)) + """
                        Zarr.newArray(DataType.INT8, 2).compressor(Compressor.of(CodecSpec.of("example.invert")))
                                .create("inverted.zarr").write(NdArray.of(new byte[] {1, 2}));
                        IO.print(Arrays.toString(Zarr.openArray("inverted.zarr").read().toByteArray()));
                        """)).isEqualTo("[1, 2]");
        assertThat(folder.resolve("inverted.zarr/c/0")).hasBinaryContent(new byte[] {~1, ~2});
        assertThat(array("weather.zarr").codecs().toString()).contains("bitround", "blosc");
        assertThat(array("packed.zarr").codecs().toString()).contains("cast_value");
    }

    @Test
    void aCopyInOneCallAndOneInStepsKeepTheValues() throws Exception {
        Samples.writeAll(folder);
        String opened = "ZarrCopy copy = ZarrCopy.open(\"daily.zarr\", \"steps.zarr\", options); ";
        runFragments(javaIn("docs/copy.md").replace("copy.prepare();", opened + "copy.prepare();"));
        for (String name : List.of("series.zarr", "steps.zarr")) {
            assertThat(array(name).chunkShape()[1]).isEqualTo(16);
            assertThat(array(name).read().toFloatArray())
                    .isEqualTo(array("daily.zarr").read().toFloatArray());
        }
    }

    @Test
    void aScanBecomesAPyramidAndAPreview() throws Exception {
        Samples.writeAll(folder);
        runFragments(javaIn("docs/pyramids.md"));
        assertThat(array("scan.ome.zarr/1").read("100, 0, 4:6").toIntArray()).containsExactly(7, 0);
        assertThat(array("preview.zarr").read("12, 0, 2:4").toIntArray()).containsExactly(7, 0);
    }

    @Test
    void aVolumeIsSummedUpProjectedAndCounted() throws Exception {
        Zarr.newArray(DataType.UINT16, 4, 5, 6)
                .chunks(2, 2, 2)
                .create(folder.resolve("scan.zarr"))
                .fill("1, 2", 7);
        assertThat(runFragments(javaIn("docs/compute.md")).lines()).containsExactly("7 0.0 [5, 6]", "6");
    }

    @Test
    void aSeriesIsSelectedByCoordinateAndDecoded() throws Exception {
        Samples.writeAll(folder);
        assertThat(runFragments(javaIn("docs/datasets.md")).lines()).containsExactly("2020-06-29T00:00:00 272.5", "84");
        assertThat(array("months.zarr/t2m").read().toDoubleArray()).containsOnly(272.5);
    }

    @Test
    void theZipOfTheStoresPageIsWrittenOnClosing() throws Exception {
        runFragments(javaIn("docs/stores.md"));
        assertThat(Zarr.openGroup(folder.resolve("scan.zip")).childNames()).containsExactly("raw");
    }

    @Test
    void aTileIsReadFromABucket() throws Exception {
        Samples.writeAll(folder);
        assertThat(runFragments(atEndOfTry(javaIn("docs/remote.md"), "IO.print(tile[9] + \" \" + tile[10]);")))
                .isEqualTo("7 0");
    }

    @Test
    void anImageIsFlippedAlongItsFastestAxis() throws Exception {
        Samples.writeAll(folder);
        assertThat(runFragments(javaIn("docs/imglib2.md")).lines())
                .containsExactly(
                        "200 [0.5, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0, 3.0, 0.0, 0.0, 1.0, 0.0]",
                        "100 [1.0, 0.0, 0.0, 0.25, 0.0, 1.0, 0.0, 3.25, 0.0, 0.0, 1.0, 0.0]");
        assertThat(array("flipped.zarr").read("100, 0, -11:-9").toIntArray()).containsExactly(0, 7);
    }

    @Test
    void theLevelForAPixelSizeIsPicked() throws Exception {
        Samples.writeAll(folder);
        assertThat(runFragments(javaIn("docs/ome-zarr.md")).strip()).isEqualTo("[70, 100] [1.0, 1.0]");
    }

    @Test
    void aPlaneAndTheFastParticlesAreReadFromASeries() throws Exception {
        Samples.writeAll(folder);
        String java = javaIn("docs/openpmd.md");
        int second = java.lastIndexOf("try (");
        String print = "IO.print(List.of(step.number(), z.length, values.size(), fast.size()));";
        assertThat(runFragments(atEndOfTry(java.substring(0, second), print) + java.substring(second)))
                .isEqualTo("[400, 6, 24, 2]");
    }

    @Test
    void anIndexedArrayIsSearched() throws Exception {
        try (ZarrArray scan = Zarr.newArray(DataType.INT32, 4, 6).chunks(2, 3).create(folder.resolve("scan.zarr"))) {
            scan.fill("3, 1:3", 7);
        }
        assertThat(runFragments(javaIn("docs/search.md")).lines()).containsExactly("[3, 1] 7");
    }

    @Test
    void aDatasetOfAnHdf5FileIsWrittenToAnArray() throws Exception {
        Samples.writeAll(folder);
        runFragments(javaIn("docs/hdf5.md"));
        assertThat(array("ey.zarr").read().toDoubleArray()).hasSize(120).containsOnly(1);
    }

    @Test
    void theMeshesOfAFileAreWalkedAndTheFormatOfTheGuideIsFound() throws Exception {
        Samples.writeAll(folder);
        List<Page.Block> blocks = new Page("docs/opening.md").blocks("java");
        register("BytesProvider", "io.zarrjet.copy.SourceProvider", blocks);
        Files.write(folder.resolve("a.bytes"), new byte[] {1, 2});
        String copy = "ZarrCopy.open(\"a.bytes\", \"a.zarr\", CopyOptions.defaults()).run();";
        assertThat(runFragments(Page.inPlace(blocks.subList(0, 1)) + copy)).matches("E/y (\\w{64})\\Rrho \\1\\R");
        assertThat(array("a.zarr").read().toByteArray()).containsExactly(1, 2);
    }

    /// Compiles a page's second block, and names it as a service's provider.
    private void register(String name, String service, List<Page.Block> blocks) throws IOException {
        JavaExample.compile(
                Files.writeString(folder.resolve(name + ".java"), IMPORTS + Page.inPlace(blocks.subList(1, 2))));
        Files.writeString(
                Files.createDirectories(folder.resolve("META-INF/services")).resolve(service), name);
    }

    private ZarrArray array(String name) {
        return Zarr.openArray(folder.resolve(name));
    }

    private static String javaIn(String page) {
        return Page.inPlace(new Page(page).blocks("java"));
    }

    private static String atEndOfTry(String java, String statement) {
        return new StringBuilder(java).insert(java.lastIndexOf('}'), statement).toString();
    }

    private String runFragments(String statements) throws Exception {
        return run(IMPORTS + "void main() throws Exception {" + statements + "}");
    }

    private String run(String program) throws Exception {
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            return JavaExample.run(new Session(folder, server.url()), program);
        }
    }
}
