package io.zarrjet.copy.plan;

import io.zarrjet.engine.StoredArray;
import io.zarrjet.format.draft.ArrayDraft;
import io.zarrjet.format.json.Json;
import io.zarrjet.format.metadata.ArrayMetadata;
import io.zarrjet.format.metadata.ChunkGrids;
import io.zarrjet.format.metadata.NcZarrRecords;
import io.zarrjet.nd.strided.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Gives a derived array the chunks, shards and codecs of the Zarr array that it comes from.
final class InheritedLayout {
    private InheritedLayout() {}

    static ArrayDraft draft(SourceArray.Foreign source, StoredArray stored, Window window, int zarrFormat) {
        ArrayMetadata model = stored.metadata();
        Map<String, @Nullable Object> attributes = plain(source.attributes(), source.dimensionNames(), model);
        ArrayDraft draft = ArrayDraft.derived(model, source.type(), attributes, source.fill());
        draft.shape = window.shape();
        if (!source.type().equals(model.type())
                || !attributes.equals(plain(model.attributes(), model.dimensionNames(), model))) {
            draft.codecs.retype(source.type(), model.rank());
        }
        spellKeys(draft, stored, zarrFormat);
        int[] axes = axesIn(model, source);
        boolean sameAxes = Arrays.equals(axes, Shapes.identity(model.rank())) && !window.dropsAxes();
        if (sameAxes && (model.grid().isRegular() || Arrays.equals(draft.shape, model.shape()))) {
            return draft;
        }
        if (!sameAxes) {
            draft.codecs.flatten(model.rank());
        }
        draft.shards = draft.shards == null || axes == null || draft.shape.length == 0
                ? null
                : grid(model.grid().largestChunk(), axes, window);
        draft.chunks = axes == null ? null : grid(stored.chunkGrid().largestChunk(), axes, window);
        return draft;
    }

    /// Keeps the spelling of a model's keys, unless the format changes: then it is the one that is usual there.
    static void spellKeys(ArrayDraft draft, StoredArray model, int zarrFormat) {
        boolean sameFormat = model.metadata().zarrFormat() == zarrFormat;
        draft.prefixedKeys = sameFormat ? draft.prefixedKeys : null;
        draft.separator = sameFormat ? model.node().chunkKeys().separator() : null;
    }

    /// The names of the axes are written anew, wherever the format keeps them.
    private static Map<String, @Nullable Object> plain(
            Map<String, ? extends @Nullable Object> given, List<@Nullable String> names, ArrayMetadata model) {
        Map<String, @Nullable Object> attributes = NcZarrRecords.without(Json.copyOf(given));
        return model.zarrFormat() == 2
                        && !(names.isEmpty() && model.dimensionNames().isEmpty())
                ? Json.without(attributes, ArrayMetadata.DIMENSIONS_ATTRIBUTE)
                : attributes;
    }

    /// For each axis of the source, the model's, or -1 for a new one. Null if nothing tells.
    private static int @Nullable [] axesIn(ArrayMetadata model, SourceArray.Foreign source) {
        int rank = source.shape().length;
        List<@Nullable String> names = source.dimensionNames();
        List<@Nullable String> known = model.dimensionNames();
        if (rank == model.rank() && (names.equals(known) || names.isEmpty() || known.isEmpty())) {
            return Shapes.identity(rank);
        }
        if (names.size() != rank || known.isEmpty()) {
            return null;
        }
        int[] axes = new int[rank];
        Arrays.setAll(axes, axis -> names.get(axis) == null ? -1 : known.indexOf(names.get(axis)));
        return axes;
    }

    private static Object grid(long[] cell, int[] axes, Window window) {
        long[] mapped = new long[axes.length];
        Arrays.setAll(mapped, axis -> axes[axis] < 0 ? 1 : cell[axes[axis]]);
        return ChunkGrids.regularDocument(window.kept(mapped));
    }
}
