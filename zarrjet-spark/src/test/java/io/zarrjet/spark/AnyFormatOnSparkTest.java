package io.zarrjet.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.DataType;
import io.zarrjet.spark.testing.Cluster;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Spark reads [io.zarrjet.testing.ToyFormat] without knowing it.
class AnyFormatOnSparkTest {
    @TempDir
    Path folder;

    private String file;

    @BeforeEach
    void writeFile() throws IOException {
        file = Files.writeString(folder.resolve("a.toy"), "sea/t = 1 2 3; 4 5 6\nsea/u = 7 8 9; 10 11 12\nbad = ?")
                .toString();
    }

    private static Dataset<Row> load(String location) {
        return Cluster.spark().read().format("zarr").load(location);
    }

    @Test
    void aGroupAndAnArrayAreTables() {
        Dataset<Row> sea = load(file + "/sea");
        assertThat(sea.columns()).containsExactly("y", "x", "t", "u");
        assertThat(sea.where("y = 1 AND x IN (0, 2)").collectAsList())
                .map(row -> row.mkString(" "))
                .containsExactly("1 0 4 10", "1 2 6 12");
        assertThat(load(file + "/sea/u").collectAsList())
                .map(row -> row.getInt(2))
                .containsExactly(7, 8, 9, 10, 11, 12);
        assertThatThrownBy(() -> load(file)).hasMessageContaining(file + "/bad: a table holds only digits");
    }

    @Test
    void aFolderOfTiffPlanesIsATable() throws IOException {
        for (int z = 9; z <= 10; z++) {
            BufferedImage plane = new BufferedImage(2, 1, BufferedImage.TYPE_USHORT_GRAY);
            plane.getRaster().setSample(1, 0, 0, z);
            ImageIO.write(plane, "tiff", folder.resolve("z" + z + ".tif").toFile());
        }
        assertThat(load(folder + "/z*.tif").where("x = 1").collectAsList())
                .map(row -> row.mkString(" "))
                .containsExactly("0 0 1 9", "1 0 1 10");
    }

    @Test
    void aMapReadsAMemberWithZerosPastItsEdges() {
        ZarrArray out = Zarr.newArray(DataType.INT32, 2, 3).chunks(1, 3).create(folder.resolve("out"));
        BlockMap.of(file + "/sea/t", out.location()).halo(0, 1).run(Cluster.spark(), (_, input, output) -> {
            for (long x = 0; x < 3; x++) {
                output.set(input.getLong(0, x) + input.getLong(0, x + 2), 0, x);
            }
        });
        assertThat(out.read().toIntArray()).containsExactly(2, 4, 2, 5, 10, 5);
    }

    @Test
    void everyJobPassesOnWhatItsSourceWarnsOf() throws IOException {
        // A set of references whose only Parquet file is absent.
        Path lossy = Files.createDirectory(folder.resolve("a.parq"));
        Files.writeString(lossy.resolve(".zmetadata"), """
                {"record_size": 5, "metadata": {".zgroup": {"zarr_format": 2}, "t/.zarray": {"zarr_format": 2,
                 "shape": [2], "chunks": [2], "dtype": "|u1", "fill_value": 9, "order": "C", "compressor": null,
                 "filters": null}}}""");
        String source = lossy + "/t";
        String copy = folder.resolve("copy").toString();
        assertThat(List.of(
                        SparkCopy.run(Cluster.spark(), source, copy, CopyOptions.defaults())
                                .warnings(),
                        BlockMap.of(source, copy)
                                .run(Cluster.spark(), (_, in, out) -> out.copyFrom(in))
                                .warnings(),
                        SparkReduce.of(source).view(Variable::decoded).warnings()))
                .allSatisfy(warnings ->
                        assertThat(warnings).singleElement().asString().contains("t/refs.0.parq"));
    }
}
