package io.zarrjet.gcs;

import io.zarrjet.store.StoreOptions;
import io.zarrjet.testing.LoopbackServer.Request;
import io.zarrjet.testing.LoopbackServer.Response;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/// One bucket of Cloud Storage's XML API, after Google's reference. It refuses any parameter or `x-goog-` header that
/// the reference does not list for a request, and ETag conditions on a write, which Google would ignore.
final class MockGcs {
    static final String URL = "gs://bucket/root";
    static final String TOKEN = "ya29.test";

    private static final String CONDITION = "x-goog-if-generation-match";
    private static final int QUANTUM = 256 << 10;
    private static final Pattern PIECE = Pattern.compile("bytes (?:\\*|(\\d+)-(\\d+))/(\\d+)");
    private static final Pattern RANGE = Pattern.compile("bytes=(\\d*)-(\\d*)");

    /// @param headers those of its upload that it keeps
    private record Stored(byte[] bytes, long generation, String tag, Map<String, String> headers) {}

    private static final class Session {
        final Map<String, String> headers;
        final ByteArrayOutputStream kept = new ByteArrayOutputStream();
        Response outcome;

        Session(Map<String, String> headers) {
            this.headers = headers;
        }
    }

    /// The most names on a page.
    int pageSize = 1000;

    /// The most bytes that are kept of a piece of a resumable upload.
    int keptOfPiece = Integer.MAX_VALUE;

    boolean isPublic;

    private final NavigableMap<String, Stored> objects = new TreeMap<>();
    private final Map<String, Session> sessions = new HashMap<>();
    private long generation = 1_700_000_000_000_000L;

    static StoreOptions at(String endpoint) {
        return StoreOptions.defaults().withProperty("gs.endpoint", endpoint).withProperty("gs.accessToken", TOKEN);
    }

    static Response error(int status, String code) {
        return xml(status, "<Error><Code>" + code + "</Code><Message>" + TOKEN + "</Message></Error>");
    }

    static Response xml(int status, String body) {
        byte[] bytes = ("<?xml version='1.0' encoding='UTF-8'?>" + body).getBytes(StandardCharsets.UTF_8);
        return new Response(status, Map.of("Content-Type", "application/xml; charset=UTF-8"), bytes);
    }

    synchronized long openSessions() {
        return sessions.values().stream()
                .filter(session -> session.outcome == null)
                .count();
    }

    /// Stores an object as another program would.
    synchronized void plant(String name, byte[] bytes, Map<String, String> headers) {
        store(name, bytes, headers);
    }

    synchronized Response answer(Request request) {
        String[] path = request.key().split("/", 2);
        Map<String, String> query = query(request);
        String method = request.method();
        String name = path.length == 2 ? path[1] : "";
        boolean reads = method.equals("GET") || method.equals("HEAD");
        String login = request.headers().get("authorization");
        if (login != null && !login.equals("Bearer " + TOKEN)) {
            return error(401, "AuthenticationRequired");
        } else if (!path[0].equals("bucket")) {
            return error(404, "NoSuchBucket");
        } else if (login == null && !(isPublic && reads)) {
            return error(403, "AccessDenied");
        } else if (!reads && !method.equals("DELETE") && !request.headers().containsKey("content-length")) {
            return error(411, "MissingContentLength");
        } else if (!isListed(request, name, query, reads)) {
            return error(400, "InvalidArgument");
        } else if (name.isEmpty()) {
            return list(query);
        } else if (query.containsKey("upload_id")) {
            return resume(request, name, query.get("upload_id"));
        }
        Stored found = objects.get(name);
        if (found == null && (reads || method.equals("DELETE"))) {
            return error(404, "NoSuchKey");
        } else if (reads) {
            return download(request, found);
        } else if (!holds(name, request.headers())) {
            return error(412, "PreconditionFailed");
        } else if (method.equals("DELETE")) {
            objects.remove(name);
            return Response.of(204);
        } else if (method.equals("PUT")) {
            return store(name, request.body(), request.headers());
        } else if (!"start".equals(request.headers().get("x-goog-resumable")) || request.body().length > 0) {
            return error(400, "InvalidArgument");
        }
        String id = UUID.randomUUID().toString();
        sessions.put(id, new Session(request.headers()));
        return Response.of(
                201, "Location", "http://" + request.headers().get("host") + request.target() + "?upload_id=" + id);
    }

