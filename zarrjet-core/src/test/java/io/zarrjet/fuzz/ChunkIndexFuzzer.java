package io.zarrjet.fuzz;

import io.zarrjet.ArrayBuilder;
import io.zarrjet.Compressor;
import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.compute.Reduce;
import io.zarrjet.engine.call.StoredSelection;
import io.zarrjet.index.IndexAudit;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Selection;
import io.zarrjet.search.ChunkIndex;
import io.zarrjet.search.Criterion;
import io.zarrjet.search.Search;
import io.zarrjet.store.Condition;
import io.zarrjet.store.ForwardingStore;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreTraits;
import io.zarrjet.store.key.Keys;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/// Any bytes, with the right checksum, as a file of a chunk index. Such an index may lie, so the answers may be wrong.
/// But the chunks are whole, so searches, statistics and updates must not fail.
public final class ChunkIndexFuzzer {
    /// The bit of the second byte that hides the listing.
    static final int UNLISTED = 1;

    private static final Criterion CRITERION = Criterion.parse(">6");
    private static final List<IndexFile> FILES = Stream.of(
                    Zarr.newArray(DataType.INT16, 7, 4).chunks(2, 2).attributes(Map.of("_FillValue", 3)),
                    Zarr.newArray(DataType.FLOAT32, 7, 4).chunks(2, 2).shards(4, 2),
                    Zarr.newArray(DataType.UINT64, 7, 4).chunks(4, 3).fillValue(8))
            .flatMap(ChunkIndexFuzzer::indexed)
            .toList();

    /// @param unlisted the same array in a store that cannot list, where the index is trusted
    private record IndexFile(ZarrArray array, ZarrArray unlisted, String key, ByteSource valid) {
        void put(ByteSource bytes) {
            array.store().put(key, bytes, Condition.ALWAYS);
        }
    }

    private ChunkIndexFuzzer() {}

    private static Stream<IndexFile> indexed(ArrayBuilder builder) {
        Store store = Store.memory();
        ZarrArray array = builder.compressor(Compressor.none()).create(store);
        array.fill(Selection.parse("0:3"), 3);
        array.fill(Selection.parse("1:4,1"), 9);
        ChunkIndex.update(array);
        ZarrArray unlisted = Zarr.openArray(new ForwardingStore(store) {
            @Override
            public StoreTraits traits() {
                return super.traits().withListable(false);
            }
        });
        List<IndexFile> files = new ArrayList<>();
        try (Stream<Store.Entry> entries = store.list(Keys.CHUNK_INDEX, true)) {
            entries.forEach(entry -> {
                try (Snapshot file = store.open(entry.key(), ByteRange.ALL)) {
                    files.add(new IndexFile(array, unlisted, entry.key(), ByteSource.of(file.toByteArray())));
                }
            });
        }
        return files.stream();
    }

    /// The first byte chooses the file, the second what is done, and the rest is the file without its checksum.
    public static void fuzzerTestOneInput(byte[] data) {
        use(data, _ -> {});
    }

    static void use(byte[] data, Consumer<String> warnings) {
        if (data.length < 2) {
            return;
        }
        IndexFile file = FILES.get(Math.floorMod(data[0], FILES.size()));
        CRC32 checksum = new CRC32();
        checksum.update(data, 2, data.length - 2);
        file.put(ByteSource.of(ByteBuffer.allocate(data.length + 2)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(data, 2, data.length - 2)
                .putInt((int) checksum.getValue())
                .array()));
        try {
            ZarrArray array = (data[1] & UNLISTED) == 0 ? file.array : file.unlisted;
            ArraySource values = (data[1] & 2) == 0 ? array : array.select(Selection.parse("1:,::2"));
            Search search = Search.of(values, CRITERION).withTrustIndex(true).withWarnings(warnings);
            switch (data[1] >> 2 & 3) {
                case 0 -> search.count();
                case 1 -> search.forEach(_ -> {});
                case 2 ->
                    Reduce.of(values)
                            .withTrustIndex(true)
                            .withWarnings(warnings)
                            .statistics();
                default -> {
                    IndexAudit.fault(StoredSelection.arrayOf(array));
                    ChunkIndex.update(file.array);
                    ChunkIndex.delete(file.array);
                }
            }
        } finally {
            FILES.stream().filter(each -> each.array.equals(file.array)).forEach(each -> each.put(each.valid));
        }
    }

    /// The seed of the first file with a name.
    static byte[] seedOf(String name, int action) {
        return seeds().stream()
                .filter(seed -> FILES.get(seed[0]).key.endsWith(name) && seed[1] == action)
                .findFirst()
                .orElseThrow();
    }

    public static List<byte[]> seeds() {
        return IntStream.range(0, 16 * FILES.size())
                .mapToObj(number -> {
                    byte[] valid = FILES.get(number / 16).valid.toByteArray();
                    return ByteBuffer.allocate(valid.length - 2)
                            .put((byte) (number / 16))
                            .put((byte) (number % 16))
                            .put(valid, 0, valid.length - 4)
                            .array();
                })
                .toList();
    }
}
