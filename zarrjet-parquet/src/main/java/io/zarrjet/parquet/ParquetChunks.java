package io.zarrjet.parquet;

import io.zarrjet.format.json.Json;
import io.zarrjet.format.json.JsonWriter;
import io.zarrjet.format.metadata.NodeDocuments;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.json.JsonReader;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.reference.ChunkReferences;
import io.zarrjet.reference.LazyStreams;
import io.zarrjet.reference.NodeReferences;
import io.zarrjet.reference.PartCache;
import io.zarrjet.reference.Reference;
import io.zarrjet.reference.References;
import io.zarrjet.reference.external.Targets;
import io.zarrjet.store.Store;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The chunks of one array. They are numbered in C order, and each file has a row for `rows` of them. A file
/// without any reference is not written.
///
/// @param counts the chunks along each axis
record ParquetChunks(Shared set, String prefix, long[] counts) implements ChunkReferences {
    /// The most rows in one file.
    private static final long MAX_ROWS = 20_000_000;

    /// With more files than this, a listing shows which of them exist.
    private static final long MAX_ASKED = 1000;

    private static final String SEPARATOR = "dimension_separator";
    private static final Pattern FILE = Pattern.compile(".*/refs\\.(0|[1-9]\\d{0,17})\\.parq", Pattern.DOTALL);

    /// What the arrays of one folder share.
    record Shared(Store folder, int rows, Targets targets, PartCache<Partition> partitions, AbsentFiles absent) {
        /// @param document the folder's `.zmetadata`
        static Shared of(Map<String, @Nullable Object> document, Store folder, Targets targets) {
            long rows = Json.integer(document.get(NodeDocuments.RECORD_SIZE), 1, NodeDocuments.RECORD_SIZE);
            if (rows > MAX_ROWS) {
                throw new UnsupportedFeatureException("the record_size " + rows + " passes the limit of " + MAX_ROWS);
            }
            return new Shared(
                    folder, (int) rows, targets, new PartCache<>(Partition::bytes), new AbsentFiles(folder, (int)
                            rows));
        }
    }

    static String fileName(String prefix, long number) {
        return prefix + "refs." + number + ".parq";
    }

    /// @param document the folder's `.zmetadata`
    static References ofAllArrays(Map<String, @Nullable Object> document, Shared set) {
        NodeReferences nodes = new NodeReferences();
        Json.object(document.get("metadata"), "metadata").forEach((key, value) -> {
            Map<String, @Nullable Object> node = value instanceof String text
                    ? JsonReader.object(text.getBytes(StandardCharsets.UTF_8))
                    : Json.object(value, key);
            String prefix = key.substring(0, key.lastIndexOf('/') + 1);
            boolean v2 = key.equals(prefix + NodeDocuments.ZARRAY);
            if (v2 && node.get(SEPARATOR) == null) {
                // Else the first file would be loaded to find that out.
                node = Json.with(node, SEPARATOR, ".");
            }
            if (v2 || (key.equals(prefix + NodeDocuments.ZARR_JSON) && "array".equals(node.get("node_type")))) {
                nodes.addArray(key, JsonWriter.bytes(node), counts -> new ParquetChunks(set, prefix, counts));
            } else {
                nodes.add(key, JsonWriter.bytes(node));
            }
        });
        return new ParquetTree.WatchedKeys(nodes, set.absent);
    }

    ParquetChunks {
        if (Shapes.roughSize(counts) > 0x1p62) {
            throw new UnsupportedFeatureException("the array has too many chunks to number them");
        }
    }

    @Override
    public @Nullable Reference find(long[] chunk) {
        long number = Shapes.ravel(chunk, counts);
        return partition(number / set.rows).find((int) (number % set.rows));
    }

    private int rowsIn(long file) {
        return Math.clamp(Shapes.size(counts) - file * set.rows, 0, set.rows);
    }

    private Partition partition(long file) {
        return set.partitions.get(fileName(prefix, file), key -> Partition.read(set, key, rowsIn(file)));
    }

    @Override
    public Stream<Map.Entry<long[], Reference>> list() {
        return LazyStreams.flatten(files().mapToObj(file -> {
            Partition partition = partition(file);
            return IntStream.range(0, partition.rows())
                    .filter(partition::has)
                    .mapToObj(row -> Map.entry(
                            Shapes.unravel(file * set.rows + row, counts),
                            Objects.requireNonNull(partition.find(row))));
        }));
    }

    private LongStream files() {
        long files = Math.ceilDiv(Shapes.size(counts), set.rows);
        if (files <= MAX_ASKED || !set.folder.traits().isListable()) {
            return LongStream.range(0, files);
        }
        try (Stream<Store.Entry> entries = set.folder.list(prefix, false)) {
            return LongStream.of(entries.map(entry -> FILE.matcher("/" + entry.key()))
                    .filter(Matcher::matches)
                    .mapToLong(name -> Long.parseLong(name.group(1)))
                    .filter(file -> file < files)
                    .sorted()
                    .toArray());
        }
    }
}
