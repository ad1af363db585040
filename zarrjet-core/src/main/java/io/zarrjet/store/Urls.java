package io.zarrjet.store;

import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.service.Providers;
import io.zarrjet.store.http.HttpStore;
import io.zarrjet.store.key.Percent;
import io.zarrjet.store.zip.ZipStore;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Opens the store at a URL, and zip files in it.
final class Urls {
    private Urls() {}

    static Store open(String url, int colon, StoreOptions options) {
        String scheme = url.substring(0, colon).toLowerCase(Locale.ROOT);
        boolean http = scheme.equals("http") || scheme.equals("https");
        int tail = url.length();
        for (int i = tail - 1; http && i > colon; i--) {
            tail = url.charAt(i) == '?' || url.charAt(i) == '#' ? i : tail;
        }
        String path = url.substring(0, tail);
        int root = path.indexOf('/', colon + 3);
        StoreProvider provider = http ? null : provider(scheme);
        for (int end = root < 0 ? -1 : Locations.endOfZipName(path, root);
                end >= 0;
                end = Locations.endOfZipName(path, end)) {
            int start = path.lastIndexOf('/', end - 1) + 1;
            Store host = plain(provider, path.substring(0, start).concat(url.substring(tail)), options);
            String name = path.substring(start, end);
            String inside = path.substring(end);
            Store zip = http
                    ? ZipStore.remote(host, Percent.decode(name), Percent.decode(inside))
                    : ZipStore.remote(host, name, inside);
            if (zip != null) {
                return zip;
            }
        }
        return plain(provider, url, options);
    }

    private static Store plain(@Nullable StoreProvider provider, String url, StoreOptions options) {
        return provider == null ? new HttpStore(url, options) : provider.open(url, options);
    }

    static StoreProvider provider(String scheme) {
        StoreProvider found = Providers.find(
                StoreProvider.class,
                "scheme " + scheme,
                provider -> provider.schemes().contains(scheme));
        if (found != null) {
            return found;
        }
        String module = switch (scheme) {
            case "s3", "icechunk" -> scheme;
            case "gs", "gcs" -> "gcs";
            case "az" -> "azure";
            default -> null;
        };
        throw new UnsupportedFeatureException(
                module != null
                        ? scheme + ":// URLs need the module io.zarrjet:zarrjet-" + module
                                + ": add it to your dependencies"
                        : "no store handles " + scheme + ":// URLs: use a path, file:, http:, https:, s3:, gs: or az:,"
                                + " or add a StoreProvider");
    }
}
