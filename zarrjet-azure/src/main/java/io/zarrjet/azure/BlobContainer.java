package io.zarrjet.azure;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.bucket.RestBucket;
import io.zarrjet.store.bucket.ServiceError;
import io.zarrjet.store.bucket.WriteAttempts;
import io.zarrjet.store.bucket.WriteLabels;
import io.zarrjet.store.bucket.XmlListing;
import io.zarrjet.store.remote.EntityTags;
import io.zarrjet.store.remote.Reply;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A container of block blobs. A version is a blob's ETag, in quotes, which listings leave out.
///
/// Data Lake accounts and file system drivers keep each folder as an empty blob of its name. That is no value.
final class BlobContainer extends RestBucket {
    private static final String API_VERSION = "2023-11-03";
    private static final String FOLDER = "hdi_isfolder";

    /// Unlike the JDK's format of that RFC, it gives a day two digits, as the service demands.
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM uuuu HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private final RequestSigner signer;

    BlobContainer(String name, URI endpoint, RequestSigner signer, StoreOptions options) {
        // The names of metadata must be identifiers.
        super("az", name, endpoint, options, new WriteLabels(field -> "x-ms-meta-" + field.replace('-', '_')));
        this.signer = signer;
    }

    @Override
    protected URI authorize(String method, URI uri, Map<String, String> headers, long length) throws IOException {
        checkName(uri.getPath());
        headers.put("x-ms-version", API_VERSION);
        headers.put("x-ms-date", DATE.format(Instant.now()));
        return signer.sign(method, uri, headers, length);
    }

    /// The service takes a backslash for a slash, and drops a dot from the end of a name. So two keys would be one.
    private static void checkName(String path) {
        if (path.contains("\\") || path.contains("./") || path.endsWith(".")) {
            throw new UnsupportedFeatureException(
                    "Azure changes a name that holds a backslash or ends in a dot; choose another");
        }
    }

    @Override
    public boolean hasSuffixRanges() {
        return false;
    }

    @Override
    protected @Nullable String versionOf(Reply reply) {
        String tag = reply.header("ETag");
        if (tag == null || !EntityTags.isStrong(tag)) {
            throw new StoreException("the reply has no strong ETag, so it is not Azure's; check the endpoint");
        }
        return "true".equalsIgnoreCase(reply.header("x-ms-meta-" + FOLDER)) ? null : quoted(tag);
    }

    private static String quoted(String tag) {
        return '"' + EntityTags.unquoted(tag) + '"';
    }

    @Override
    protected Map<String, String> headersFor(Condition condition) {
        return switch (condition) {
            case Condition.Always _ -> Map.of();
            case Condition.IfAbsent _ -> Map.of("if-none-match", "*");
            case Condition.IfVersion(String tag) -> Map.of("if-match", tag);
        };
    }

    @Override
    protected boolean isAbsent(ServiceError error) {
        return error.status() == 404 && error.code().equals("BlobNotFound");
    }

    /// Status 412 also stands for a lease, which no repeat of an update would get past.
    @Override
    protected boolean isRefusal(ServiceError error) {
        return error.code().equals("ConditionNotMet") || error.code().equals("BlobAlreadyExists");
    }

    @Override
    protected boolean store(String key, ByteSource value, Map<String, String> headers, WriteAttempts attempts) {
        if (value.size() > MAX_SINGLE) {
            BlockUpload upload = new BlockUpload(this, key, value);
            upload.stage();
            return attempts.run(() -> upload.commit(headers));
        }
        Map<String, String> all = new HashMap<>(headers);
        all.put("x-ms-blob-type", "BlockBlob");
        return attempts.run(() -> putWhole(key, value, all));
    }

    @Override
    public Page list(String prefix, boolean recursive, @Nullable String token) {
        try {
            checkName(prefix);
        } catch (ZarrException e) {
            throw e.at(locate(prefix));
        }
        String query = "restype=container&comp=list&include=metadata"
                + parameter("prefix", prefix)
                + parameter("delimiter", recursive ? null : "/")
                + parameter("marker", token);
        return listing(prefix, query, "EnumerationResults", Set.of("Blob", "BlobPrefix"), BlobContainer::page);
    }

    private static Page page(XmlListing listing) {
        List<Store.Entry> blobs = new ArrayList<>();
        List<String> prefixes = new ArrayList<>();
        for (XmlListing.Item item : listing.items()) {
            if (item.kind().equals("BlobPrefix")) {
                prefixes.add(item.text("Name"));
            } else if (!"true".equalsIgnoreCase(item.fields().get(FOLDER))) {
                blobs.add(new Store.Entry(item.text("Name"), item.size("Content-Length"), quoted(item.text("Etag"))));
            }
        }
        String next = listing.fields().getOrDefault("NextMarker", "");
        return new Page(blobs, prefixes, next.isEmpty() ? null : next);
    }
}
