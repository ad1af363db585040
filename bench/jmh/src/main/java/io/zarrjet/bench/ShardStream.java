package io.zarrjet.bench;

import io.zarrjet.ArrayWriter;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/// Streams a 4 GiB shard plane by plane, checks its last plane, and prints the process's peak memory on Linux.
public final class ShardStream {
    private static final long PLANES = 2048;

    private ShardStream() {}

    public static void main(String[] args) throws IOException {
        ZarrArray array = Zarr.newArray(DataType.UINT16, PLANES, 1024, 1024)
                .chunks(64, 64, 64)
                .shards(PLANES, 1024, 1024)
                .compressor(Compressor.none())
                .options(Volumes.UNSYNCED)
                .create(Files.createTempDirectory("zarrjet-bench"));
        try {
            NdArray plane = Volumes.ramp(1024, 1024);
            try (ArrayWriter writer = array.writer()) {
                for (long z = 0; z < PLANES; z++) {
                    plane.set(z, 0, 0);
                    writer.write(Selection.of(Index.at(z)), plane);
                }
            }
            System.out.println(array.counters());
            if (!Arrays.equals(array.read("-1").toShortArray(), plane.toShortArray())) {
                throw new IllegalStateException("the last plane differs from what was written");
            }
            Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .forEach(System.out::println);
        } finally {
            Volumes.delete(array);
        }
    }
}
