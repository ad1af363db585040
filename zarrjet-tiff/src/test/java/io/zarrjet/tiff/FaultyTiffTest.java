package io.zarrjet.tiff;

import static io.zarrjet.tiff.SmallTiff.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.PyramidOptions;
import io.zarrjet.copy.Sources;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.io.ZarrException;
import io.zarrjet.testing.LoopbackServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultyTiffTest {
    @TempDir
    Path folder;

    private void assertRefused(SmallTiff tiff, String... words) throws IOException {
        String file = tiff.write(folder.resolve("in/a.tif"));
        assertThatThrownBy(() -> read(file))
                .isInstanceOf(ZarrException.class)
                .hasMessageContaining("a.tif")
                .hasMessageContainingAll(words);
    }

    private static SmallTiff ome(String prolog, String runs) {
        return new SmallTiff(1, 2)
                .described(
                        prolog + "<OME UUID='own'><Image><Pixels DimensionOrder='XYZCT' SizeX='2' SizeY='1' SizeZ='2'"
                                + " SizeC='1' SizeT='1'>" + runs + "</Pixels></Image></OME>");
    }

    private static SmallTiff secondPlaneIn(String name) {
        return ome("", "<TiffData IFD='0'/><TiffData FirstZ='1'><UUID FileName='" + name + "'>other</UUID></TiffData>");
    }

    @Test
    void aBrokenStructureIsNamed() throws IOException {
        assertRefused(new SmallTiff(1).followedBy(8), "loops back to byte 8");
        assertRefused(new SmallTiff(1).followedBy(5000), "a directory lies past the end", "5000", "201 bytes");
        assertRefused(new SmallTiff(1).tag(273, 5000), "page 0 lies past the end");
        assertRefused(new SmallTiff(1).tag(259, 5).tag(279, 5000), "strip 0 of page 0 lies past the end");
        assertRefused(new SmallTiff(1).tag(259, 4242), "compression 4242 (unknown)");
        assertRefused(new SmallTiff(1).tag(256, 0), "IMAGE_WIDTH) is 0");
        assertRefused(new SmallTiff(1).tag(257, 9).tag(278, 1), "needs 9 strips or tiles, but lists 1");
        assertRefused(new SmallTiff(1).tag(259, 8).tag(256, 1 << 30).tag(257, 1 << 30), "limit of 2 GiB");
        assertRefused(
                new SmallTiff(1)
                        .tag(322, 1 << 30)
                        .tag(323, 1 << 30)
                        .tag(258, 128)
                        .tag(339, 6)
                        .tag(273, 0)
                        .tag(279, 0),
                "1073741824");
    }

    @Test
    void aCompressedStripThatDoesNotFitInMemoryIsRefusedAndNotDecodedForEachPart() throws IOException {
        String file = new SmallTiff(1).tag(259, 8).tag(256, 9000).tag(257, 9000).write(folder.resolve("strip.tif"));
        CopyOptions little = CopyOptions.defaults().withMaxMemory(64 << 20);
        for (CopyOptions options : List.of(little, little.withPyramid(PyramidOptions.defaults()))) {
            assertThatThrownBy(() -> ZarrCopy.open(file, folder + "/out.zarr", options))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("the smallest that works");
        }
    }

    @Test
    void aStripThatEndsEarlyGivesNoZeros() throws IOException {
        assertRefused(new SmallTiff(0, 7).tag(259, 32773), "decodes to 1 bytes, but must have 2");
        assertRefused(new SmallTiff(0x80, 0x7f, 0xff).tag(259, 5), "LZW data is damaged");
        assertRefused(new SmallTiff(0xff, 0xd8, 0xff).tag(259, 7), "JPEG data is damaged");
    }

    @Test
    void xmlBringsInNoOtherFile() throws IOException {
        Files.writeString(folder.resolve("outside.xml"), "<TiffData IFD='0'/>");
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            String url = server.url() + "/outside.xml";
            assertRefused(ome("<!DOCTYPE OME [<!ENTITY e SYSTEM '" + url + "'>]>", "&e;"), "DOCTYPE");
            assertRefused(ome("<!DOCTYPE OME SYSTEM '" + url + "'>", ""), "DOCTYPE");
            assertThat(server.requests()).isEmpty();
        }
        assertRefused(ome("", "<TiffData>"), "OME-XML is invalid");
        assertRefused(ome("<!DOCTYPE OME [\u0001]>", ""), "DOCTYPE");
    }

    @Test
    void planesComeOnlyFromTheFilesOwnFolder() throws IOException {
        String outside = new SmallTiff(3, 4).write(folder.resolve("b.tif"));
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("in")).resolve("link.tif"), Path.of(outside));
        for (String name : List.of("../b.tif", outside, "link.tif")) {
            assertRefused(secondPlaneIn(name), name, "outside its folder");
        }
        assertRefused(secondPlaneIn("b.tif"), "\"b.tif\", which is missing");
        new SmallTiff(3, 4).write(folder.resolve("in/b.tif"));
        assertThat(read(folder.resolve("in/a.tif"))).containsExactly(1, 2, 3, 4);
    }

    @Test
    void aListedPlaneMustExistAndAnUnlistedOneIsCounted() throws IOException {
        assertRefused(ome("", "<TiffData/>"), "needs page 1");
        assertRefused(ome("", "<TiffData FirstZ='2'/>"), "puts a plane at [0, 0, 2]");
        String sparse = ome("", "<TiffData FirstZ='1' IFD='0'/>").write(folder.resolve("sparse.tif"));
        assertThat(read(sparse)).containsExactly(0, 0, 1, 2);
        try (OpenedSource opened = Sources.open(sparse)) {
            assertThat(opened.root().attributes().get("tiff")).asString().contains("unrecorded_planes=1");
        }
    }
}
