package io.zarrjet.tiff;

import static io.zarrjet.tiff.SmallTiff.names;
import static io.zarrjet.tiff.SmallTiff.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.copy.Sources;
import io.zarrjet.store.StoreOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileSeriesTest {
    @TempDir
    Path folder;

    /// Each file has one pixel, which is its place among the names.
    private int[] write(String names) throws IOException {
        String[] each = names.split(" ");
        for (int i = 0; i < each.length; i++) {
            new SmallTiff(i).write(folder.resolve(each[i].contains(".") ? each[i] : each[i] + ".tif"));
        }
        return IntStream.range(0, each.length).toArray();
    }

    @ParameterizedTest
    @CsvSource({
        "z8 z9 z10 Z11.TIFF, zyx",
        "2024_t0 2024_t1, tyx",
        "a0 a10 a20 a30, zyx",
        "dapi GFP rfp, zyx",
        "ch405 ch488 ch640, cyx",
        "t1_c0_z9 t1_c0_z10 t1_c1_z9 t1_c1_z10, czyx",
        "235959_1 000004_2 000011_3, zyx"
    })
    void filesAreStackedByTheirNumbers(String names, String axes) throws IOException {
        int[] order = write(names);
        Files.writeString(folder.resolve("._z9.tif"), "left by macOS");
        Files.writeString(folder.resolve("notes.txt"), "no plane");
        assertThat(read(folder)).containsExactly(order);
        assertThat(names(folder)).isEqualTo(axes);
    }

    @ParameterizedTest
    @CsvSource({
        "z008 z009 z011, '\"z010.tif\" is missing'",
        "z1 z3, '\"z2.tif\" is missing'",
        "a0 a10 a30 a40, '\"a20.tif\" is missing'",
        "t0_z0 t0_z1 t1_z0, '\"t1_z1.tif\" is missing'",
        "t0_z1 t1_z0 t1_z1, '\"t0_z0.tif\" is missing'",
        "z1 z2 overview, '\"overview.tif\" is not named like \"z1.tif\"'",
        "z1 z01 z2, have the same number",
        "r0_q0 r0_q1 r1_q0 r1_q1, vary in several numbers"
    })
    void namesThatMakeNoStackAreShown(String names, String message) throws IOException {
        write(names);
        assertThatThrownBy(() -> Sources.open(folder.toString())).hasMessageContainingAll(folder.toString(), message);
    }

    @Test
    void aPatternChooses() throws IOException {
        write("z1 z2 overview");
        assertThat(read(folder + "/z?.tif")).containsExactly(0, 1);
        assertThatThrownBy(() -> read(folder + "/t*.tif")).hasMessageContainingAll("t*.tif", "no file matches");
    }

    @Test
    void aPlaneOfAnotherSizeOrTypeIsNamedButOneOfAnotherCompressionReads() throws IOException {
        write("z1 z2 z3");
        Path odd = folder.resolve("z2.tif");
        new SmallTiff(1, 2).write(odd);
        assertThatThrownBy(() -> Sources.open(folder.toString()))
                .hasMessageContainingAll("z2.tif: this plane is [1, 2] of uint8", "z1.tif is [1, 1] of uint8");
        new SmallTiff(1).tag(339, 2).write(odd);
        assertThatThrownBy(() -> Sources.open(folder.toString())).hasMessageContainingAll("z2.tif", "of int8");
        Files.write(odd, new byte[0]);
        assertThatThrownBy(() -> Sources.open(folder.toString())).hasMessageContaining("z2.tif: this is no TIFF file");
        new SmallTiff(0, 9).tag(256, 1).tag(259, 32773).write(odd);
        assertThat(read(folder)).containsExactly(0, 9, 2);
    }

    @Test
    void theVersionFollowsEveryPlaneAndNothingElse() throws IOException {
        write("z1 z2");
        String before = version();
        Files.createDirectory(folder.resolve("out.zarr"));
        assertThat(version()).isEqualTo(before);
        Files.setLastModifiedTime(folder.resolve("z2.tif"), FileTime.fromMillis(0));
        assertThat(version()).isNotEqualTo(before);
    }

    private String version() {
        try (SourceTree tree = new TiffProvider().open(folder + "/*.tif", StoreOptions.defaults())) {
            return tree.version();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                ".zmetadata | {\"record_size\": 5, \"metadata\": {}} | zarrjet-parquet",
                "refs/branch.main/ref.json | {} | zarrjet-icechunk"
            })
    void aPictureDoesNotMakeAnArchiveAStack(String mark, String text, String module) throws IOException {
        int[] order = write("z0 z1");
        Files.createDirectories(folder.resolve("snapshots"));
        assertThat(read(folder)).containsExactly(order);
        Files.createDirectories(folder.resolve(mark).getParent());
        Files.writeString(folder.resolve(mark), text);
        assertThatThrownBy(() -> read(folder)).hasMessageContaining("needs the module io.zarrjet:" + module);
        assertThat(read(folder + "/z?.tif")).containsExactly(order);
    }

    @Test
    void aFileLooksForNoCoordinatesAmongItsNeighbours() throws IOException {
        write("z0 z1");
        try (OpenedSource plane = Sources.open(folder + "/z0.tif")) {
            assertThat(plane.openParent(ZarrOptions.readOnly())).isNull();
        }
    }
}
