package io.zarrjet.kerchunk;

import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.tree.NodeTable;
import io.zarrjet.format.json.Json;
import io.zarrjet.format.metadata.NodeDocuments;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.strided.Shapes;
import io.zarrjet.store.key.Keys;
import java.util.Map;
import java.util.Set;

/// Decides for each node how it is written: as ranges, inline, or not at all.
final class TreeEntries {
    /// A record's worth of a coordinate is smaller than a reference to it, and no request should be spent on it.
    private static final long TINY_CHUNK_BYTES = 64;

    private static final Set<DataType.Kind> TEXT =
            Set.of(DataType.Kind.STRING, DataType.Kind.FIXED_STRING, DataType.Kind.FIXED_BYTES);

    private TreeEntries() {}

    /// All nodes by path, the root first. One that cannot be read is a failure.
    static Map<String, SourceNode> nodesOf(OpenedSource source) {
        Map<String, SourceNode> nodes = NodeTable.of(source);
        for (String path : nodes.keySet()) {
            if (!path.isEmpty() && (!Keys.isValid(path) || Keys.isReserved(NodeTable.nameOf(path)))) {
                throw new UnsupportedFeatureException("a Zarr node cannot be named " + Json.show(path))
                        .at(source.location());
            }
        }
        return nodes;
    }

    /// @param location names the node in messages
    static void write(JsonOutput out, String path, SourceNode node, String location) {
        String prefix = Keys.prefixOf(path);
        if (node instanceof SourceNode.Array array) {
            refusing(location, () -> writeArray(out, prefix, array));
        } else {
            out.document(prefix + NodeDocuments.ZGROUP, Json.of("zarr_format", 2L));
            out.document(prefix + NodeDocuments.ZATTRS, Json.copyOf(node.attributes()));
        }
    }

    private static void writeArray(JsonOutput out, String prefix, SourceNode.Array array) {
        ArraySource values = array.values();
        FileChunks chunks;
        long[] chunkShape;
        ArrayEntries entries;
        try {
            chunks = new FileChunks(values);
            chunkShape = chunks.chunkShape(-1, 0);
            entries = new ArrayEntries(out, prefix, array, chunkShape, chunks.codecs);
        } catch (UnsupportedFeatureException e) {
            if (!mayBeInline(values)) {
                throw e;
            }
            ArrayEntries.inline(out, prefix, array);
            return;
        }
        if (mayBeInline(values)
                && Shapes.size(values.shape()) > Shapes.size(chunkShape)
                && Shapes.byteSize(chunkShape, values.dataType().itemSize()) < TINY_CHUNK_BYTES) {
            ArrayEntries.inline(out, prefix, array);
        } else {
            entries.writeDocuments();
            entries.add(values, chunks, new long[chunkShape.length]);
        }
    }

    /// Coordinates and labels may, but no copy of the data is made in passing.
    static boolean mayBeInline(ArraySource values) {
        long[] shape = values.shape();
        return (shape.length <= 1
                        || Shapes.isEmpty(shape)
                        || TEXT.contains(values.dataType().kind()))
                && isSmall(values);
    }

    static boolean isSmall(ArraySource values) {
        return Shapes.roughSize(values.shape()) * values.dataType().itemSize() <= ArrayEntries.MAX_INLINE_BYTES;
    }

    /// Runs something whose [UnsupportedFeatureException]s have a noun, and makes a sentence of that.
    static void refusing(String location, Runnable writer) {
        try {
            writer.run();
        } catch (UnsupportedFeatureException e) {
            throw e.location() != null ? e : refusal(e.problem(), location);
        }
    }

    static RuntimeException refusal(String what, String location) {
        return new UnsupportedFeatureException(
                        "references cannot express " + what + "; \"zarrjet copy\" can convert it")
                .at(location);
    }
}
