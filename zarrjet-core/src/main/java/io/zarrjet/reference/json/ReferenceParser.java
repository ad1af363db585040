package io.zarrjet.reference.json;

import io.zarrjet.format.json.Json;
import io.zarrjet.format.json.JsonWriter;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import io.zarrjet.io.json.JsonReader;
import io.zarrjet.reference.Reference;
import io.zarrjet.reference.external.Target;
import io.zarrjet.reference.external.Targets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One pass over a kerchunk file. Its members may come in any order, so the version is known only at the end. Until
/// then all that version 1 does not define is taken for the keys of version 0.
final class ReferenceParser {
    private static final String BASE64 = "base64:";

    private final JsonReader in;
    private final KeyTable versionZero = new KeyTable();
    private final KeyTable versionOne = new KeyTable();
    private @Nullable Object version;
    private @Nullable InvalidMetadataException notVersionZero;
    private Map<String, @Nullable Object> templates = Json.of();
    private List<?> generators = List.of();

    ReferenceParser(JsonReader in) {
        this.in = in;
    }

    JsonReferences parse(Targets targets) {
        for (String name = in.nextName(); name != null; name = in.nextName()) {
            if (name.equals("refs") && in.isAtObject()) {
                for (String key = in.nextName(); key != null; key = in.nextName()) {
                    add(versionOne, key, in.value());
                }
            } else {
                member(name, in.value());
            }
        }
        if (version != null && !Long.valueOf(1).equals(Json.asInteger(version))) {
            throw new UnsupportedFeatureException(
                    "these are references of version " + Json.show(version) + "; 0 and 1 can be read");
        }
        boolean one = version != null || versionOne.size() > 0;
        if (!one && notVersionZero != null) {
            throw notVersionZero;
        }
        KeyTable table = one ? versionOne : versionZero;
        Templates named = new Templates(one ? templates : Json.of());
        KeyGenerator.expand(generators, named, table);
        table.sort();
        return new JsonReferences(table, named, targets);
    }

    private void member(String name, @Nullable Object value) {
        switch (name) {
            case "version" -> version = Long.valueOf(0).equals(Json.asInteger(value)) ? null : value;
            case "templates" -> templates = Json.optionalObject(value, name);
            case "gen" -> generators = value == null ? List.of() : Json.list(value, name);
            default -> {
                try {
                    add(versionZero, name, value);
                } catch (InvalidMetadataException e) {
                    notVersionZero = notVersionZero == null ? e : notVersionZero;
                }
            }
        }
    }

    private static void add(KeyTable table, String key, @Nullable Object value) {
        if (value instanceof List<?> parts && !parts.isEmpty() && parts.getFirst() instanceof String location) {
            Long offset = parts.size() == 3 ? Json.asInteger(parts.get(1)) : null;
            Long length = parts.size() == 3 ? Json.asInteger(parts.get(2)) : null;
            if (parts.size() == 1) {
                table.addRange(key, location, 0, Target.WHOLE);
            } else if (offset != null && length != null && Reference.InTarget.isRange(offset, length)) {
                table.addRange(key, location, offset, length);
            } else {
                throw malformed(key, "needs an offset and a length after its URL, which are not negative");
            }
        } else if (value instanceof String text) {
            table.addInline(key, text.startsWith(BASE64) ? decode(key, text) : KeyTable.utf8(text));
        } else if (value instanceof Map<?, ?>) {
            table.addInline(key, JsonWriter.bytes(value));
        } else {
            throw malformed(key, "must be text, an object, [URL] or [URL, offset, length]");
        }
    }

    private static byte[] decode(String key, String text) {
        try {
            return Base64.getDecoder().decode(text.substring(BASE64.length()).replace("\n", ""));
        } catch (IllegalArgumentException _) {
            throw malformed(key, "is not valid Base64");
        }
    }

    private static InvalidMetadataException malformed(String key, String problem) {
        return new InvalidMetadataException("the reference " + Json.show(key) + " " + problem);
    }
}
