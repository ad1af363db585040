package io.zarrjet.bench;

import io.zarrjet.ZarrArray;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/// One plane across each axis.
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class ThinSlices {
    @Param({"raw", "zstd:3+sharded"})
    public String layout;

    @Param({"0", "1", "2"})
    public int axis;

    private ZarrArray array;
    private Selection plane;

    @Setup
    public void create() throws IOException {
        array = Volumes.cube(layout);
        plane = Selection.parse(":,".repeat(axis) + "100");
    }

    @Benchmark
    public NdArray read() {
        return array.read(plane);
    }

    @TearDown
    public void delete() throws IOException {
        Volumes.delete(array);
    }
}
