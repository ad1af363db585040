package io.zarrjet.spark.internal;

import io.zarrjet.ZarrOptions;
import io.zarrjet.cli.syntax.ByteSizes;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.Sources;
import io.zarrjet.store.StoreOptions;
import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/// Reads settings that arrive as text. Spark ignores the case of their names, and in places loses it.
public final class Settings {
    private static final Pattern URL = Pattern.compile("(?i)file:/.*|[a-z][a-z0-9+.-]+://.*", Pattern.DOTALL);
    private static final Pattern IN_ZIP = Pattern.compile("(?i).*\\.(zip|ozx)(/.*)?", Pattern.DOTALL);
    private static final List<String> MIXED_CASE = List.of(
            "s3.pathStyle",
            "s3.accessKeyId",
            "s3.secretAccessKey",
            "s3.sessionToken",
            "gs.credentialsFile",
            "gs.accessToken",
            "gs.userProject",
            "az.sasToken",
            "az.accessToken",
            "az.connectionString");

    private Settings() {}

    /// Applies those settings that concern a store, and passes over the others.
    public static StoreOptions store(StoreOptions base, Map<String, String> settings) {
        StoreOptions store = base;
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            String name = setting.getKey().toLowerCase(Locale.ROOT);
            String value = setting.getValue();
            if (name.equals("anonymous")) {
                store = store.withAnonymous(flag(name, value));
            } else if (name.equals("forbiddenasabsent")) {
                store = store.withForbiddenAsAbsent(flag("forbiddenAsAbsent", value));
            } else if (name.equals("singlewriter")) {
                store = store.withSingleWriter(flag("singleWriter", value));
            } else if (name.equals("allow")) {
                for (String prefix : value.split(",")) {
                    store = store.withAllowed(prefix.strip());
                }
            } else if (name.startsWith("header.")) {
                store = store.withHeader(name.substring("header.".length()), value);
            } else if (name.startsWith("s3.") || name.startsWith("gs.") || name.startsWith("az.")) {
                store = store.withProperty(
                        MIXED_CASE.stream()
                                .filter(name::equalsIgnoreCase)
                                .findAny()
                                .orElse(name),
                        value);
            }
        }
        return store;
    }

    /// `true` or `false`.
    public static boolean flag(String name, String value) {
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(name + " must be true or false, not \"" + value + "\"");
        }
        return value.equalsIgnoreCase("true");
    }

    /// A size such as `4096`, `512M` or `1.5GiB`, in powers of 1024.
    public static long bytes(String name, String value) {
        try {
            return ByteSizes.parse(value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
        }
    }

    /// A location that means the same to an executor, whose working folder is not the driver's.
    public static String absolute(String location) {
        // Most likely an unset variable, which must not overwrite the working folder.
        if (location.isEmpty()) {
            throw new IllegalArgumentException("the location is empty; the working folder is \".\"");
        }
        // A path would lose a slash of the version's "//".
        int version = location.indexOf("|icechunk:");
        if (version > 0) {
            return absolute(location.substring(0, version)) + location.substring(version);
        }
        // Not a Path, which on Windows can hold neither a pattern nor every name inside a file.
        return URL.matcher(location).matches() ? location : new File(location).getAbsolutePath();
    }

    /// Where each task finds a source as it is now, whatever is committed meanwhile.
    public static String pinned(String source, StoreOptions store) {
        try (OpenedSource opened = Sources.open(source, ZarrOptions.readOnly().withStore(store))) {
            return Objects.requireNonNullElse(opened.pinnedLocation(), source);
        }
    }

    /// A destination as all executors can write to it.
    public static String destination(String location) {
        String absolute = absolute(location);
        if (IN_ZIP.matcher(absolute).matches()) {
            throw new IllegalArgumentException(
                    "several processes cannot write one zip file; write to a folder or to S3, and copy that");
        }
        return absolute;
    }

    /// Whether a location is in the file system.
    public static boolean isLocal(String location) {
        return !URL.matcher(location).matches() || location.regionMatches(true, 0, "file:", 0, 5);
    }
}
