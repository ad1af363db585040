package io.zarrjet.gcs;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.StoreException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.bucket.RestBucket;
import io.zarrjet.store.bucket.ServiceError;
import io.zarrjet.store.bucket.WriteAttempts;
import io.zarrjet.store.bucket.WriteLabels;
import io.zarrjet.store.bucket.XmlListing;
import io.zarrjet.store.key.Percent;
import io.zarrjet.store.remote.Reply;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A bucket in Cloud Storage. A version is an object's generation: writes cannot be made to depend on an ETag.
///
/// An object that was stored with `Content-Encoding: gzip` arrives decompressed and whole, whatever range was asked
/// for. The core's downloads expect that of any server.
final class GcsBucket extends RestBucket {
    private final GcsAccess access;

    GcsBucket(String name, GcsAccess access, StoreOptions options) {
        super("gs", name, access.endpoint(), options, new WriteLabels("x-goog-meta-"::concat));
        this.access = access;
    }

    @Override
    protected URI authorize(String method, URI uri, Map<String, String> headers, long length) throws IOException {
        access.authorizer().authorize(headers);
        return uri;
    }

    @Override
    protected String versionOf(Reply reply) {
        String generation = reply.header("x-goog-generation");
        if (generation == null) {
            throw new StoreException("the reply names no generation, so it is not Cloud Storage's; check the endpoint");
        }
        return generation;
    }

    @Override
    protected Map<String, String> headersFor(Condition condition) {
        return switch (condition) {
            case Condition.Always _ -> Map.of();
            case Condition.IfAbsent _ -> Map.of("x-goog-if-generation-match", "0");
            case Condition.IfVersion(String generation) -> Map.of("x-goog-if-generation-match", generation);
        };
    }

    @Override
    protected boolean isAbsent(ServiceError error) {
        return error.status() == 404 && error.code().equals("NoSuchKey");
    }

    @Override
    protected boolean store(String key, ByteSource value, Map<String, String> headers, WriteAttempts attempts) {
        if (value.size() <= MAX_SINGLE) {
            return attempts.run(() -> putWhole(key, value, headers));
        }
        try (ResumableUpload upload = new ResumableUpload(this, key, value, headers)) {
            // An early refusal is judged like a late one: without a condition it is an error.
            boolean accepted = upload.sendAllButLast();
            return attempts.run(() -> accepted && upload.finish());
        }
    }

    @Override
    public Page list(String prefix, boolean recursive, @Nullable String token) {
        // XML cannot hold every character of a key.
        String query = "list-type=2&encoding-type=url"
                + parameter("prefix", prefix)
                + parameter("delimiter", recursive ? null : "/")
                + parameter("continuation-token", token);
        return listing(prefix, query, "ListBucketResult", Set.of("Contents", "CommonPrefixes"), GcsBucket::page);
    }

    private static Page page(XmlListing listing) {
        List<Store.Entry> objects = new ArrayList<>();
        List<String> prefixes = new ArrayList<>();
        // An emulator may ignore the request for it.
        UnaryOperator<String> decode = "url".equals(listing.fields().get("EncodingType"))
                ? name -> Percent.decode(name.replace('+', ' '))
                : name -> name;
        for (XmlListing.Item item : listing.items()) {
            if (item.kind().equals("Contents")) {
                objects.add(
                        new Store.Entry(decode.apply(item.text("Key")), item.size("Size"), item.text("Generation")));
            } else {
                prefixes.add(decode.apply(item.text("Prefix")));
            }
        }
        boolean more = "true".equals(listing.fields().get("IsTruncated"));
        return new Page(objects, prefixes, more ? listing.fields().getOrDefault("NextContinuationToken", "") : null);
    }
}
