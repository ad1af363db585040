package io.zarrjet.bench;

import io.zarrjet.ChunkCache;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/// Reads so small that the cost of a call shows.
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class SmallReads {
    private static final Region ELEMENT = Region.of(new long[] {70, 70, 70}, new long[] {1, 1, 1});
    private static final Region TILE = Region.of(new long[] {70, 64, 64}, new long[] {1, 32, 32});

    @Param({"raw", "raw+sharded", "zstd:3+sharded"})
    public String layout;

    private ZarrArray array;
    private ZarrArray cached;

    @Setup
    public void create() throws IOException {
        array = Volumes.cube(layout);
        cached = Zarr.openArray(array.location(), ZarrOptions.readOnly().withCache(ChunkCache.ofBytes(64 << 20)));
    }

    @Benchmark
    public NdArray element() {
        return array.read(ELEMENT);
    }

    @Benchmark
    public NdArray tile() {
        return array.read(TILE);
    }

    @Benchmark
    public NdArray cachedTile() {
        return cached.read(TILE);
    }

    @TearDown
    public void delete() throws IOException {
        Volumes.delete(array);
    }
}
