package io.zarrjet.bench;

import io.zarrjet.ZarrArray;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Selection;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/// 32 MiB from each stored layout, into memory off and on the heap.
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class WholeReads {
    @Param({"raw", "raw+F", "raw+big", "zstd:3", "zstd:3+F"})
    public String layout;

    @Param({"native", "heap"})
    public String memory;

    private ZarrArray array;
    private NdArray destination;

    @Setup
    public void create() throws IOException {
        array = Volumes.cube(layout);
        destination = memory.equals("heap")
                ? NdArray.of(new short[256 * 256 * 256], array.shape())
                : NdArray.allocate(DataType.UINT16, array.shape());
    }

    @Benchmark
    public void read() {
        array.readInto(Selection.all(), destination);
    }

    @TearDown
    public void delete() throws IOException {
        destination.close();
        Volumes.delete(array);
    }
}
