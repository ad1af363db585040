package io.zarrjet.format;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/// Parses JSON into unmodifiable plain values, without losing a digit.
public final class JsonReader {
    /// A number this short, without an exponent, survives the trip through a `double`.
    private static final int SAFE_LENGTH = 16;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING + 1)
                    .maxNumberLength(Limits.NUMBER_LENGTH)
                    .maxNameLength(Limits.DOCUMENT_BYTES)
                    .maxStringLength(Limits.DOCUMENT_BYTES)
                    .build())
            .build();

    private JsonReader() {}

    /// Parses a document, which must be one object.
    public static Map<String, @Nullable Object> object(byte[] bytes) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), bytes)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new InvalidMetadataException(bytes.length == 0 ? "the document is empty" : "not a JSON object");
            }
            Map<String, @Nullable Object> document = members(parser, 1);
            if (parser.nextToken() != null) {
                throw new InvalidMetadataException("not valid JSON: more follows the document's end");
            }
            return document;
        } catch (StreamConstraintsException e) {
            throw new UnsupportedFeatureException("the JSON passes a limit: " + e.getOriginalMessage(), e);
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String line = at == null || at.getLineNr() < 1 ? "" : " in line " + at.getLineNr();
            String reason =
                    String.valueOf(e.getOriginalMessage()).lines().findFirst().orElse("");
            throw new InvalidMetadataException("not valid JSON" + line + ": " + reason, e);
        } catch (NumberFormatException e) {
            throw new InvalidMetadataException("a number's exponent is out of range", e);
        }
    }

    private static Map<String, @Nullable Object> members(JsonParser parser, int depth) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
            String name = parser.currentName();
            members.put(name, value(parser, parser.nextToken(), depth));
        }
        return Collections.unmodifiableMap(members);
    }

    private static @Nullable Object value(JsonParser parser, @Nullable JsonToken token, int depth) {
        if (token == null) {
            throw new InvalidMetadataException("not valid JSON: the document is cut short");
        }
        if (token.isStructStart() && depth >= Limits.NESTING) {
            throw new UnsupportedFeatureException("the JSON is nested more than " + Limits.NESTING + " levels deep");
        }
        if (token == JsonToken.START_OBJECT) {
            return members(parser, depth + 1);
        }
        if (token == JsonToken.START_ARRAY) {
            List<@Nullable Object> items = new ArrayList<>();
            for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                items.add(value(parser, next, depth + 1));
            }
            return Collections.unmodifiableList(items);
        }
        if (token == JsonToken.VALUE_NUMBER_INT) {
            boolean big = parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER;
            return big ? parser.getBigIntegerValue() : (Object) parser.getLongValue();
        }
        if (token == JsonToken.VALUE_NUMBER_FLOAT) {
            return fraction(parser);
        }
        if (token == JsonToken.VALUE_STRING) {
            return parser.getString();
        }
        return token == JsonToken.VALUE_NULL ? null : (Object) (token == JsonToken.VALUE_TRUE);
    }

    private static Number fraction(JsonParser parser) {
        String text = parser.getString();
        double value = parser.getDoubleValue();
        boolean word = Character.isLetter(text.charAt(text.length() - 1));
        if (word || (text.length() <= SAFE_LENGTH && text.indexOf('e') < 0 && text.indexOf('E') < 0)) {
            return value;
        }
        BigDecimal exact = new BigDecimal(text);
        return Double.isFinite(value) && exact.compareTo(BigDecimal.valueOf(value)) == 0 ? (Number) value : exact;
    }
}
