package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.zarrjet.Zarr;
import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Page;
import io.zarrjet.testing.Python;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Follows the tutorial from start to end, and compares what it made with the values that its script wrote.
@Tag("peers")
@DisabledOnOs(OS.WINDOWS)
class SimulationPageTest {
    /// Runs after the page's script, whose variables are then those of the last iteration.
    private static final String COUNT_THE_FAST = """
            uz = (10 + 2 * np.sin(2 * place) + noise) * 2.73e-22 / (9.109e-31 * 299792458)
            print((uz > 14).sum())
            """;

    @Test
    void aRunBecomesFiguresATableAndAZarr(@TempDir Path folder) throws Exception {
        Page page = new Page("docs/simulation.md");
        String script = "import os, sys; os.chdir(sys.argv[1])" + Page.inPlace(page.blocks("python"));
        int fast = Integer.parseInt(Python.run("openpmd", script + COUNT_THE_FAST, folder));

        try (LoopbackServer server = LoopbackServer.serving(folder);
                Shell shell = new Shell(new Session(folder, server.url()))) {
            assertThat(shell.run(Page.inPlace(page.blocks("bash"))))
                    .startsWith(page.blocks("text").getFirst().text());
            assertThat(shell.run("zarrjet openpmd particles run.zarr electrons z,uz,w --iteration 400 --select uz=14:"))
                    .isEqualTo(Files.readString(folder.resolve("fast.csv")))
                    .hasLineCount(1 + fast);
        }

        assertThat(fast).isPositive();
        assertThat(folder.resolve("ey.png")).isNotEmptyFile();
        assertThat(folder.resolve("phase.png")).isNotEmptyFile();
        assertThat(Zarr.openArray(folder.resolve("run.zarr/data/400/meshes/E/y"))
                        .read("16, 16, 100")
                        .getDouble())
                .isCloseTo(1e12 * Math.cos(50), within(1.0));
    }
}
