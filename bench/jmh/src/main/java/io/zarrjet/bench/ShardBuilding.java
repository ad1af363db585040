package io.zarrjet.bench;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.io.IOException;
import java.nio.file.Files;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/// Building one shard: ten times the inner chunks should take ten times as long.
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class ShardBuilding {
    @Param({"1000", "10000", "100000"})
    public int innerChunks;

    private ZarrArray array;
    private NdArray values;

    @Setup
    public void create() throws IOException {
        array = Zarr.newArray(DataType.UINT16, innerChunks, 256)
                .chunks(1, 256)
                .shards(innerChunks, 256)
                .options(Volumes.UNSYNCED)
                .create(Files.createTempDirectory("zarrjet-bench"));
        values = Volumes.ramp(array.shape());
    }

    @Benchmark
    public void write() {
        array.write(values);
    }

    @TearDown
    public void delete() throws IOException {
        values.close();
        Volumes.delete(array);
    }
}
