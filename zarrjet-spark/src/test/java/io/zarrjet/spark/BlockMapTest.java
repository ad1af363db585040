package io.zarrjet.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.spark.testing.Cluster;
import io.zarrjet.testing.LoopbackServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockMapTest {
    private static final ZarrOptions QUICK = ZarrOptions.readWrite().withSync(false);

    @TempDir
    Path folder;

    private ZarrArray in;
    private ZarrArray out;

    @BeforeEach
    void createArrays() {
        in = Zarr.newArray(DataType.INT32, 23, 37)
                .chunks(5, 7)
                .fillValue(-5)
                .options(QUICK)
                .create(folder.resolve("in"));
        in.write(NdArray.of(IntStream.range(0, 23 * 37).toArray(), 23, 37));
        out = Zarr.newArray(DataType.INT64, 23, 37)
                .chunks(4, 4)
                .shards(8, 16)
                .fillValue(3)
                .options(QUICK)
                .create(folder.resolve("out"));
    }

    private BlockMap map() {
        return BlockMap.of(in.location(), out.location()).store(Volumes.NO_SYNC);
    }

    /// Joins the neighbours at (-1, -2) and (+1, +2).
    private static void corners(Region region, NdArray in, NdArray out) {
        for (long y = 0; y < region.extent(0); y++) {
            for (long x = 0; x < region.extent(1); x++) {
                out.set(10_000 * in.getLong(y, x) + in.getLong(y + 2, x + 4), y, x);
            }
        }
    }

    private static long at(long y, long x) {
        return y < 0 || y >= 23 || x < 0 || x >= 37 ? -5 : 37 * y + x;
    }

    @ParameterizedTest
    @CsvSource({"536870912, 8, 16", "1600, 4, 8"})
    void aStencilSeesAcrossBlocksAndEachShardIsWrittenOnce(long memory, long height, long width) {
        JobReport report = map().halo(1, 2).maxMemory(memory).run(Cluster.spark(), (region, input, output) -> {
            if (region.extent(0) > height || region.extent(1) > width) {
                throw new IllegalStateException("the block " + region + " passes the limit");
            }
            corners(region, input, output);
        });

        assertThat(out.read().toLongArray())
                .isEqualTo(IntStream.range(0, 23 * 37)
                        .mapToLong(i -> 10_000 * at(i / 37 - 1, i % 37 - 2) + at(i / 37 + 1, i % 37 + 2))
                        .toArray());
        assertThat(report.storeWrites()).isEqualTo(9);
    }

    @Test
    void theFunctionKnowsItsPlaceAndStartsFromTheFillValue() {
        map().blocks(3, 5).run(Cluster.spark(), (region, _, output) -> {
            output.set(100 * region.extent(0) + region.extent(1), 0, 0);
        });
        assertThat(out.read("6:9, 14:17").toLongArray()).containsExactly(3, 201, 205, 3, 3, 3, 3, 301, 305);
    }

    @ParameterizedTest
    @CsvSource({
        "FILL, -5 -5 -5 -5 1 2 3 -5 -5 -5 -5",
        "NEAREST, 1 1 1 1 1 2 3 3 3 3 3",
        "REFLECT, 3 3 2 1 1 2 3 3 2 1 1",
        "WRAP, 3 1 2 3 1 2 3 1 2 3 1"
    })
    void aHaloMayBeWiderThanTheArray(BlockMap.Edge edge, String expected) {
        ZarrArray line =
                Zarr.newArray(DataType.INT32, 3).chunks(2).fillValue(-5).create(io.zarrjet.store.Store.memory());
        line.write(NdArray.of(new int[] {1, 2, 3}));
        int[] seen = new int[11];
        new Halo(new long[] {4}, edge).read(line, Region.ofShape(3), NdArray.of(seen));
        assertThat(IntStream.of(seen).mapToObj(Integer::toString)).containsExactly(expected.split(" "));
    }

    @Test
    void aHaloGoesAroundCorners() {
        int[] seen = new int[4 * 7];
        new Halo(new long[] {1, 2}, BlockMap.Edge.WRAP)
                .read(in, Region.of(new long[] {0, 34}, new long[] {2, 3}), NdArray.of(seen, 4, 7));
        assertThat(seen)
                .isEqualTo(IntStream.range(0, 4 * 7)
                        .map(i -> (22 + i / 7) % 23 * 37 + (32 + i % 7) % 37)
                        .toArray());
    }

    @Test
    void whatCannotWorkIsRefusedUpFront() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("in"));
        assertThatThrownBy(() -> BlockMap.of(in.location(), link.toString()).run(null, BlockMapTest::corners))
                .hasMessageContaining("in place");
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            assertThatThrownBy(() ->
                            BlockMap.of(server.url() + "/in", in.location()).run(null, BlockMapTest::corners))
                    .hasMessageContaining("in place");
        }
        try (Stream<Path> files = Files.list(folder.resolve("in"))) {
            assertThat(files.map(file -> file.getFileName().toString())).containsExactlyInAnyOrder("zarr.json", "c");
        }
        assertThatThrownBy(() -> map().halo(1).run(null, BlockMapTest::corners))
                .hasMessageContaining("a number for each axis");
        assertThatThrownBy(() -> map().maxMemory(100).run(null, BlockMapTest::corners))
                .hasMessage("blocks of [4, 4] need a memory limit of at least 384 bytes, not 100");
        out.resize(23, 36);
        assertThatThrownBy(() -> map().run(null, BlockMapTest::corners)).hasMessageContaining("shapes differ");
    }
}
