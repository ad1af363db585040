package io.zarrjet.serve.data;

import io.zarrjet.ZarrArray;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.format.draft.ArrayDraft;
import io.zarrjet.format.json.Json;
import io.zarrjet.format.metadata.ArrayMetadata;
import io.zarrjet.format.metadata.ChunkGrids;
import io.zarrjet.format.metadata.NcZarrRecords;
import io.zarrjet.format.metadata.NodeDocuments;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.Selection;
import io.zarrjet.nd.source.SourceChecks;
import io.zarrjet.reference.AxisNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An array as clients see it. Its metadata is written as that of a copy is, and so means what the source's means.
record ServedArray(ArrayMetadata metadata, ServedChunks chunks) {
    /// @param namesAxes whether an axis without a name gets one, as xarray demands
    static ServedArray of(SourceNode.Array source, int zarrFormat, boolean namesAxes, ChunkBudget budget) {
        ZarrArray zarr = source.zarr();
        if (zarr != null) {
            ArrayMetadata stored = metadataOf(zarr);
            ArrayMetadata kept = keepingBytes(zarr, stored, draftOf(source, zarrFormat, namesAxes), zarrFormat);
            if (kept != null) {
                return new ServedArray(kept, new PassedChunks(zarr, stored));
            }
        }
        ArraySource values = source.values();
        ArrayDraft draft = draftOf(source, zarrFormat, namesAxes);
        draft.codecs.replace(List.of(serializer(values.dataType())));
        draft.shards = null;
        draft.chunks = ChunkGrids.regularDocument(MadeChunkShape.of(values));
        ArrayMetadata made = draft.build(zarrFormat);
        return new ServedArray(made, new MadeChunks(values, made, budget));
    }

    private static ArrayMetadata metadataOf(ZarrArray array) {
        return (ArrayMetadata)
                new NodeDocuments(array.zarrFormat(), true, array.metadata(), array.attributes()).parse();
    }

    private static ArrayDraft draftOf(SourceNode.Array source, int zarrFormat, boolean namesAxes) {
        ZarrArray zarr = source.zarr();
        ZarrArray model = source.model();
        ArraySource values = source.values();
        ArrayDraft draft;
        if (zarr != null) {
            ArrayMetadata stored = metadataOf(zarr);
            draft = ArrayDraft.like(stored);
            draft.attributes = NcZarrRecords.withRecords(draft.attributes, stored.stored());
        } else {
            var attributes = Json.copyOf(source.attributes());
            var fill = SourceChecks.fillOf(values);
            draft = model == null
                    ? ArrayDraft.foreign(values.dataType(), values.shape(), attributes, fill)
                    : ArrayDraft.derived(metadataOf(model), values.dataType(), attributes, fill);
            draft.shape = values.shape();
            draft.dimensionNames = new ArrayList<>(source.dimensionNames());
        }
        if (draft.inheritedFormat() != zarrFormat) {
            draft.attributes = NcZarrRecords.without(draft.attributes);
            draft.prefixedKeys = null;
            draft.separator = null;
        }
        if (namesAxes) {
            List<@Nullable String> given = draft.dimensionNames.isEmpty()
                    ? Collections.<@Nullable String>nCopies(draft.shape.length, null)
                    : draft.dimensionNames;
            draft.dimensionNames = new ArrayList<>(AxisNames.complete(given, draft.shape));
        }
        return draft;
    }

    /// The metadata under which clients read the stored values, or null if there is none.
    private static @Nullable ArrayMetadata keepingBytes(
            ZarrArray array, ArrayMetadata stored, ArrayDraft draft, int zarrFormat) {
        if (stored.grid().isRegular() && ClientCodecs.areRead(stored.codecs(), zarrFormat)) {
            try {
                return draft.build(zarrFormat);
            } catch (UnsupportedFeatureException | IllegalArgumentException _) {
                // The format has no spelling for them.
            }
        }
        try {
            ArraySource _ = array.select(Selection.all());
            return null;
        } catch (UnsupportedFeatureException lacksCodec) {
            // The client may have it.
            if (stored.zarrFormat() == zarrFormat) {
                return stored;
            }
            throw lacksCodec;
        }
    }

    private static CodecSpec serializer(DataType type) {
        if (type.isVariableLength()) {
            return CodecSpec.of(type.equals(DataType.STRING) ? "vlen-utf8" : "vlen-bytes");
        }
        return CodecSpec.of("bytes").with("endian", "little");
    }

    /// Opens the value under a key that is relative to the array. Only the one spelling of a cell inside the shape
    /// has one.
    @Nullable
    ServedValue open(String key, ByteRange hint) {
        long[] cell = metadata.keys().cell(key, metadata.rank());
        long[] shape = metadata.shape();
        for (int axis = 0; cell != null && axis < shape.length; axis++) {
            if (shape[axis] == 0 || cell[axis] > metadata.grid().cellOf(axis, shape[axis] - 1)) {
                return null;
            }
        }
        return cell == null ? null : chunks.open(cell, hint);
    }
}
