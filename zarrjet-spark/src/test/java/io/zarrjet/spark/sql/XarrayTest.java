package io.zarrjet.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.zarrjet.spark.testing.Cluster;
import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Python;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("peers")
class XarrayTest {
    private static final String SCRIPT = """
            import sys, numpy as np, pandas as pd, xarray as xr
            random = np.random.default_rng(1)
            dims, shape = ("time", "lat", "lon"), (240, 7, 11)
            def field(): return np.where(random.random(shape) < 0.1, np.nan, random.normal(280, 10, shape))
            xr.Dataset(
                {"t": (dims, field()), "packed": (dims, field()), "filled": (dims, field()),
                 "area": (("lon", "lat"), random.random((11, 7)))},
                {"time": pd.date_range("2020-01-01", periods=240, freq="12h"),
                 "lat": np.linspace(60, -60, 7), "lon": np.arange(11) * 30.0},
            ).to_zarr(sys.argv[1], zarr_format=int(sys.argv[2]), consolidated=True, encoding={
                "t": {"chunks": (20, 4, 11)},
                "packed": {"dtype": "int16", "scale_factor": 0.01, "add_offset": 280.0, "_FillValue": -32768},
                "filled": {"dtype": "float32", "_FillValue": -999.9}})
            data = xr.open_zarr(sys.argv[1], chunks=None).sel(time=slice("2020-01-25", "2020-03-05"), lat=slice(45, -25))
            for month, part in data.groupby("time.month"):
                print(month, part.t.count().item(), part.t.mean().item(), (part.t * part.area).sum().item(),
                      part.packed.mean().item(), part.filled.astype("f8").mean().item())
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void anAggregateEqualsXarraysAndReadsOnlyTheMatchingChunks(int zarrFormat) {
        List<String> expected = Python.zarr(SCRIPT, folder.resolve("w.zarr"), zarrFormat)
                .lines()
                .toList();
        try (LoopbackServer server = LoopbackServer.serving(folder.resolve("w.zarr"))) {
            Cluster.spark().read().format("zarr").load(server.url()).createOrReplaceTempView("w");

            List<Row> rows = Cluster.spark().sql("""
                    SELECT month(time), count(t), avg(t), sum(t * area), avg(packed), avg(filled) FROM w
                    WHERE time >= '2020-01-25' AND time < '2020-03-06' AND lat BETWEEN -25 AND 45
                    GROUP BY 1 ORDER BY 1""").collectAsList();

            assertThat(rows).hasSize(3).hasSameSizeAs(expected);
            for (int row = 0; row < rows.size(); row++) {
                String[] numbers = expected.get(row).split(" ");
                for (int column = 0; column < numbers.length; column++) {
                    assertThat(((Number) rows.get(row).get(column)).doubleValue())
                            .isCloseTo(Double.parseDouble(numbers[column]), withinPercentage(1e-10));
                }
            }
            // Steps 48 to 129 lie in 5 of the 12 chunks along time, and there are 2 along lat.
            assertThat(server.requests().stream()
                            .map(LoopbackServer.Request::key)
                            .filter(key -> key.matches("t/[c\\d].*")))
                    .hasSize(10)
                    .doesNotHaveDuplicates();
        }
    }
}
