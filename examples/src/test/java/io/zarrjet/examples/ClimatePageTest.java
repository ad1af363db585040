package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Page;
import io.zarrjet.testing.Python;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Follows the pages on climate data and on joining from start to end, and has xarray check what they made.
@Tag("peers")
@DisabledOnOs(OS.WINDOWS)
class ClimatePageTest {
    private static final String ENTER = "import os, sys; os.chdir(sys.argv[1])";
    private static final String CHECK = """

            import glob, numpy as np, pandas as pd, xarray as xr
            every = xr.concat([xr.load_dataset(name) for name in [*sorted(glob.glob("downloads/*")), "2021-01.nc"]], "time")
            for name in ("era.zarr", "year.zarr", "other.zarr"):
                xr.testing.assert_allclose(xr.open_zarr(name, chunks=None, consolidated=name != "year.zarr"), every, rtol=1e-7)
            year = every.t2m.sel(time="2020")
            summer = year.sel(lat=48.1, lon=11.6, method="nearest").sel(time=slice("2020-06", "2020-08"))
            series = pd.read_csv("munich.csv", parse_dates=["time"])
            assert (series.time.values == summer.time.values).all()
            np.testing.assert_allclose(series.iloc[:, -1], summer, 1e-6)
            xr.testing.assert_allclose(xr.open_zarr("mean.zarr", chunks=None, consolidated=False).t2m, year.mean("time"))
            xr.testing.assert_allclose(xr.open_zarr("months.zarr", chunks=None).t2m, year.groupby("time.month").mean())
            world = year.weighted(np.cos(np.radians(year.lat))).mean(["lat", "lon"]).resample(time="MS").mean()
            np.testing.assert_allclose(pd.read_csv("global.csv").iloc[:, -1], world, 1e-6)
            """;

    @Test
    void twelveFilesBecomeASeriesAndAMap(@TempDir Path folder) throws Exception {
        Page page = new Page("docs/climate.md");
        Page join = new Page("docs/join.md");
        Python.run("xarray", ENTER + Page.inPlace(page.blocks("python")), folder);
        String program =
                "import module java.base; import io.zarrjet.*; import io.zarrjet.copy.*; import io.zarrjet.join.*;"
                        + " import io.zarrjet.nd.*; import io.zarrjet.dataset.*; void main() {"
                        + Page.inPlace(join.blocks("java")) + "}";

        try (LoopbackServer server = LoopbackServer.serving(folder);
                Shell shell = new Shell(new Session(folder, server.url()))) {
            Session session = new Session(folder, server.url());
            shell.run("exec 2>warnings.txt" + Page.inPlace(page.blocks("bash")));
            shell.run("exec 2>more.txt" + Page.inPlace(join.blocks("bash")).replace("era.zarr", "other.zarr"));
            assertTranscriptsHold(shell);
            assertThat(JavaExample.run(session, program).lines()).containsExactly("366", "31 steps added");
        }

        assertThat(Files.readString(folder.resolve("warnings.txt")).lines())
                .isEqualTo(Page.inPlace(page.blocks("text"))
                        .lines()
                        .filter(line -> !line.isEmpty())
                        .toList());
        assertThat(Files.readString(folder.resolve("munich.csv")))
                .startsWith(page.blocks("csv").getFirst().text());
        assertThat(folder.resolve("mean.png")).isNotEmptyFile();
        Climatology.main(new String[] {folder + "/downloads/*.nc", "t2m", folder + "/months.zarr"});
        Python.run("xarray", ENTER + CHECK, folder);
    }

    /// A `console` block on any page is a command on the tutorial's data, and all that it prints.
    private static void assertTranscriptsHold(Shell shell) throws Exception {
        List<Page.Block> transcripts = Page.all().stream()
                .flatMap(page -> page.blocks("console").stream())
                .toList();
        assertThat(transcripts).isNotEmpty();
        for (Page.Block transcript : transcripts) {
            String[] parts = transcript.text().split("\n", 2);
            assertThat(parts[0]).startsWith("$ zarrjet ").doesNotContain("://");
            assertThat(shell.run(parts[0].substring(2))).as(parts[0]).isEqualTo(parts[1] + "\n");
        }
    }
}
