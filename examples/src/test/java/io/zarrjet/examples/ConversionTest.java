package io.zarrjet.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConversionTest {
    @Test
    void dailyMapsInVersion2BecomeShardedSeriesWithTheSameValues(@TempDir Path folder) {
        float[] values = new float[30 * 20 * 24];
        for (int i = 0; i < values.length; i++) {
            values[i] = i / 4f;
        }
        ZarrGroup daily = Zarr.createGroup(
                folder.resolve("daily.zarr"), ZarrOptions.readWrite().withZarrFormat(2));
        daily.updateAttributes(Map.of("title", "Rain"));
        Zarr.newArray(DataType.FLOAT32, 30, 20, 24)
                .dimensionNames("time", "lat", "lon")
                .chunks(1, 20, 24)
                .compressor(Compressor.gzip(1))
                .create(daily, "rain")
                .write(NdArray.of(values, 30, 20, 24));

        String output = folder.resolve("series.zarr").toString();
        Conversion.main(new String[] {folder.resolve("daily.zarr").toString(), output, "time=30,lat=5,lon=8"});

        ZarrGroup series = Zarr.openGroup(output);
        assertThat(series.zarrFormat()).isEqualTo(3);
        assertThat(series.attributes()).containsEntry("title", "Rain");
        ZarrArray rain = series.array("rain");
        assertThat(rain.isSharded()).isTrue();
        assertThat(rain.chunkShape()).containsExactly(30, 5, 8);
        assertThat(rain.dimensionNames()).containsExactly("time", "lat", "lon");
        assertThat(rain.read().toFloatArray()).isEqualTo(values);
    }
}
