package app;

import io.zarrjet.ChunkCache;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.util.Arrays;
import java.util.List;

/// Reaches each dependency of the core, since each is loaded only when it is used.
final class EveryLibrary {
    public static void main(String[] args) {
        int[] values = new int[20_000];
        Arrays.setAll(values, i -> i / 3);
        for (String name : List.of("zstd.zarr", "gzip.zarr", "lz4.zarr", "blosc.zarr", "bz2.zarr", "lzma.zip")) {
            try (ZarrArray array = Zarr.newArray(DataType.INT32, values.length)
                    .compressor(Compressor.parse(name.substring(0, name.indexOf('.'))))
                    .create(name)) {
                array.write(NdArray.of(values));
            }
            try (ZarrArray array = Zarr.openArray(name, ZarrOptions.readOnly().withCache(ChunkCache.ofBytes(1 << 20)))) {
                if (!Arrays.equals(array.read().toIntArray(), values)) {
                    throw new AssertionError(name + " gives back other values");
                }
            }
        }
    }
}
