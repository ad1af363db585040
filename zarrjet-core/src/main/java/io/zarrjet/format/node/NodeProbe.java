package io.zarrjet.format.node;

import io.zarrjet.format.json.Json;
import io.zarrjet.format.metadata.NodeDocuments;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.PermissionDeniedException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.Store;
import io.zarrjet.store.buffer.StoreReads;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One search for the node at a prefix.
///
/// A bucket that may not be listed answers 403 for an absent key. So a refusal counts as absence, and is reported
/// only if nothing else is found.
public final class NodeProbe {
    private final Store store;
    private final String prefix;
    private @Nullable PermissionDeniedException denied;

    public NodeProbe(Store store, String prefix) {
        this.store = store;
        this.prefix = prefix;
    }

    @Nullable
    Map<String, @Nullable Object> read(String name) {
        try {
            return Documents.read(store, prefix.concat(name));
        } catch (PermissionDeniedException e) {
            denied = denied == null ? e : denied;
            return null;
        }
    }

    /// Whether a value exists, without fetching it.
    public boolean has(String name) {
        try {
            return StoreReads.exists(store, prefix.concat(name));
        } catch (PermissionDeniedException e) {
            denied = denied == null ? e : denied;
            return false;
        }
    }

    /// The format of the node here, whatever state its documents are in, or 0 if there is none.
    public int format(int likely) {
        if (likely == 3 && has(NodeDocuments.ZARR_JSON)) {
            return 3;
        }
        if (has(NodeDocuments.ZARRAY) || has(NodeDocuments.ZGROUP)) {
            return 2;
        }
        return likely != 3 && has(NodeDocuments.ZARR_JSON) ? 3 : 0;
    }

    /// The node's own documents in one format.
    public @Nullable NodeDocuments find(int zarrFormat, boolean arrayFirst) {
        if (zarrFormat == 3) {
            return v3();
        }
        NodeDocuments first = v2(arrayFirst);
        return first != null ? first : v2(!arrayFirst);
    }

    public @Nullable NodeDocuments v3() {
        Map<String, @Nullable Object> document = read(NodeDocuments.ZARR_JSON);
        try {
            return document == null ? null : NodeDocuments.v3(document);
        } catch (ZarrException e) {
            throw e.at(store.locate(prefix + NodeDocuments.ZARR_JSON));
        }
    }

    @Nullable
    NodeDocuments v2(boolean array) {
        Map<String, @Nullable Object> document = read(array ? NodeDocuments.ZARRAY : NodeDocuments.ZGROUP);
        return document == null ? null : new NodeDocuments(2, array, document, attributes());
    }

    Map<String, @Nullable Object> attributes() {
        // A file system refuses only what exists, and values may mean something else without their attributes.
        return Json.optionalObject(
                store.traits().isRemote()
                        ? read(NodeDocuments.ZATTRS)
                        : Documents.read(store, prefix.concat(NodeDocuments.ZATTRS)),
                NodeDocuments.ZATTRS);
    }

    /// The error for a search that found nothing.
    ZarrException notFound(int zarrFormat) {
        if (denied != null) {
            return denied;
        }
        String names = zarrFormat == 3 ? "zarr.json" : (zarrFormat == 2 ? "" : "zarr.json, ") + ".zarray or .zgroup";
        return new NodeNotFoundException("no Zarr array or group here: found no " + names)
                .at(Node.location(store, prefix));
    }
}
