package io.zarrjet.store.bucket;

import io.zarrjet.io.ByteSource;
import io.zarrjet.io.StoreException;
import io.zarrjet.store.Condition;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.http.Client;
import io.zarrjet.store.key.Percent;
import io.zarrjet.store.remote.ObjectNames;
import io.zarrjet.store.remote.Reply;
import io.zarrjet.store.remote.Requests;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A bucket at `endpoint/name` of a service that checks every condition itself, as Google's and Microsoft's do.
/// A subclass supplies its service's spelling. Header names are in lower case.
///
/// Redirects are not followed, so credentials go to the endpoint alone.
public abstract class RestBucket implements ObjectService {
    /// The body of a request that has none, but that the JDK must not repeat unasked when its reply is lost.
    public static final ByteSource EMPTY = ByteSource.of(new byte[0]);

    /// A larger value goes up in parts.
    public static final long MAX_SINGLE = 32L << 20;

    /// Past this size, asking whether a key is taken costs less than sending a value in vain.
    public static final long MAX_UNASKED = 1L << 20;

    private final String url;
    private final String name;
    private final URI endpoint;
    private final String base;
    private final StoreOptions options;
    private final WriteLabels labels;
    private final Requests requests;
    private final Client client;

    protected RestBucket(String scheme, String name, URI endpoint, StoreOptions options, WriteLabels labels) {
        this.url = scheme + "://" + name;
        this.name = name;
        this.endpoint = endpoint;
        this.base = endpoint + (endpoint.getRawPath().endsWith("/") ? "" : "/") + Percent.encodeKey(name);
        this.options = options;
        this.labels = labels;
        this.requests = new Requests(options);
        this.client = new Client(options);
    }

    /// Adds credentials, and whatever else the service wants with each request. Returns the URL to ask.
    ///
    /// @param length of the body
    protected abstract URI authorize(String method, URI uri, Map<String, String> headers, long length)
            throws IOException;

    /// The version of the object that a reply describes, or null if that is a folder.
    protected abstract @Nullable String versionOf(Reply reply);

    /// The headers that leave a condition to the server.
    protected abstract Map<String, String> headersFor(Condition condition);

    /// Whether an error says that a key has no object, in a bucket that exists.
    protected abstract boolean isAbsent(ServiceError error);

    /// Whether an error says that a condition did not hold.
    protected boolean isRefusal(ServiceError error) {
        return error.status() == 412;
    }

    /// Stores a value in one request or in parts, and returns what `attempts` makes of it.
    ///
    /// @param headers the condition and the labels
    protected abstract boolean store(String key, ByteSource value, Map<String, String> headers, WriteAttempts attempts);

    /// Makes one request. Any status is a reply.
    ///
    /// @param key empty for the bucket itself
    /// @param query already escaped, or empty
    public final Reply send(
            String method, String key, String query, Map<String, String> headers, @Nullable ByteSource body)
            throws IOException {
        Map<String, String> all = new HashMap<>(options.headers());
        if (body != null) {
            all.putIfAbsent("content-type", "application/octet-stream");
        }
        all.putAll(headers);
        URI uri = URI.create(
                base + (key.isEmpty() ? "" : "/") + Percent.encodeKey(key) + (query.isEmpty() ? "" : "?") + query);
        return client.exchange(method, authorize(method, uri, all, body == null ? 0 : body.size()), all, body);
    }

    /// What went wrong, or null if a reply reports success.
    public static @Nullable ServiceError errorOf(Reply reply) throws IOException {
        return reply.status() / 100 == 2 ? null : ServiceError.of(reply, true);
    }

    /// Throws unless a reply reports success.
    public static void check(Reply reply) throws IOException {
        ServiceError error = errorOf(reply);
        if (error != null) {
            throw error.failure();
        }
    }

    /// Makes one attempt to store a whole value. Returns false if its condition is refused.
    protected final boolean putWhole(String key, ByteSource value, Map<String, String> headers) throws IOException {
        try (Reply reply = send("PUT", key, "", headers, value)) {
            return isAccepted(errorOf(reply));
        }
    }

    /// True without an error, and false for a refused condition. Throws for any other error.
    public final boolean isAccepted(@Nullable ServiceError error) throws IOException {
        if (error != null && !isRefusal(error) && !isAbsent(error)) {
            throw error.failure();
        }
        return error == null;
    }

    /// Fetches a page of a listing. See [XmlListing#read].
    protected final Page listing(
            String prefix, String query, String root, Set<String> kinds, Function<XmlListing, Page> page) {
        return requests.run(locate(prefix), () -> {
            try (Reply reply = send("GET", "", query, Map.of(), null)) {
                check(reply);
                return page.apply(XmlListing.read(reply.body(), root, kinds));
            }
        });
    }

