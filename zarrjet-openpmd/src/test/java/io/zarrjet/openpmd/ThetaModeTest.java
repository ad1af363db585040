package io.zarrjet.openpmd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.zarrjet.copy.CopyOptions;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.nd.NdArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What the standard says of thetaMode, where openPMD-viewer is no guide.
class ThetaModeTest {
    @TempDir
    Path folder;

    /// A series with the mesh `E`, whose component `r` has the data, and whose `t` is the same.
    private Path series(String attributes, String data) throws IOException {
        return Files.writeString(
                folder.resolve("series.json"), """
                {"attributes": {"openPMD": "1.1.0", "meshesPath": "meshes/"},
                 "data": {"0": {"meshes": {"E": {"attributes": {"geometry": "thetaMode", %s},
                   "r": {"data": %s, "datatype": "DOUBLE"}, "t": {"data": %s, "datatype": "DOUBLE"}}}}}}
                """.formatted(attributes.replace('\'', '"'), data, data));
    }

    private Series open(String attributes, String data) throws IOException {
        return Series.open(series(attributes, data).toString());
    }

    @ParameterizedTest
    @CsvSource({"m=3;imag=+, 1", "m=3;imag=-, -1", "imag = -; m=3, -1", "m=3, 1"})
    void theParametersGiveTheSignOfTheSineParts(String parameters, int sign) throws IOException {
        try (Series series = open(
                "'axisLabels': ['r', 'z'], 'geometryParameters': '" + parameters + "'",
                "[[[1]], [[2]], [[3]], [[4]], [[5]]]")) {
            double[] bothSides = new double[2];
            for (int side = 0; side < 2; side++) {
                double theta = 0.7 + (1 - side) * Math.PI;
                bothSides[side] = 1
                        + 2 * Math.cos(theta)
                        + 4 * Math.cos(2 * theta)
                        + sign * (3 * Math.sin(theta) + 5 * Math.sin(2 * theta));
            }
            assertThat(series.iteration(0).field("E/r").theta(0.7).read().toDoubleArray())
                    .containsExactly(bothSides, within(1e-12));
        }
    }

    @Test
    void aFortranWriterListsTheAxesFastestFirst() throws IOException {
        Path file = series(
                "'axisLabels': ['r', 'z'], 'dataOrder': 'F', 'gridSpacing': [2, 5], 'gridGlobalOffset': [1, 100]",
                "[[[1, 2], [3, 4], [5, 6]]]");
        try (Series series = Series.open(file.toString())) {
            Field field = series.iteration(0).field("E/r");
            assertThat(field.axes()).extracting(Axis::name).containsExactly("z", "r");
            assertThat(field.axes().getFirst().coordinates()).containsExactly(100, 105, 110);
            assertThat(field.axes().getLast().coordinates()).containsExactly(-3, -1, 1, 3);
            assertThat(field.read().toDoubleArray()).containsExactly(2, 1, 1, 2, 4, 3, 3, 4, 6, 5, 5, 6);
        }
        assertThat(ConversionTest.copy(file, folder.resolve("out.zarr"), CopyOptions.defaults())
                        .array("data/0/meshes/E/r")
                        .dimensionNames())
                .containsExactly("mode", "z", "r");
    }

    @Test
    void aVolumeIsInterpolatedRightlyOnAGridThatStartsAwayFromTheAxis() throws IOException {
        // Each stored value is its radius.
        try (Series series = open(
                "'axisLabels': ['r', 'z'], 'gridSpacing': [2, 1], 'gridGlobalOffset': [6, 0]",
                "[[[6], [8], [10], [12], [14]]]")) {
            Field volume = series.iteration(0).field("E/r").volume();
            double[] across = volume.axes().getFirst().coordinates();
            NdArray values = volume.read();
            for (int x = 0; x < across.length; x++) {
                for (int y = 0; y < across.length; y++) {
                    assertThat(values.getDouble(x, y, 0)).isCloseTo(Math.hypot(across[x], across[y]), within(1e-12));
                }
            }
        }
    }

    @Test
    void aCylinderAlongXHasNoOtherX() throws IOException {
        try (Series series = open("'axisLabels': ['x', 'r']", "[[[1, 2]]]")) {
            Iteration step = series.iteration(0);
            assertThat(step.field("E/r").read().toDoubleArray()).containsExactly(2, 1, 1, 2);
            assertThatThrownBy(() -> step.field("E/x")).hasMessageEndingWith("there are: E/r, E/t");
            assertThatThrownBy(() -> step.field("E/r").volume()).hasMessageContaining("neither x nor y");
        }
    }

    @Test
    void twoAxesOfOneNameAreRefused() throws IOException {
        try (Series series = open("'axisLabels': ['r', 'r']", "[[[1]]]")) {
            assertThatThrownBy(() -> series.iteration(0).field("E/r"))
                    .isInstanceOf(InvalidMetadataException.class)
                    .hasMessageContaining("a different name for each axis");
        }
    }
}
