package io.zarrjet.format.draft;

import io.zarrjet.codec.CodecSpec;
import io.zarrjet.codec.chain.ChunkCodecs;
import io.zarrjet.format.ArrayMetadata;
import io.zarrjet.format.ChunkGrids;
import io.zarrjet.format.FillReader;
import io.zarrjet.format.Json;
import io.zarrjet.format.Stored;
import io.zarrjet.format.StoredType;
import io.zarrjet.format.TypesV2;
import io.zarrjet.format.TypesV3;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.select.Grid;
import io.zarrjet.nd.strided.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The choices for a new array, which become its metadata. A null field means the default, or what was inherited.
public final class ArrayDraft {
    public final DataType type;
    public final CodecChoices codecs = new CodecChoices();
    public long[] shape;
    /// A `chunk_grid` member.
    public @Nullable Object chunks;
    /// A `chunk_grid` member.
    public @Nullable Object shards;
    /// The size to choose chunks for, or 0.
    public long chunkBytes;
    /// The size to choose shards for, or 0.
    public long shardBytes;
    /// Null for a fill value that is undefined, which only v2 can say.
    public @Nullable View fill;

    public Map<String, @Nullable Object> attributes = Json.of();
    public List<@Nullable String> dimensionNames = Collections.emptyList();
    /// Whether keys start with `c`.
    public @Nullable Boolean prefixedKeys;

    public @Nullable Character separator;

    private @Nullable ArrayMetadata model;

    public ArrayDraft(DataType type, long[] shape) {
        this.type = type;
        this.shape = shape;
        this.fill = FillReader.read(new StoredType(type, false), null);
    }

    /// A draft that gives an array like the model, until something is changed.
    public static ArrayDraft like(ArrayMetadata model) {
        ArrayDraft draft = new ArrayDraft(model.type(), model.shape());
        draft.model = model;
        draft.codecs.inherit(model);
        Object grid = model.grid().isRegular()
                ? ChunkGrids.regularDocument(model.grid().largestChunk())
                : model.document().get("chunk_grid");
        if (model.codecs().stream().anyMatch(codec -> codec.name().equals(Chain.SHARDING))) {
            draft.shards = grid;
        } else {
            draft.chunks = grid;
        }
        draft.fill = model.skipsEmptyChunks() ? model.fill() : null;
        draft.dimensionNames = model.dimensionNames();
        // The names are written anew, wherever the format keeps them.
        boolean named = model.zarrFormat() == 2
                && model.attributes().get(ArrayMetadata.DIMENSIONS_ATTRIBUTE) instanceof List<?> names
                && names.equals(model.dimensionNames());
        draft.attributes =
                named ? Json.without(model.attributes(), ArrayMetadata.DIMENSIONS_ATTRIBUTE) : model.attributes();
        draft.prefixedKeys = model.keys().prefixed();
        draft.separator = model.keys().separator();
        return draft;
    }

    /// The format of the model, or 0.
    public int inheritedFormat() {
        return model == null ? 0 : model.zarrFormat();
    }

    /// Gives the metadata of an array that can be written.
    ///
    /// @throws IllegalArgumentException if the choices contradict each other
    /// @throws UnsupportedFeatureException if the format cannot describe them, or a codec is missing
    public ArrayMetadata build(int zarrFormat) {
        try {
            Json.extents(Json.listOf(shape), 0, "the shape");
            if (!dimensionNames.isEmpty() && dimensionNames.size() != shape.length) {
                throw new IllegalArgumentException(
                        "the dimension names " + dimensionNames + " do not fit the shape " + Arrays.toString(shape));
            }
            Layout layout = layout();
            if (zarrFormat == 2 && layout.chain.inner != null) {
                throw Translation.refusal(2, "shards; ask for no shards");
            }
            codecs.apply(layout.chain, type, shape.length, zarrFormat);
            ArrayMetadata array = (ArrayMetadata) (zarrFormat == 2 ? v2(layout) : v3(layout)).parse();
            ChunkCodecs.check(array.codecs(), type, array.grid(), array.fill(), zarrFormat);
            return array;
        } catch (InvalidMetadataException e) {
            throw new IllegalArgumentException(e.problem(), e);
        }
    }

    /// Whether the chunks are left to be chosen for a size.
    public boolean choosesChunks() {
        return chunks == null && (chunkBytes > 0 || codecs.start(type, shape.length).inner == null);
    }

    /// The largest of the innermost chunks, as the choices stand.
    public long[] chunkShape() {
        return chunks != null || choosesChunks()
                ? grid(chunkGrid()).largestChunk()
                : codecs.start(type, shape.length).innermostShape(shape.length);
    }

    private record Layout(Object grid, Chain chain) {}

    private Layout layout() {
        Chain chain = codecs.start(type, shape.length);
        if (chain.inner != null && codecs.isExplicit()) {
            Object outer = shards != null ? shards : chunks;
            if (outer == null) {
                throw new IllegalArgumentException("codecs with sharding need the shape of the shards");
            }
            return new Layout(covering(outer), chain);
        }
        boolean keepsChunks = chain.inner != null && chunks == null && chunkBytes == 0;
        // A new order would change the meaning of inner shapes that stand behind a transpose.
        boolean reordered = codecs.order != null
                && chain.levels().stream().anyMatch(level -> level.inner != null && !level.before.isEmpty());
        if (keepsChunks && shards != null && !reordered) {
            return new Layout(covering(shards), chain);
        }
        Object inner = keepsChunks ? ChunkGrids.regularDocument(chain.innermostShape(shape.length)) : chunkGrid();
        if (shards == null && shardBytes == 0) {
            return new Layout(covering(inner), chain.withoutShards());
        }
        Grid innerGrid = grid(inner);
        if (!innerGrid.isRegular()) {
            throw new IllegalArgumentException("the chunks inside shards must all have one shape");
        }
        long[] chunkShape = innerGrid.largestChunk();
        Object outer = shards != null
                ? shards
                : ChunkGrids.regularDocument(ChunkSizes.shards(shape, chunkShape, type, shardBytes));
        return new Layout(covering(outer), chain.withoutShards().inShards(chunkShape, chain));
    }