    private static boolean isListed(Request request, String name, Map<String, String> query, boolean reads) {
        Set<String> parameters = name.isEmpty()
                ? Set.of("list-type", "encoding-type", "prefix", "delimiter", "continuation-token")
                : reads ? Set.of() : Set.of("upload_id");
        boolean creates = query.isEmpty() && Set.of("PUT", "POST").contains(request.method());
        return parameters.containsAll(query.keySet())
                && (!name.isEmpty() || (reads && "2".equals(query.get("list-type"))))
                && request.headers().getOrDefault(CONDITION, "0").matches("\\d+")
                && request.headers().keySet().stream().allMatch(header -> switch (header) {
                    case "x-goog-user-project" -> true;
                    case "x-goog-resumable" -> request.method().equals("POST");
                    case CONDITION -> query.isEmpty();
                    case "if-match", "if-none-match", "range" -> reads;
                    default -> !header.startsWith("x-") || (creates && header.startsWith("x-goog-meta-"));
                });
    }

    private static Map<String, String> query(Request request) {
        Map<String, String> query = new HashMap<>();
        String raw = URI.create(request.target()).getRawQuery();
        for (String pair : raw == null ? new String[0] : raw.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            query.put(sides[0], sides.length == 1 ? "" : URLDecoder.decode(sides[1], StandardCharsets.UTF_8));
        }
        return query;
    }

    private boolean holds(String name, Map<String, String> headers) {
        Stored found = objects.get(name);
        return !headers.containsKey(CONDITION)
                || Long.parseLong(headers.get(CONDITION)) == (found == null ? 0 : found.generation());
    }

    /// Equal bytes get equal tags, as Google's are MD5 sums.
    private Response store(String name, byte[] bytes, Map<String, String> headers) {
        Map<String, String> kept = new HashMap<>(headers);
        kept.keySet().removeIf(header -> !header.matches("x-goog-meta-.*|content-encoding|cache-control"));
        String tag = '"' + UUID.nameUUIDFromBytes(bytes).toString().replace("-", "") + '"';
        objects.put(name, new Stored(bytes, ++generation, tag, kept));
        return Response.of(200, "ETag", tag, "x-goog-generation", Long.toString(generation));
    }

