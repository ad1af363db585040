package io.zarrjet.serve.data;

import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.serve.http.Exchange;
import io.zarrjet.serve.http.HttpFailure;
import io.zarrjet.serve.http.Route;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Serves a source as a read-only Zarr, with ranges and conditional requests.
public final class DataRoute implements Route {
    /// The route of the source as it is.
    public static final String DATA = "data.zarr";

    /// The route of a group around a source that is one array. xarray opens only groups.
    static final String GROUP = "group.zarr";

    private final ServedKeys keys;
    private final ValueSender sender;

    private DataRoute(ServedKeys keys, ValueSender sender) {
        this.keys = keys;
        this.sender = sender;
    }

    /// The routes of a source, by name. No array is read before the first request.
    ///
    /// @param warnings gets a sentence for each member that cannot be served, and the source's new ones, from any
    ///     thread
    public static Map<String, Route> of(OpenedSource source, Consumer<String> warnings) {
        ChunkBudget budget = new ChunkBudget();
        ValueSender sender = new ValueSender();
        Map<String, Route> routes = new HashMap<>();
        routes.put(DATA, new DataRoute(new ServedKeys(new ServedTree(source, false, budget, warnings), DATA), sender));
        if (source.root() instanceof SourceNode.Array) {
            routes.put(
                    GROUP,
                    new DataRoute(new ServedKeys(new ServedTree(source, true, budget, warnings), GROUP), sender));
        }
        return routes;
    }

    @Override
    public void answer(Exchange exchange) throws IOException {
        ByteRange range = exchange.isHead() ? null : RequestConditions.range(exchange.header("Range"));
        try (ServedValue value = keys.open(exchange.path(), hint(exchange, range))) {
            if (value == null) {
                throw new HttpFailure(404, "the Zarr has no such key");
            }
            answer(exchange, value, range);
        } catch (NodeNotFoundException e) {
            // A client would take 404 for a chunk of fill values.
            throw new HttpFailure(500, String.valueOf(e.getMessage()));
        }
    }

    /// What a remote store is to fetch with its first request. A client that has a tag most likely has the bytes.
    private static ByteRange hint(Exchange exchange, @Nullable ByteRange range) {
        ByteRange wanted = range != null ? range : ByteRange.ALL;
        boolean cut = wanted.length() > ServedValue.REMOTE_WINDOW;
        if (exchange.isHead() || exchange.header("If-None-Match") != null || (cut && wanted.isSuffix())) {
            return ByteRange.NONE;
        }
        return cut ? new ByteRange(wanted.start(), ServedValue.REMOTE_WINDOW) : wanted;
    }

    private void answer(Exchange exchange, ServedValue value, @Nullable ByteRange range) throws IOException {
        String tag = value.tag();
        exchange.with("Accept-Ranges", "bytes").with("Cache-Control", "no-cache");
        if (tag != null) {
            exchange.with("ETag", tag);
        }
        String wanted = exchange.header("If-Match");
        if (wanted != null && !RequestConditions.names(wanted, tag, false)) {
            throw new HttpFailure(412, "the value has changed");
        }
        String held = exchange.header("If-None-Match");
        if (held != null && RequestConditions.names(held, tag, true)) {
            exchange.send(304, value.contentType(), 0);
            return;
        }
        long size = value.bytes().size();
        String begun = exchange.header("If-Range");
        boolean outdated = begun != null && !begun.strip().equals(tag);
        if (range == null || outdated || (size == 0 && range.isSuffix())) {
            sender.send(exchange, 200, value, 0, size);
            return;
        }
        long start = range.startIn(size);
        long length = range.lengthIn(size);
        if (length == 0) {
            exchange.with("Content-Range", "bytes */" + size);
            throw new HttpFailure(416, "the value has " + size + " bytes");
        }
        exchange.with("Content-Range", "bytes " + start + "-" + (start + length - 1) + "/" + size);
        sender.send(exchange, 206, value, start, length);
    }
}
