package io.zarrjet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.image.ColorMap;
import io.zarrjet.testing.Python;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Compares with what openPMD-viewer hands to Matplotlib.
@Tag("peers")
class ViewerFiguresTest {
    @TempDir
    static Path folder;

    private static List<String[]> cases;

    @BeforeAll
    static void plot() throws Exception {
        try (InputStream script = ViewerFiguresTest.class.getResourceAsStream("viewer_plots.py")) {
            cases = Python.run("openpmd", new String(script.readAllBytes(), UTF_8), folder)
                    .lines()
                    .filter(line -> line.contains("\t"))
                    .map(line -> line.split("\t", -1))
                    .toList();
        }
    }

    private static double[] numbers(String text) {
        return Stream.of(text.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
    }

    @Test
    void histogramsHaveTheViewersEdgesAndWeights() {
        List<String[]> histograms =
                cases.stream().filter(each -> each[0].equals("histogram")).toList();
        assertThat(histograms).hasSize(6);
        for (String[] each : histograms) {
            List<Object> words = new ArrayList<>(List.of("openpmd", "histogram", folder));
            words.addAll(List.of(each[1].split(" ", -1)));
            List<double[]> rows = Run.ok(words.toArray())
                    .lines()
                    .skip(1)
                    .map(line -> numbers(line.replace(',', ' ')))
                    .toList();
            double[] limits = numbers(each[2]);
            for (int i = 0; i < limits.length; i++) {
                assertThat((i % 2 == 0 ? rows.getFirst() : rows.getLast())[i])
                        .as(each[1])
                        .isCloseTo(limits[i], Offset.offset(1e-12 * Math.abs(limits[i])));
            }
            assertThat(rows.stream().mapToDouble(row -> row[row.length - 1]).toArray())
                    .as(each[1])
                    .containsExactly(numbers(each[3]), Offset.offset(1e-6));
        }
    }

    @Test
    void givenLimitsSaveAPassAndASelectionSkipsBlocks() {
        assertThat(reads("--bins", "9")).isEqualTo(3 * 4);
        assertThat(reads("--limits", "z=0:1")).isEqualTo(2 * 4);
        assertThat(reads("--limits", "z=0:1", "--select", "z=:1e-6")).isEqualTo(4 + 1);
    }

    private static int reads(Object... options) {
        String stats = Run.of(Stream.concat(
                                Stream.of("openpmd", "histogram", folder, "electrons", "z", "--stats"),
                                Stream.of(options))
                        .toArray())
                .err();
        return Integer.parseInt(stats.replaceAll("(?s).*\"store_reads\": (\\d+).*", "$1"));
    }

    @Test
    void aFieldsFigureHasTheViewersPictureAndAxes() throws Exception {
        String[] plotted = cases.getLast();
        Drawing drawn = Drawing.of(folder, "openpmd", "field", folder, "E/y", "--slice-across", "y");
        double[] values = numbers(plotted[3]);
        double reach = Arrays.stream(values).map(Math::abs).max().orElseThrow();
        assertThat(drawn.cells(4, 6))
                .containsExactly(Arrays.stream(values)
                        .mapToInt(value -> ColorMap.DIVERGING.at((value / reach + 1) / 2))
                        .toArray());
        assertThat(drawn.texts())
                .contains("iteration 400, t = 131 fs, slice across y", "x (µm)", "z (µm)", "E/y (10⁹ V/m)");
        double[] extent = numbers(plotted[2]);
        double left = Double.parseDouble(drawn.all("image").getFirst().getAttribute("x"));
        assertThat((drawn.place("14", "x") - left) / (drawn.plane().getWidth() / 2.0))
                .isCloseTo((14e-6 - extent[0]) / (extent[1] - extent[0]), Offset.offset(1e-4));
    }
}
