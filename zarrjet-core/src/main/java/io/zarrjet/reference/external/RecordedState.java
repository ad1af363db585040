package io.zarrjet.reference.external;

import io.zarrjet.io.CorruptDataException;
import io.zarrjet.io.StoreException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.store.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// What was noted about a file when a reference to it was made.
///
/// @param tag its ETag, or null
/// @param epochSecond without a tag, the time after which it must not have changed
public record RecordedState(@Nullable String tag, long epochSecond) {
    /// @param path that of a local file
    void check(Snapshot file, @Nullable Path path) {
        try {
            if (tag != null) {
                checkTag(tag, path != null ? tagOf(path) : file.weakVersion());
            } else {
                checkTime(path != null ? Files.getLastModifiedTime(path).toInstant() : file.lastModifiedOnServer());
            }
        } catch (IOException e) {
            throw new StoreException("cannot tell whether the file has changed: " + e.getMessage(), e);
        }
    }

    private static void checkTag(String then, @Nullable String now) {
        if (now == null) {
            throw unknown("ETag");
        } else if (!bare(now).equals(bare(then))) {
            throw changed("its ETag is " + bare(now) + ", and was " + bare(then));
        }
    }

    private void checkTime(@Nullable Instant now) {
        if (now == null) {
            throw unknown("time");
        } else if (now.getEpochSecond() > epochSecond) {
            throw changed("it is of " + now + ", and the reference of " + Instant.ofEpochSecond(epochSecond));
        }
    }

    /// The tag that Rust's `object_store`, and so Icechunk, gives a local file.
    private static String tagOf(Path path) throws IOException {
        boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        return Long.toHexString(unix ? (Long) Files.getAttribute(path, "unix:ino") : 0) + "-"
                + Long.toHexString(Files.getLastModifiedTime(path).to(TimeUnit.MICROSECONDS)) + "-"
                + Long.toHexString(Files.size(path));
    }

    private static String bare(String tag) {
        return (tag.startsWith("W/") ? tag.substring(2) : tag).replace("\"", "");
    }

    private static CorruptDataException changed(String how) {
        return new CorruptDataException("the file has changed since the reference was made: " + how);
    }

    private static UnsupportedFeatureException unknown(String what) {
        return new UnsupportedFeatureException(
                "the server does not tell the file's " + what + ", which must be checked");
    }
}
