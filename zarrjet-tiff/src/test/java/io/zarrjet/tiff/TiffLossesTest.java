package io.zarrjet.tiff;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.Derivation;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.PyramidOptions;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.copy.Sources;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.dataset.Variable;
import io.zarrjet.inspect.Verification;
import io.zarrjet.join.Concatenation;
import io.zarrjet.kerchunk.Kerchunk;
import io.zarrjet.testing.Python;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What a file holds and its array does not is named.
@Tag("peers")
class TiffLossesTest {
    private static final CopyOptions PYRAMID = CopyOptions.defaults().withPyramid(PyramidOptions.defaults());

    private static final String FILES = """
            import os, sys, numpy as np
            from tifffile import TiffWriter, imwrite, tiffcomment
            os.chdir(sys.argv[1])
            stack = np.arange(6 * 20 * 30, dtype="uint16").reshape(6, 20, 30)
            def changed(name, old, new, data=stack, **options):
                imwrite(name, data, **options)
                tiffcomment(name, tiffcomment(name).replace(old, new))
            zyx = {"axes": "ZYX"}
            imwrite("clean.ome.tif", stack, metadata=zyx)
            imwrite("clean-imagej.tif", stack, imagej=True, metadata=zyx | {"xorigin": 0.0})
            imwrite("clean-jpeg.tif", np.zeros((2, 32, 32, 3), "uint8"), compression="jpeg")
            imwrite("channels.ome.tif", stack.reshape(2, 3, 20, 30), metadata={"axes": "CZYX"})
            imwrite("labels.tif", stack[:3] % 5, photometric="minisblack")
            changed("unrecorded.ome.tif", 'SizeZ="6"', 'SizeZ="8"', metadata=zyx)
            changed("unlisted.ome.tif", '="6"', '="4"', metadata=zyx)
            changed("short.tif", "=6", "=7", imagej=True, metadata=zyx, compression="zlib")
            with TiffWriter("levels.ome.tif") as out:
                out.write(stack, subifds=1, metadata=zyx)
                out.write(stack[:, ::2, ::2], subfiletype=1)
            with TiffWriter("thumbnail.tif") as out:
                out.write(stack)
                out.write(stack[0, ::4, ::4], subfiletype=1)
            with TiffWriter("frames.tif") as out:
                for number, plane in enumerate(stack):
                    out.write(plane, description=f"time = {number}", metadata=None)
            imwrite("private.tif", stack, extratags=[(65000, "s", 0, "a", True), (65001, "H", 1, 3, False)])
            imwrite("overlay.tif", stack, imagej=True, metadata=zyx | {"Overlays": [b"Iout" + bytes(60)]})
            imwrite("turned.tif", stack, extratags=[(274, "H", 1, 3, True)])
            imwrite("function.tif", stack, imagej=True, metadata=zyx | {"cf": 0, "c0": -32768, "c1": 1})
            imwrite("origin.tif", stack, imagej=True, metadata=zyx | {"xorigin": 0.5})
            imwrite("angles.ome.tif", stack.reshape(2, 3, 20, 30), photometric="minisblack", metadata={"axes": "AZYX"})
            os.mkdir("zoom")
            for z in range(3):
                imwrite(f"zoom/z{z}.tif", stack[z], resolution=(500 + z, 500 + z), resolutionunit=3)
            """;

    @TempDir
    static Path folder;

    @BeforeAll
    static void writeFiles() {
        Python.run("tiff", FILES, folder);
    }

    private static List<String> warnings(String name, CopyOptions options) {
        try (ZarrCopy copy = ZarrCopy.open(folder + "/" + name, folder + "/out.zarr", options)) {
            return copy.warnings();
        }
    }

