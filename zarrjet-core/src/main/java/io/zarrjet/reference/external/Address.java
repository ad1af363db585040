package io.zarrjet.reference.external;

import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.store.key.FileUrls;
import io.zarrjet.store.key.Percent;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A URL in one spelling, so that prefixes compare by whole names.
///
/// @param server the scheme and the host or bucket, as in `https://example.org:8443`
/// @param login the user and password with their `@`, or empty
/// @param names those of the path, unescaped, and with `.` and `..` resolved
/// @param query with its `?`, or empty
record Address(String server, String login, List<String> names, String query) {
    private static final Pattern URL = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+)://([^/?#]*)(.*)", Pattern.DOTALL);
    private static final Pattern HOST = Pattern.compile("(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d+)?");

    /// Names that some servers take for a step up, though they are none in a URL.
    private static final Pattern HIDDEN_STEP = Pattern.compile("(?:^|[/\\\\])\\.\\.(?:[/\\\\;]|$)");

    /// Whether a location is a URL other than a file's.
    static boolean isUrl(String location) {
        return location.contains("://")
                && !FileUrls.isOne(location)
                && URL.matcher(location).matches();
    }

    /// @param escaped whether `%` starts an escape in any scheme, as it always does in HTTP
    /// @throws UnsupportedFeatureException if it is not clear where the URL leads
    static Address of(String url, boolean escaped) {
        Matcher parts = URL.matcher(url);
        String authority = parts.matches() ? parts.group(2) : "";
        int at = authority.lastIndexOf('@') + 1;
        String host = authority.substring(at);
        if (!HOST.matcher(host).matches() || authority.contains("\\")) {
            throw new UnsupportedFeatureException("the URL names no valid host or bucket");
        }
        String scheme = switch (parts.group(1).toLowerCase(Locale.ROOT)) {
            case "s3a" -> "s3";
            case "gcs" -> "gs";
            case String other -> other;
        };
        boolean http = scheme.equals("http") || scheme.equals("https");
        String path = parts.group(3);
        String query = "";
        if (http) {
            host = host.toLowerCase(Locale.ROOT);
            String usualPort = scheme.equals("http") ? ":80" : ":443";
            host = host.endsWith(usualPort) ? host.substring(0, host.lastIndexOf(':')) : host;
            path = path.contains("#") ? path.substring(0, path.indexOf('#')) : path;
            query = path.contains("?") ? path.substring(path.indexOf('?')) : "";
            path = path.substring(0, path.length() - query.length());
        }
        return new Address(scheme + "://" + host, authority.substring(0, at), List.of(), query)
                .resolve(path, http || escaped);
    }

    /// Follows a path from this folder.
    Address resolve(String path, boolean escaped) {
        List<String> all = new ArrayList<>(names);
        for (String spelled : path.split("/")) {
            String name = escaped ? Percent.decode(spelled) : spelled;
            if (name.equals("..") && !all.isEmpty()) {
                all.removeLast();
            } else if (name.contains("..") && HIDDEN_STEP.matcher(name).find()) {
                throw new UnsupportedFeatureException("the URL has a \"..\" that cannot be resolved");
            } else if (!name.isEmpty() && !name.equals(".")) {
                all.add(name);
            }
        }
        return new Address(server, login, List.copyOf(all), query);
    }

    boolean isHttp() {
        return server.startsWith("http://") || server.startsWith("https://");
    }

    /// Whether this is a prefix of another, or that itself.
    boolean holds(Address other) {
        return server.equals(other.server)
                && other.names.size() >= names.size()
                && other.names.subList(0, names.size()).equals(names);
    }

    Address folder() {
        return new Address(server, login, names.subList(0, Math.max(0, names.size() - 1)), query);
    }

    /// The location of the store that the [#key] is in. It may hold secrets.
    /// A bar is escaped, since it would end a location early, at a place that nobody has allowed.
    String root() {
        return (server.replace("://", "://" + login) + "/" + query).replace("|", "%7C");
    }

    String key() {
        return String.join("/", names);
    }

    /// Without secrets.
    @Override
    public String toString() {
        return server + "/" + (isHttp() ? Percent.encodeKey(key()) : key());
    }
}
