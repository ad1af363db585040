package io.zarrjet.copy.destination;

import io.zarrjet.format.json.Json;
import io.zarrjet.format.json.JsonWriter;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.json.JsonReader;
import io.zarrjet.io.names.RandomNames;
import io.zarrjet.store.Condition;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.key.Keys;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The file that marks an unfinished copy, and says which copy it is.
///
/// @param id random, and part of the names of the copy's records and spill
/// @param owner random, and new whenever a copy is prepared or resumed; empty in a state that has none
/// @param source for people, as are the `options`
/// @param origin the fingerprint of the source's identity, or empty
/// @param plan the fingerprint of the new metadata and the tasks
/// @param contents the fingerprint of the source
/// @param stored whether all data and metadata are stored, so that only temporary files remain to be removed
/// @param boundsChunks whether a chunk that is too large for the memory limit is refused. It is not in a copy that
///     the first release began, which another limit could not resume.
public record CopyState(
        String id,
        String owner,
        String source,
        String origin,
        String options,
        String plan,
        String contents,
        boolean stored,
        boolean boundsChunks) {
    /// Beneath this lie the records of what is done.
    public static final String RECORDS = ".zarrjet-copy.done/";

    private static final long VERSION = 1;
    private static final int MAX_BYTES = 1 << 20;

    public static CopyState fresh(String source, String origin, String options, String plan, String contents) {
        return new CopyState(
                RandomNames.hex(), RandomNames.hex(), source, origin, options, plan, contents, false, true);
    }

    public static @Nullable CopyState read(Store store) {
        try (Snapshot found = store.open(Keys.COPY_STATE, ByteRange.ALL)) {
            if (found == null) {
                return null;
            }
            if (found.size() > MAX_BYTES) {
                throw new InvalidMetadataException("this is too large for the state of a copy");
            }
            Map<String, @Nullable Object> document = JsonReader.object(found.toByteArray());
            if (Json.integer(document.get("version"), 0, "version") != VERSION) {
                throw new InvalidMetadataException(
                        "another version of Zarrjet began this copy; finish it with that one");
            }
            String id = Json.string(document.get("id"), "id");
            if (id.length() != 16 || !id.chars().allMatch(HexFormat::isHexDigit)) {
                throw Json.wrong("id", "16 hexadecimal digits", id);
            }
            return new CopyState(
                    id,
                    Json.string(document.getOrDefault("owner", ""), "owner"),
                    Json.string(document.get("source"), "source"),
                    Json.string(document.getOrDefault("origin", ""), "origin"),
                    Json.string(document.get("options"), "options"),
                    Json.string(document.get("plan"), "plan"),
                    Json.string(document.get("contents"), "contents"),
                    Boolean.TRUE.equals(document.get("stored")),
                    Boolean.TRUE.equals(document.get("boundsChunks")));
        } catch (ZarrException e) {
            throw e.at(store.locate(Keys.COPY_STATE));
        }
    }

    public boolean write(Store store, Condition condition) {
        Map<String, @Nullable Object> document = Json.of(
                "version",
                VERSION,
                "id",
                id,
                "owner",
                owner,
                "source",
                source,
                "origin",
                origin,
                "options",
                options,
                "plan",
                plan,
                "contents",
                contents,
                "stored",
                stored,
                "boundsChunks",
                boundsChunks);
        return store.put(Keys.COPY_STATE, ByteSource.of(JsonWriter.bytes(document)), condition);
    }

    public CopyState asStored() {
        return new CopyState(id, owner, source, origin, options, plan, contents, true, boundsChunks);
    }

    /// Whether the first release began the very copy that `fresh` is, but would have given it metadata that has
    /// since been corrected. Its chunks may not suit the new metadata, so it is begun again.
    boolean isOutdatedBy(CopyState fresh) {
        return owner.isEmpty()
                && source.equals(fresh.source)
                && options.equals(fresh.options)
                && !plan.equals(fresh.plan);
    }

    /// This copy, as the one that began as `fresh` carries it on.
    CopyState resumedBy(CopyState fresh) {
        return new CopyState(
                id, fresh.owner, fresh.source, fresh.origin, options, plan, contents, stored, boundsChunks);
    }
}