    private Object chunkGrid() {
        if (chunks != null) {
            return chunks;
        }
        long bytes = chunkBytes > 0 ? chunkBytes : ChunkSizes.DEFAULT_CHUNK_BYTES;
        return ChunkGrids.regularDocument(
                shards == null
                        ? ChunkSizes.chunks(shape, type, bytes)
                        : ChunkSizes.chunksIn(grid(shards), type, bytes));
    }

    /// An inherited grid grows with a new shape. One that the caller gave has to fit.
    private Object covering(Object grid) {
        return model != null && grid.equals(model.document().get("chunk_grid")) ? ChunkGrids.extend(grid, shape) : grid;
    }

    private Grid grid(Object document) {
        return ChunkGrids.read(covering(document), shape);
    }

    private Stored v3(Layout layout) {
        boolean prefixed = prefixedKeys == null || prefixedKeys;
        char between = separator != null ? separator : prefixed ? '/' : '.';
        StoredType stored = new StoredType(type, false);
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("zarr_format", 3L);
        document.put("node_type", "array");
        document.put("shape", Json.listOf(shape));
        document.put("data_type", TypesV3.write(type));
        document.put("chunk_grid", layout.grid);
        document.put(
                "chunk_key_encoding",
                Json.of("name", prefixed ? "default" : "v2", "configuration", Json.of("separator", between)));
        document.put("fill_value", FillWriter.write(fill != null ? fill : FillReader.read(stored, null), stored, 3));
        document.put("codecs", layout.chain.writeV3(type));
        if (!dimensionNames.isEmpty()) {
            document.put("dimension_names", dimensionNames);
        }
        boolean forXarray = model != null
                && model.zarrFormat() == 2
                && model.attributes().containsKey(ArrayMetadata.DIMENSIONS_ATTRIBUTE);
        return Stored.v3(Json.with(
                Json.copyOf(document), "attributes", forXarray ? MissingValues.inV3(attributes, fill) : attributes));
    }

    private Stored v2(Layout layout) {
        Chain chain = layout.chain;
        Grid grid = grid(layout.grid);
        if (!grid.isRegular()) {
            throw Translation.refusal(2, "chunks of different shapes; set one chunk shape");
        }
        int[] order = chain.orderAfter(Chain.identity(shape.length));
        boolean cOrder = Arrays.equals(order, Chain.identity(shape.length));
        if (!cOrder && !Arrays.equals(order, Chain.reversed(shape.length))) {
            throw Translation.refusal(2, "the order of axes " + Arrays.toString(order) + "; set C or F order");
        }
        Object dtype = model != null && chain.serializer.configuration().containsKey("swap")
                ? model.document().get("dtype")
                : TypesV2.write(type, chain.isBigEndian());
        StoredType stored = type.isVariableLength() ? new StoredType(type, false) : TypesV2.read(dtype);
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("zarr_format", 2L);
        document.put("shape", Json.listOf(shape));
        document.put("chunks", Json.listOf(grid.largestChunk()));
        document.put("dtype", dtype);
        document.put("fill_value", fill == null ? null : FillWriter.write(fill, stored, 2));
        document.put("order", cOrder ? "C" : "F");
        putCodecsV2(document, chain, stored);
        document.put("dimension_separator", separator == null ? "." : separator.toString());
        return new Stored(2, true, Json.copyOf(document), attributesV2());
    }

    private void putCodecsV2(Map<String, @Nullable Object> document, Chain chain, StoredType stored) {
        List<Object> filters = new ArrayList<>();
        StoredType current = stored;
        if (!chain.serializer.name().equals("bytes")) {
            filters.add(Dialects.documentV2(chain.serializer));
            current = new StoredType(DataType.UINT8, false);
        }
        for (CodecSpec given : chain.after) {
            CodecSpec codec = Dialects.spell(given, 2, current);
            filters.add(Dialects.documentV2(codec));
            current = Dialects.output(codec, current);
        }
        boolean compressed = !chain.after.isEmpty() && !Dialects.isFilter(chain.after.getLast());
        document.put("compressor", compressed ? filters.removeLast() : null);
        document.put("filters", filters.isEmpty() ? null : filters);
    }

    private Map<String, @Nullable Object> attributesV2() {
        // xarray refuses a scalar without the empty list, unless the model did without it too.
        boolean named = shape.length == 0
                ? inheritedFormat() != 2
                        || Objects.requireNonNull(model).attributes().containsKey(ArrayMetadata.DIMENSIONS_ATTRIBUTE)
                : dimensionNames.stream().anyMatch(Objects::nonNull);
        if (!named) {
            return attributes;
        }
        Map<String, @Nullable Object> kept = inheritedFormat() == 3 ? MissingValues.inV2(attributes, fill) : attributes;
        return Json.with(kept, ArrayMetadata.DIMENSIONS_ATTRIBUTE, dimensionNames);
    }
}