    private Response download(Request request, Stored object) {
        if (!request.headers().getOrDefault("if-match", object.tag()).equals(object.tag())) {
            return error(412, "PreconditionFailed");
        }
        int size = object.bytes().length;
        Map<String, String> headers = new HashMap<>(object.headers());
        headers.put("x-goog-generation", Long.toString(object.generation()));
        headers.put("x-goog-stored-content-length", Integer.toString(size));
        if ("gzip".equals(headers.get("content-encoding"))
                && !"no-transform".equals(headers.get("cache-control"))
                && !request.headers().getOrDefault("accept-encoding", "").contains("gzip")) {
            // Decompressive transcoding, which ignores a range.
            headers.remove("content-encoding");
            headers.put("x-goog-stored-content-encoding", "gzip");
            headers.put("ETag", "W/" + object.tag());
            return new Response(200, headers, gunzip(object.bytes()));
        }
        headers.put("ETag", object.tag());
        headers.put("Accept-Ranges", "bytes");
        Matcher range = RANGE.matcher(String.valueOf(request.range()));
        if (!range.matches()) {
            return new Response(200, headers, object.bytes());
        }
        boolean suffix = range.group(1).isEmpty();
        long start = suffix ? Math.max(0, size - Long.parseLong(range.group(2))) : Long.parseLong(range.group(1));
        long end = suffix || range.group(2).isEmpty() ? size : Math.min(size, Long.parseLong(range.group(2)) + 1);
        if (start >= size) {
            return error(416, "InvalidRange");
        }
        headers.put("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + size);
        return new Response(206, headers, Arrays.copyOfRange(object.bytes(), (int) start, (int) end));
    }

    private static byte[] gunzip(byte[] packed) {
        try (GZIPInputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Response resume(Request request, String name, String id) {
        Session session = sessions.get(id);
        Matcher piece = PIECE.matcher(request.headers().getOrDefault("content-range", ""));
        if (session == null) {
            return error(404, "NoSuchUpload");
        } else if (request.method().equals("DELETE")) {
            sessions.remove(id);
            return Response.of(204);
        } else if (session.outcome != null) {
            return session.outcome;
        } else if (!piece.matches()) {
            return error(400, "InvalidArgument");
        }
        long total = Long.parseLong(piece.group(3));
        byte[] body = request.body();
        long start = piece.group(1) == null ? session.kept.size() : Long.parseLong(piece.group(1));
        long end = piece.group(2) == null ? start : Long.parseLong(piece.group(2)) + 1;
        if (start != session.kept.size()
                || end - start != body.length
                || (end != total && body.length % QUANTUM != 0)) {
            return error(400, "InvalidArgument");
        }
        session.kept.write(body, 0, Math.min(body.length, keptOfPiece));
        if (session.kept.size() < total) {
            return session.kept.size() == 0
                    ? Response.of(308)
                    : Response.of(308, "Range", "bytes=0-" + (session.kept.size() - 1));
        }
        session.outcome = holds(name, session.headers)
                ? store(name, session.kept.toByteArray(), session.headers)
                : error(412, "PreconditionFailed");
        return session.outcome;
    }

    private Response list(Map<String, String> query) {
        String prefix = query.getOrDefault("prefix", "");
        String token = query.getOrDefault("continuation-token", "");
        String after = new String(Base64.getDecoder().decode(token), StandardCharsets.UTF_8);
        boolean encoded = "url".equals(query.get("encoding-type"));
        NavigableMap<String, String> items = new TreeMap<>();
        objects.subMap(prefix, prefix + Character.MAX_VALUE).forEach((name, object) -> {
            int slash = query.containsKey("delimiter") ? name.indexOf(query.get("delimiter"), prefix.length()) : -1;
            String shown = slash < 0 ? name : name.substring(0, slash + 1);
            String text = encoded
                    ? URLEncoder.encode(shown, StandardCharsets.UTF_8)
                    : shown.replace("&", "&amp;").replace("<", "&lt;");
            items.put(
                    shown,
                    slash >= 0
                            ? "<CommonPrefixes><Prefix>" + text + "</Prefix></CommonPrefixes>"
                            : "<Contents><Key>" + text + "</Key><Generation>" + object.generation()
                                    + "</Generation><MetaGeneration>1</MetaGeneration><ETag>" + object.tag()
                                    + "</ETag><Size>" + object.bytes().length + "</Size></Contents>");
        });
        NavigableMap<String, String> rest = items.tailMap(after, false);
        StringBuilder page = new StringBuilder("<ListBucketResult xmlns='http://doc.s3.amazonaws.com/2006-03-01'>")
                .append(encoded ? "<EncodingType>url</EncodingType>" : "")
                .append("<Name>bucket</Name><IsTruncated>" + (rest.size() > pageSize) + "</IsTruncated>");
        if (rest.size() > pageSize) {
            String last = rest.keySet().stream().skip(pageSize - 1).findFirst().orElseThrow();
            page.append("<NextContinuationToken>")
                    .append(Base64.getEncoder().encodeToString(last.getBytes(StandardCharsets.UTF_8)))
                    .append("</NextContinuationToken>");
        }
        rest.values().stream().limit(pageSize).forEach(page::append);
        return xml(200, page + "</ListBucketResult>");
    }
}
