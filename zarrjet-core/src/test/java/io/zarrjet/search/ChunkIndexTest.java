package io.zarrjet.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrGroup;
import io.zarrjet.ZarrOptions;
import io.zarrjet.cf.Packing;
import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.inspect.Finding;
import io.zarrjet.inspect.Verification;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.Counters;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Condition;
import io.zarrjet.store.ForwardingStore;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.StoreTraits;
import io.zarrjet.testing.LoopbackServer;
import io.zarrjet.testing.Python;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkIndexTest {
    private static final ZarrOptions WRITE = ZarrOptions.readWrite().withSync(false);
    private static final String PEAK = "[13, 27] = 900";

    @TempDir
    Path folder;

    private final List<String> warnings = new ArrayList<>();
    private Counters counters = Counters.create();

    /// 20 by 30 numbers from 1 to 7 and one of 900, in 24 chunks of 100 bytes.
    private static ArrayBuilder layout() {
        return Zarr.newArray(DataType.INT32, 20, 30)
                .chunks(5, 5)
                .compressor(Compressor.none())
                .dimensionNames("y", "x")
                .options(WRITE);
    }

    private static ZarrArray indexed(ZarrArray array) {
        array.write(NdArray.of(IntStream.range(0, 600).map(i -> 1 + i % 7).toArray(), 20, 30));
        array.fill("13, 27", 900);
        assertThat(ChunkIndex.update(array).unsettled()).isZero();
        return array;
    }

    private ZarrArray indexed() {
        return indexed(layout().create(folder.resolve("a")));
    }

    private List<String> find(Object location, String condition) {
        return find(location, condition, search -> search);
    }

    private List<String> find(Object location, String condition, UnaryOperator<Search> how) {
        counters = Counters.create();
        ZarrOptions options = ZarrOptions.readOnly().withCounters(counters);
        try (ZarrArray array = location instanceof Store store
                ? Zarr.openArray(store, options)
                : Zarr.openArray(location.toString(), options)) {
            List<String> hits = new ArrayList<>();
            how.apply(Search.of(array, Criterion.parse(condition)))
                    .withWarnings(warnings::add)
                    .forEach(hit -> hits.add(hit.toString()));
            return hits;
        }
    }

    private List<Finding.Kind> verify(boolean repair) {
        List<Finding.Kind> kinds = new ArrayList<>();
        if (repair) {
            Verification.repair(folder.resolve("a").toString(), WRITE, found -> kinds.add(found.kind()), (_, _) -> {});
        } else {
            Verification.check(folder.resolve("a").toString(), WRITE, found -> kinds.add(found.kind()), (_, _) -> {});
        }
        return kinds;
    }

    @Test
    void onlyChunksThatCanHoldAHitOrHaveChangedAreRead() {
        ZarrArray array = indexed();
        assertThat(find(array.location(), ">900")).isEmpty();
        assertThat(counters.storeReads()).as("the root").isEqualTo(1);
        assertThat(find(array.location(), ">7")).containsExactly(PEAK);
        assertThat(counters.storeReads()).as("the root, a page and a chunk").isEqualTo(3);
        array.fill("0, 0", 8);
        array.fill("15:20, 0:5", 0);
        assertThat(find(array.location(), ">7")).containsExactly("[0, 0] = 8", PEAK);
        assertThat(counters.storeReads()).isEqualTo(4);
        assertThat(find(array.location(), "==0")).hasSize(25).startsWith("[15, 0] = 0");
        assertThat(counters.storeReads()).isEqualTo(3);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aSecondUpdateRedoesOnlyWhatChanged() {
        ZarrArray array = indexed();
        long writes = array.counters().storeWrites();
        assertThat(ChunkIndex.update(array)).hasToString("24 stored, 0 read, 0 unsettled");
        assertThat(array.counters().storeWrites()).isEqualTo(writes);
        array.fill("0, 0", 8);
        array.append(0, NdArray.scalar(DataType.INT32, 1).broadcastTo(5, 30));
        assertThat(ChunkIndex.update(array)).hasToString("30 stored, 7 read, 0 unsettled");
    }

    @Test
    void ofARemoteShardOnlyTheInnerChunksThatCanHoldAHitAreFetched() {
        Store remote = new ForwardingStore(Store.memory()) {
            @Override
            public StoreTraits traits() {
                return StoreTraits.remote(4, 0);
            }
        };
        indexed(layout().shards(20, 15).create(remote));
        assertThat(find(remote, "==800")).isEmpty();
        assertThat(find(remote, ">7")).containsExactly(PEAK);
        long ofIndex;
        try (Stream<Store.Entry> files = remote.list("~zarrjet-index/", true)) {
            ofIndex = files.mapToLong(Store.Entry::size).sum();
        }
        assertThat(counters.bytesRead() - ofIndex).isBetween(100L, 100L + 12 * 16 + 4);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aRewriteInPlaceThatKeepsSizeAndTimeIsNoticed() throws IOException {
        indexed();
        Path chunk = folder.resolve("a/c/0/0");
        FileTime time = Files.getLastModifiedTime(chunk);
        byte[] bytes = Files.readAllBytes(chunk);
        bytes[0] = 99;
        Files.write(chunk, bytes);
        Files.setLastModifiedTime(chunk, time);
        assertThat(find(folder.resolve("a"), ">7")).containsExactly("[0, 0] = 99", PEAK);
    }

    @Test
    void aValueIsNotReadBeforeItsTokenHasSettled() {
        Duration tick = Duration.ofMillis(40);
        long[] listed = new long[1];
        List<Long> waits = Collections.synchronizedList(new ArrayList<>());
        Store coarse = new ForwardingStore(Store.memory()) {
            @Override
            public Stream<Entry> list(String prefix, boolean recursive) {
                listed[0] = listed[0] == 0 && prefix.isEmpty() ? System.nanoTime() : listed[0];
                return super.list(prefix, recursive)
                        .map(entry -> new Entry(
                                entry.key(), entry.size(), entry.version(), () -> new ChangeToken("tick 1", tick)));
            }

            @Override
            public Snapshot open(String key, ByteRange hint) {
                if (key.startsWith("c/")) {
                    waits.add(System.nanoTime() - listed[0]);
                }
                return super.open(key, hint);
            }
        };
        ZarrArray array = layout().create(coarse);
        array.fill("0:5, 0:5", 1);
        listed[0] = 0;
        waits.clear();
        ChunkIndex.update(array);
        assertThat(waits).singleElement().matches(nanos -> nanos >= tick.toNanos());
    }

    /// As on S3, where the version follows from the bytes, and so can come back.
    @Test
    void aValueThatIsAnotherWhileItIsIndexedIsNotVouchedFor() {
        Store memory = Store.memory();
        ZarrArray array = layout().create(memory);
        array.fill("0, 0", 900);
        Store changing = new ForwardingStore(memory) {
            @Override
            public Snapshot open(String key, ByteRange hint) {
                Store other = Store.memory();
                other.put("c/0/0", ByteSource.of(new byte[100]), Condition.ALWAYS);
                return key.startsWith("c/") ? other.open(key, hint) : super.open(key, hint);
            }
        };
        assertThat(ChunkIndex.update(Zarr.openArray(changing, WRITE)).unsettled())
                .isEqualTo(1);
        assertThat(find(memory, ">7")).containsExactly("[0, 0] = 900");
    }

    @Test
    void whatAnotherProgramUncoversByGrowingTheArrayIsFound() throws IOException {
        indexed();
        Path document = folder.resolve("a/zarr.json");
        String whole = Files.readString(document);
        Files.writeString(document, whole.replaceFirst("\\b30\\b", "27"));
        ChunkIndex.update(Zarr.openArray(folder.resolve("a"), WRITE));
        assertThat(find(folder.resolve("a"), ">7")).isEmpty();
        Files.writeString(document, whole);
        assertThat(find(folder.resolve("a"), ">7")).containsExactly(PEAK);
    }

    @ParameterizedTest
    @ValueSource(strings = {"root", "page.0.0"})
    void aDamagedFileIsPassedOverReportedAndReplaced(String name) throws IOException {
        ZarrArray array = indexed();
        assertThat(verify(false)).isEmpty();
        Path file = folder.resolve("a/~zarrjet-index").resolve(name);
        byte[] whole = Files.readAllBytes(file);
        for (int at = 0; at < whole.length; at += 13) {
            byte[] damaged = at % 2 == 0 ? whole.clone() : Arrays.copyOf(whole, at);
            damaged[damaged.length - 1 - at % damaged.length] ^= 0x10;
            Files.write(file, damaged);
            warnings.clear();
            assertThat(find(array.location(), ">7")).containsExactly(PEAK);
            assertThat(warnings).singleElement().asString().contains(name);
        }
        assertThat(verify(false)).containsExactly(Finding.Kind.BAD_CHUNK_INDEX);
        ChunkIndex.update(array);
        assertThat(file).hasBinaryContent(whole);
        Files.writeString(file, "no index");
        assertThat(verify(true)).containsExactly(Finding.Kind.BAD_CHUNK_INDEX);
        assertThat(file.getParent()).doesNotExist();
    }

    @Test
    void anIndexOfAnotherEncodingOrALaterVersionIsIgnored() throws IOException {
        indexed();
        Path document = folder.resolve("a/zarr.json");
        String whole = Files.readString(document);
        Files.writeString(document, whole.replace("little", "big"));
        assertThat(find(folder.resolve("a"), ">1000")).hasSize(599);
        assertThat(warnings).singleElement().asString().contains("made for another array");

        Files.writeString(document, whole);
        Path root = folder.resolve("a/~zarrjet-index/root");
        byte[] bytes = Files.readAllBytes(root);
        bytes[4] = 2;
        Files.write(root, bytes);
        assertThat(find(folder.resolve("a"), ">7")).containsExactly(PEAK);
        assertThat(warnings).last().asString().contains("unknown version 2");
    }

    /// zarr-python drops the byte order of one-byte elements whenever it changes an attribute.
    @Test
    void aDocumentThatIsSpelledAnotherWayKeepsItsIndex() throws IOException {
        ZarrArray array = Zarr.newArray(DataType.UINT8, 8)
                .chunks(2)
                .shards(4)
                .compressor(Compressor.zstd(1))
                .options(WRITE)
                .create(folder.resolve("a"));
        array.fill("...", 1);
        ChunkIndex.update(array);
        Files.writeString(folder.resolve("a/zarr.json"), """
                {"zarr_format": 3, "node_type": "array", "shape": [8], "data_type": "uint8", "fill_value": 0,
                 "chunk_key_encoding": {"name": "default"},
                 "chunk_grid": {"configuration": {"chunk_shape": [4]}, "name": "regular"},
                 "codecs": [{"name": "sharding_indexed", "configuration": {"chunk_shape": [2],
                   "codecs": [{"name": "bytes"}, {"name": "zstd", "configuration": {"level": 9, "checksum": false}}],
                   "index_codecs": [{"name": "bytes", "configuration": {"endian": "little"}},
                                    {"name": "crc32c", "configuration": {}}]}}]}
                """);
        assertThat(find(array.location(), ">1")).isEmpty();
        assertThat(warnings).isEmpty();
        assertThat(counters.storeReads()).as("the root").isEqualTo(1);
    }

    @Test
    void whereNothingCanBeListedTheIndexIsUsedOnlyIfTrusted() {
        ZarrArray array = indexed();
        try (LoopbackServer server = LoopbackServer.serving(folder)) {
            String url = server.url() + "/a";
            assertThat(find(url, ">7", search -> search.withTrustIndex(true))).containsExactly(PEAK);
            assertThat(counters.storeReads()).isEqualTo(3);
            array.fill("0, 0", 8);
            assertThat(find(url, ">7")).hasSize(2);
            assertThat(counters.storeReads()).isEqualTo(24);
            assertThat(find(array.location(), ">7", search -> search.withTrustIndex(true)))
                    .hasSize(2);
            assertThat(warnings).isEmpty();
            array.resize(25, 30);
            assertThat(find(url, ">7", search -> search.withTrustIndex(true))).hasSize(2);
            assertThat(warnings).singleElement().asString().contains("resized");
        }
    }

    @Test
    void aMarkForMissingValuesSpoilsNoBoundsAndIsStillFound() {
        Map<String, Object> attributes = Map.of("_FillValue", 32767, "scale_factor", 0.5);
        ZarrArray array = indexed(layout().attributes(attributes).create(folder.resolve("a")));
        array.fill("::5, ::5", 32767);
        ChunkIndex.update(array);
        Packing packing = Packing.of(DataType.INT32, attributes);
        assertThat(find(array.location(), ">449.5", search -> search.withPacking(packing)))
                .containsExactly("[13, 27] = 450.0");
        assertThat(counters.storeReads()).isEqualTo(3);
        assertThat(find(array.location(), "nan", search -> search.withPacking(packing)))
                .hasSize(24);
        assertThat(find(array.location(), ">900")).hasSize(24);
    }

    @Test
    void manyChunksAreSearchedAPageAtATimeInLittleMemory() {
        Store store = Store.memory();
        ZarrArray array = Zarr.newArray(DataType.INT16, 3, 5000)
                .chunks(1, 1)
                .compressor(Compressor.none())
                .options(WRITE.withMemoryBudget(64 << 10))
                .create(store);
        array.fill("...", 1);
        array.fill("1, 4999", 9);
        assertThat(ChunkIndex.update(array).read()).isEqualTo(15_000);
        array.fill("2, 7", 8);
        long reads = array.counters().storeReads();
        assertThat(Search.of(array, Criterion.parse(">1")).indices().toLongArray())
                .containsExactly(1, 4999, 2, 7);
        assertThat(array.counters().storeReads() - reads)
                .as("the root, two of six pages, and two chunks")
                .isEqualTo(5);
    }

    @Test
    void aVastSparseArrayCostsWhatItStores() {
        ZarrArray array = Zarr.newArray(DataType.UINT8, 1_000_000, 1_000_000, 1_000_000)
                .chunks(20, 30, 40)
                .create(Store.memory());
        array.fill("500000, 3000, 80", 9);
        ChunkIndex.update(array);
        assertThat(Search.of(array, Criterion.parse(">0")).indices().toLongArray())
                .containsExactly(500000, 3000, 80);
        Search zeros = Search.of(array, Criterion.parse("==0"));
        assertThat(zeros.count()).isEqualTo(999_999_999_999_999_999L);
        assertThat(zeros.withLimit(2).indices().toLongArray()).containsExactly(0, 0, 0, 0, 0, 1);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aDamagedChunkOrALinkToNowhereFailsTheUpdateAndTheSearch() throws IOException {
        ZarrArray array = indexed();
        Files.write(folder.resolve("a/c/0/0"), new byte[7]);
        assertThatThrownBy(() -> ChunkIndex.update(array)).hasMessageContaining("c/0/0");
        assertThatThrownBy(() -> find(array.location(), ">7")).hasMessageContaining("c/0/0");
        Files.move(folder.resolve("a/c/0"), folder.resolve("moved"));
        Files.createSymbolicLink(folder.resolve("a/c/0"), folder.resolve("nowhere"));
        assertThatThrownBy(() -> ChunkIndex.update(array)).isInstanceOf(StoreException.class);
        assertThatThrownBy(() -> find(array.location(), ">7")).isInstanceOf(ZarrException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"b", "b.zip"})
    void aCopyHasAnIndexOnlyIfAskedAndThatIsCurrent(String name) {
        String from = indexed().location();
        String to = folder.resolve(name).toString();
        CopyOptions options = CopyOptions.defaults()
                .withOverwrite(true)
                .withStore(StoreOptions.defaults().withSync(false));
        for (boolean index : new boolean[] {true, false}) {
            try (ZarrCopy copy = ZarrCopy.open(from, to, options.withIndex(index))) {
                copy.run();
            }
            assertThat(find(to, ">7")).containsExactly(PEAK);
            assertThat(counters.storeReads()).isEqualTo(index ? 3 : 25);
        }
        assertThat(warnings).isEmpty();
    }

    @Test
    void anIndexGoesWithItsArrayAndItsPagesWithTheirChunks() {
        ZarrGroup group = Zarr.createGroup(folder.resolve("g"), WRITE);
        ZarrArray array = indexed(layout().create(group, "a"));
        Path index = folder.resolve("g/a/~zarrjet-index");
        array.resize(0, 30);
        assertThat(ChunkIndex.update(array).stored()).isZero();
        assertThat(Objects.requireNonNull(index.toFile().list())).containsExactly("root");
        ChunkIndex.delete(array);
        assertThat(index).doesNotExist();
        ChunkIndex.update(array);
        assertThat(group.childNames()).containsExactly("a");
        group.delete("a");
        assertThat(folder.resolve("g/a")).doesNotExist();
    }

    @Test
    @Tag("peers")
    void otherProgramsOpenAnIndexedGroupWithoutAWarningAndTheirWritesAreNoticed() {
        for (int format : new int[] {2, 3}) {
            indexed(layout().create(Zarr.createGroup(folder.resolve("v" + format), WRITE.withZarrFormat(format)), "a"));
        }
        Python.zarr("""
                import sys, warnings, xarray, zarr
                warnings.simplefilter("error")
                for format in "23":
                    path = f"{sys.argv[1]}/v{format}"
                    group = zarr.open_group(path, mode="r+")
                    assert [name for name, _ in group.members(max_depth=None)] == ["a"]
                    assert group["a"].nchunks_initialized == 24
                    assert xarray.open_zarr(path, consolidated=False, chunks=None).a.values.max() == 900
                    group["a"].attrs["note"] = "the document is rewritten"
                    group["a"][1, 2] = 8
                """, folder);
        Python.tensorStore("""
                import sys, tensorstore, warnings
                warnings.simplefilter("error")
                for format, driver in ("2", "zarr"), ("3", "zarr3"):
                    array = tensorstore.open({"driver": driver, "kvstore": f"file://{sys.argv[1]}/v{format}/a"}).result()
                    assert array.read().result().max() == 900
                    array[19, 0] = 9
                """, folder);
        for (String name : List.of("v2/a", "v3/a")) {
            assertThat(find(folder.resolve(name), ">7")).containsExactly("[1, 2] = 8", PEAK, "[19, 0] = 9");
            assertThat(counters.storeReads()).isEqualTo(5);
        }
        assertThat(warnings).isEmpty();
    }

    /// The last grid has 10^18 chunks, so a step for each chunk, page or row would never end.
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void buildingTheIndexOfASparseArrayCostsTheSameInAnyGrid(boolean sharded) {
        List<List<Long>> costs = new ArrayList<>();
        for (long edge : new long[] {10_000, 1_000_000, 1_000_000_000}) {
            Store store = Store.memory();
            ArrayBuilder layout =
                    Zarr.newArray(DataType.INT16, edge, edge).chunks(1, 1).compressor(Compressor.none());
            ZarrArray written = (sharded ? layout.shards(2, 2) : layout).create(store);
            for (long at = 0; at < 50; at++) {
                written.fill(at * (edge / 50) + ", " + (edge - 1 - at * (edge / 50)), at + 1);
            }
            Counters spent = Counters.create();
            ZarrArray array = Zarr.openArray(store, WRITE.withCounters(spent).withMemoryBudget(1 << 20));
            assertThat(ChunkIndex.update(array)).hasToString("50 stored, 50 read, 0 unsettled");
            assertThat(spent.storeWrites())
                    .as("a page for each value, and the root")
                    .isEqualTo(51);
            assertThat(spent.bytesWritten()).isLessThan(50 * 400);
            assertThat(spent.peakScratchBytes()).isLessThan(1 << 20);
            costs.add(List.of(spent.storeReads(), spent.bytesRead(), spent.bytesWritten()));

            assertThat(find(store, ">49")).containsExactly("[" + edge / 50 * 49 + ", " + (edge / 50 - 1) + "] = 50");
            assertThat(counters.storeReads()).isLessThanOrEqualTo(4);
        }
        assertThat(costs).containsOnly(costs.getFirst());
    }
}
