package io.zarrjet.copy;

import static io.zarrjet.copy.Fixtures.KEEP;
import static io.zarrjet.copy.Fixtures.MIB;
import static io.zarrjet.copy.Fixtures.assertSame;
import static io.zarrjet.copy.Fixtures.bytes;
import static io.zarrjet.copy.Fixtures.copy;
import static io.zarrjet.copy.Fixtures.filled;
import static io.zarrjet.copy.Fixtures.ints;
import static io.zarrjet.copy.Fixtures.keys;
import static io.zarrjet.copy.Fixtures.leastMemory;
import static io.zarrjet.copy.Fixtures.method;
import static io.zarrjet.copy.Fixtures.ramp;
import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.inspect.Difference;
import io.zarrjet.io.ByteSource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.store.Store;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
    @Test
    void shardingUnshardingAndChangingFormatMoveStoredBytes() {
        ZarrArray v2 = filled(ints(10, 7).chunks(4, 3).zarrFormat(2).compressor(Compressor.gzip(1)), Store.memory());
        // A gzip header has a time, so these bytes can only come out again if they are moved.
        byte[] stamped = bytes(v2.chunks().readBytes(2, 2));
        stamped[4] = 42;
        v2.chunks().writeBytes(new long[] {2, 2}, ByteSource.of(stamped));
        ZarrArray sharded = copy(v2, KEEP.withShards(8, 9));
        ZarrArray resharded = copy(sharded, KEEP.withShards(12, 6).withCompressor(Compressor.gzip(1)));
        ZarrArray plain = copy(resharded, KEEP.withShards("none"));
        for (ZarrArray array : List.of(sharded, resharded, plain, copy(resharded, KEEP.withZarrFormat(2)))) {
            assertThat(bytes(array.chunks().readBytes(2, 2))).isEqualTo(stamped);
            assertSame(array.read(), ramp(10, 7));
        }
        assertThat(keys(plain.store())).contains("c/2/2");
        assertThat(bytes(copy(v2, KEEP.withReencode(true)).chunks().readBytes(2, 2)))
                .isNotEqualTo(stamped);
    }

    @Test
    void aChunkThatASliceCutsIsPaddedWithFill() {
        ZarrArray source = filled(ints(8).chunks(4).compressor(Compressor.none()), Store.memory());
        assertThat(bytes(copy(source, KEEP.withSlice("4:6")).chunks().readBytes(0)))
                .isEqualTo(NdArray.of(new int[] {104, 105, 7, 7}).toByteArray());
    }

    @Test
    void aFillValueThatTheFormatCannotSpellIsStoredInChunks() {
        NdArray payload = NdArray.of(new int[] {0x7fc00123}).reshape().as(DataType.FLOAT32);
        ZarrArray source =
                Zarr.newArray(DataType.FLOAT32, 6).chunks(2).fillValue(payload).create(Store.memory());
        source.write("0:2", NdArray.of(new float[] {1, 2}));
        assertSame(copy(source, KEEP.withZarrFormat(2)).read(), source.read());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void withoutAFillValueZerosAreStoredAndAbsentChunksStayAbsent(boolean listable) {
        SpyStore store = new SpyStore();
        ZarrArray source = ints(12).chunks(4).zarrFormat(2).fillValue(null).create(store);
        source.write("4:8", NdArray.of(new int[4]));
        store.traits = store.traits.withListable(listable);
        assertThat(keys(copy(source, KEEP.withChunks(2)).store())).containsExactly(".zarray", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"10,10", "7,300"})
    void aHugeSparseArrayCostsOnlyWhatItStores(String chunks) {
        SpyStore from = new SpyStore();
        ZarrArray source = ints(10_000_000, 10_000_000).chunks(10, 10).create(from);
        source.write("5000000:5000003, -4:", ramp(3, 4));
        from.opened.clear();
        ZarrArray copy = copy(source, KEEP.withChunks(chunks));
        assertThat(from.opened).hasSize(1);
        assertThat(keys(copy.store())).hasSizeBetween(2, 3);
        assertSame(copy.read("5000000:5000003, -4:"), ramp(3, 4));
    }

    @Test
    void stringsGoThroughASpill() {
        String[] words = IntStream.range(0, 200 * 200)
                .mapToObj(i -> i % 5 == 0 ? "" : "wört " + i)
                .toArray(String[]::new);
        ZarrArray source =
                Zarr.newArray(DataType.STRING, 200, 200).chunks(2, 200).create(Store.memory());
        source.write(NdArray.of(words, 200, 200));
        Store to = Store.memory();
        assertThat(method(copy(source, to, KEEP.withChunks(200, 3).withMaxMemory(4 * MIB))))
                .isEqualTo(CopyPlan.Method.SPILL);
        assertThat(Zarr.openArray(to).read().toStringArray()).isEqualTo(words);
        assertThat(copy(source, KEEP.withShards(6, 200).withReencode(true))
                        .read()
                        .toStringArray())
                .isEqualTo(words);
    }

    @Test
    void rectilinearGridsAreKeptOrReplaced() {
        ZarrArray source =
                filled(ints(10, 6).rectilinearChunks(new long[] {1, 6, 3}, new long[] {4, 2}), Store.memory());
        assertThat(copy(source, KEEP).metadata()).isEqualTo(source.metadata());
        for (CopyOptions options : List.of(KEEP, KEEP.withReencode(true), KEEP.withChunks(4, 4))) {
            assertSame(copy(source, options).read(), ramp(10, 6));
        }
        assertSame(copy(source, KEEP.withSlice("2:, 1:")).read(), source.read("2:, 1:"));
        ZarrArray shards = filled(
                ints(10, 6).chunks(2, 2).rectilinearShards(new long[] {2, 8}, new long[] {4, 2}), Store.memory());
        for (CopyOptions options : List.of(KEEP, KEEP.withShards("none"), KEEP.withChunks(3, 3))) {
            assertSame(copy(shards, options).read(), ramp(10, 6));
        }
    }

    @Test
    void autoChoosesChunksThatDivideTheShards() {
        ZarrArray source = ints(4000, 3000).chunks(1, 3000).create(Store.memory());
        ZarrArray auto = copy(source, KEEP.withChunks("auto").withShards("auto"));
        assertThat(auto.chunkShape()).containsExactly(512, 512);
        assertThat(auto.shardShape()).containsExactly(4096, 3072);
        assertThat(copy(source, KEEP.withChunks("auto").withShards(1000, 1000)).chunkShape())
                .containsExactly(500, 500);
        assertThat(copy(auto, KEEP.withChunks(-1, 100)).shardShape()).containsExactly(8000, 3100);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aHierarchyKeepsItsAttributesNamesAndConsolidatedMetadata(int format) {
        ZarrGroup root =
                Zarr.createGroup(Store.memory(), ZarrOptions.readWrite().withZarrFormat(5 - format));
        root.updateAttributes(Map.of("id", Long.MAX_VALUE));
        root.createGroup("empty", Map.of("a", "b"));
        ints(12, 5)
                .chunks(1, 5)
                .dimensionNames("time", "x")
                .attributes(Map.of("units", "K"))
                .create(root, "g/t")
                .write(ramp(12, 5));
        ints(5).chunks(2).dimensionNames("x").create(root, "x").write(ramp(5));
        ints().create(root, "scalar").write(ramp());
        ints(0, 3).create(root, "nothing");
        root.consolidate();
        ints(3).create(root, "late");
        SpyStore to = new SpyStore();
        copy(root, to, KEEP.withZarrFormat(format).withChunks("time=100").withSlice("time=2:"));

        to.traits = to.traits.withListable(false);
        ZarrGroup copy = Zarr.openGroup(to);
        assertThat(copy.zarrFormat()).isEqualTo(format);
        assertThat(copy.walk().keySet()).containsExactlyElementsOf(root.walk().keySet());
        assertThat(copy.attributes()).isEqualTo(root.attributes());
        assertThat(copy.group("empty").attributes()).containsEntry("a", "b");
        assertThat(copy.array("g/t").attributes()).containsEntry("units", "K");
        assertThat(copy.array("g/t").dimensionNames()).containsExactly("time", "x");
        assertThat(copy.array("g/t").chunkShape()).containsExactly(10, 5);
        assertThat(copy.array("x").chunkShape()).containsExactly(2);
        assertSame(copy.array("g/t").read(), root.array("g/t").read("2:"));
        assertSame(copy.array("scalar").read(), ramp());
    }

    @Test
    void aHundredTerabytesArePlannedFromMetadataAlone() {
        SpyStore from = new SpyStore();
        ZarrArray source = Zarr.newArray(DataType.FLOAT32, 1_000_000, 5000, 5000)
                .chunks(1, 5000, 5000)
                .create(from);
        CopyOptions options =
                KEEP.withChunks(10_000, 10, 10).withShards(10_000, 100, 100).withMaxMemory(4096 * MIB);
        try (ZarrCopy copy = ZarrCopy.open(source, Store.memory(), options)) {
            List<CopyPlan.Pass> passes = copy.plan().passes();
            assertThat(passes).hasSize(2).allMatch(pass -> pass.taskMemory() <= options.maxMemory());
            assertThat(passes.getFirst().reads()).isEqualTo(1_000_000);
            assertThat(passes.getLast().writes()).isEqualTo(100 * 50 * 50);
            assertThat(copy.plan().spillBytes()).isBetween(100_000_000_000_000L, 101_000_000_000_000L);
        }
        assertThat(from.opened).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void tinyPiecesAreAvoidedByMorePassesThatKeepTheValues(boolean sparse) {
        ZarrArray source =
                ints(4500, 4100).chunks(3, 4100).compressor(Compressor.none()).create(Store.memory());
        Region written = sparse ? Region.of(new long[] {700, 5}, new long[] {900, 4000}) : Region.ofShape(4500, 4100);
        source.write(written, ramp(written.shape()));
        CopyOptions options = KEEP.withChunks(4500, 7);
        Store to = Store.memory();
        CopyPlan plan = copy(source, to, options.withMaxMemory(leastMemory(source, to, options)));
        assertThat(plan.passes()).hasSizeGreaterThan(2);
        assertThat(Difference.first(Zarr.openArray(to), source)).isNull();
    }
}