    /// `&name=value`, or nothing for a value that is null or empty.
    public static String parameter(String name, @Nullable String value) {
        return value == null || value.isEmpty()
                ? ""
                : "&" + name + "=" + Percent.encodeKey(value).replace("/", "%2F");
    }

    @Override
    public final Reply get(String key, @Nullable String range, @Nullable String ifMatch) throws IOException {
        Map<String, String> headers = new HashMap<>();
        if (range != null) {
            headers.put("range", range);
        }
        if (ifMatch != null) {
            headers.put("if-match", ifMatch);
        }
        Reply reply = send("GET", key, "", headers, null);
        try {
            ServiceError error = errorOf(reply);
            if (error == null) {
                ObjectState state = stateOf(reply);
                labels.noteRead(key, () -> state);
                return new Download(reply, state.version());
            }
            boolean denied = error.status() == 403 && error.code().equals("AccessDenied");
            if (isAbsent(error) || denied || error.status() == 412 || error.status() == 416) {
                return reply;
            }
            throw error.failure();
        } catch (IOException | RuntimeException e) {
            reply.close();
            throw e;
        }
    }

    private ObjectState stateOf(Reply reply) {
        String version = versionOf(reply);
        return version == null ? ObjectState.ABSENT : labels.stateOf(version, reply::header);
    }

    /// Empty for credentials that may write but not read.
    ///
    /// @param creating whether a put wants the key to be absent, which it never is while a folder has its name
    private Optional<ObjectState> look(String key, boolean creating) throws IOException {
        try (Reply reply = send("HEAD", key, "", Map.of(), null)) {
            return switch (reply.status()) {
                case 200 -> {
                    if (creating && versionOf(reply) == null) {
                        throw new StoreException("a folder has this name, so no value can; remove the folder");
                    }
                    yield Optional.of(stateOf(reply));
                }
                case 404 -> {
                    // Without a body, only Azure tells a missing container from an absent key.
                    ServiceError error = ServiceError.of(reply, false);
                    if (!error.code().isEmpty() && !isAbsent(error)) {
                        throw error.failure();
                    }
                    yield Optional.of(ObjectState.ABSENT);
                }
                case 403 -> Optional.empty();
                default -> throw ServiceError.of(reply, false).failure();
            };
        }
    }

    private Optional<Boolean> holds(String key, Condition condition) {
        return requests.run(locate(key), () -> look(key, false)).map(now -> now.meets(condition));
    }

    private WriteAttempts attempts(String key, Condition condition, @Nullable String label) {
        return new WriteAttempts(this, key, condition, label, () -> look(key, condition instanceof Condition.IfAbsent));
    }

    @Override
    public final boolean put(String key, ByteSource value, Condition condition) {
        if (!(condition instanceof Condition.Always)
                && value.size() > (condition instanceof Condition.IfAbsent ? MAX_UNASKED : MAX_SINGLE)
                && !holds(key, condition).orElse(true)) {
            return false;
        }
        String label = UUID.randomUUID().toString();
        Map<String, String> headers = new HashMap<>(headersFor(condition));
        labels.forPut(key, label, condition).forEach((field, text) -> headers.put(labels.header(field), text));
        return store(key, value, headers, attempts(key, condition, label));
    }

    @Override
    public final boolean delete(String key, Condition condition) {
        if (condition instanceof Condition.IfAbsent) {
            return holds(key, condition)
                    .orElseThrow(() -> new StoreException("these credentials may not read the object").at(locate(key)));
        }
        boolean always = condition instanceof Condition.Always;
        return attempts(key, condition, null).run(() -> {
            try (Reply reply = send("DELETE", key, "", headersFor(condition), always ? null : EMPTY)) {
                ServiceError error = errorOf(reply);
                return (always && error != null && isAbsent(error)) || isAccepted(error);
            }
        });
    }

    @Override
    public final StoreOptions options() {
        return options;
    }

    @Override
    public final Requests requests() {
        return requests;
    }

    @Override
    public final String identity(String key) {
        return ObjectNames.of(endpoint, name + "/" + key);
    }

    @Override
    public final String cacheScope() {
        return endpoint.toString();
    }

    @Override
    public final String locate(String key) {
        return key.isEmpty() ? url : url + "/" + key;
    }

    /// @param version null for a folder, which is no value
    private record Download(Reply reply, @Nullable String version) implements Reply {
        @Override
        public int status() {
            return version == null ? 404 : reply.status();
        }

        @Override
        public @Nullable String header(String name) {
            return reply.header(name);
        }

        @Override
        public InputStream body() throws IOException {
            return reply.body();
        }

        @Override
        public void close() {
            reply.close();
        }
    }
}