    @Test
    void aFileThatLosesNothingGivesNoWarning() {
        for (String name : List.of("clean.ome.tif", "clean-imagej.tif", "clean-jpeg.tif")) {
            assertThat(warnings(name, CopyOptions.defaults())).as(name).isEmpty();
            assertThat(warnings(name, PYRAMID)).as(name).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "unrecorded.ome.tif | no page for 2 of the 8 planes, which read as zeros",
                "short.tif | counts 7 planes, but the file has 6",
                "zoom | z1.tif: its pixels have another size"
            })
    void doubtsAboutTheArrayReachEveryReader(String name, String words) {
        assertThat(Verification.check(folder + "/" + name, ZarrOptions.readOnly(), _ -> {}, (_, _) -> {})
                        .warnings())
                .singleElement()
                .asString()
                .contains(name, words);
        try (Variable variable = Variable.open(folder + "/" + name)) {
            assertThat(variable.warnings()).singleElement().asString().contains(name, words);
        }
        assertThat(warnings(name, CopyOptions.defaults()))
                .singleElement()
                .asString()
                .contains(words);
        assertThat(warnings(name, PYRAMID)).anyMatch(warning -> warning.contains(words));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "levels.ome.tif | coarser levels",
                "unlisted.ome.tif | pages that the OME-XML does not list",
                "thumbnail.tif | thumbnails or reduced pages",
                "frames.tif | the descriptions of later planes",
                "private.tif | the tags 65000, 65001",
                "overlay.tif | ImageJ's overlays"
            })
    void onlyACopyNamesWhatStaysBehind(String name, String what) {
        String expected = "/: not taken from the TIFF: " + what;
        assertThat(warnings(name, CopyOptions.defaults())).containsExactly(expected);
        assertThat(warnings(name, PYRAMID)).containsExactly(expected);
        SourceRecipe derived =
                SourceRecipe.of(folder + "/" + name).then((source, _) -> Derivation.of(source.root(), "same"));
        try (ZarrCopy copy = ZarrCopy.open(derived, folder + "/out.zarr", CopyOptions.defaults());
                OpenedSource opened = Sources.open(folder + "/" + name)) {
            assertThat(copy.warnings()).containsExactly(expected);
            assertThat(opened.warnings()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "turned.tif, turned or mirrored",
        "function.tif, calibrates",
        "origin.tif, origin",
        "angles.ome.tif, further axes"
    })
    void aPyramidNamesWhatOnlyTheTagsSay(String name, String words) {
        assertThat(warnings(name, CopyOptions.defaults())).isEmpty();
        assertThat(warnings(name, PYRAMID)).singleElement().asString().contains(words);
    }

    @Test
    void aJoinWarnsOfALaterFile() {
        List<SourceRecipe> parts =
                List.of(SourceRecipe.of(folder + "/clean.ome.tif"), SourceRecipe.of(folder + "/unrecorded.ome.tif"));
        assertThat(Concatenation.of(parts, "z", ZarrOptions.readOnly()).warnings())
                .anyMatch(warning -> warning.contains("unrecorded.ome.tif: the OME-XML lists no page"));
    }

    @Test
    void referencesWarnOfPlanesThatTheyLack() throws IOException {
        List<String> files = List.of(folder + "/unrecorded.ome.tif");
        assertThat(Kerchunk.write(files, ZarrOptions.readOnly(), OutputStream.nullOutputStream()))
                .singleElement()
                .asString()
                .contains("lists no page");
    }

    @Test
    void uncompressedLabelsMayLackTheChannelsOfTheirImage() {
        String image = folder + "/image.zarr";
        try (ZarrCopy copy = ZarrCopy.open(folder + "/channels.ome.tif", image, PYRAMID)) {
            copy.run();
        }
        CopyOptions labels = PYRAMID.withPyramid(PyramidOptions.defaults().withLabels("cells"));
        try (ZarrCopy copy = ZarrCopy.open(folder + "/labels.tif", image, labels)) {
            copy.run();
        }
        assertThat(SmallTiff.read(image + "/labels/cells/0")).isEqualTo(SmallTiff.read(folder + "/labels.tif"));
    }
}
