package io.zarrjet.format;

import io.zarrjet.io.UnsupportedFeatureException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Writes plain values as indented JSON. The text is ASCII, which is all that older Python readers take.
///
/// The layout must stay as it is, because an unfinished copy knows its source by this text. Jackson's generator would
/// give the same, but a new JVM takes longer to load it than to create an array.
public final class JsonWriter {
    private final StringBuilder out = new StringBuilder(1024);
    private int indent;

    private JsonWriter() {}

    /// Refuses what could not be read back.
    public static String text(@Nullable Object value) {
        JsonWriter writer = new JsonWriter();
        writer.value(value, 0);
        if (writer.out.append('\n').length() > Limits.DOCUMENT_BYTES) {
            throw Documents.tooLarge(writer.out.length());
        }
        return writer.out.toString();
    }

    public static byte[] bytes(@Nullable Object value) {
        return text(value).getBytes(StandardCharsets.US_ASCII);
    }

    private void value(@Nullable Object value, int depth) {
        if (depth >= Limits.NESTING && (value instanceof Map || value instanceof List)) {
            throw new UnsupportedFeatureException("the JSON would be nested more than " + Limits.NESTING + " deep");
        }
        if (value instanceof Map<?, ?> members) {
            object(members, depth + 1);
        } else if (value instanceof List<?> items) {
            list(items, depth + 1);
        } else if (value instanceof String text) {
            string(text);
        } else if (value == null || value instanceof Boolean || value instanceof Number) {
            out.append(value);
        } else {
            throw new IllegalArgumentException(
                    "no plain JSON value: " + value.getClass().getName());
        }
    }

    private void object(Map<?, ?> members, int depth) {
        out.append('{');
        indent += 2;
        String separator = "\n";
        for (Map.Entry<?, ?> member : members.entrySet()) {
            out.append(separator).repeat(' ', indent);
            string(String.valueOf(member.getKey()));
            out.append(": ");
            value(member.getValue(), depth);
            separator = ",\n";
        }
        indent -= 2;
        if (!members.isEmpty()) {
            out.append('\n').repeat(' ', indent);
        }
        out.append('}');
    }

    private void list(List<?> items, int depth) {
        out.append('[');
        String separator = "";
        for (Object item : items) {
            out.append(separator);
            value(item, depth);
            separator = ", ";
        }
        out.append(']');
    }

    private void string(String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '"', '\\' -> out.append('\\').append(c);
                case '\b' -> out.append("\\b");
                case '\t' -> out.append("\\t");
                case '\n' -> out.append("\\n");
                case '\f' -> out.append("\\f");
                case '\r' -> out.append("\\r");
                default -> {
                    if (c >= ' ' && c < 0x80) {
                        out.append(c);
                    } else {
                        out.append("\\u").append(HexFormat.of().withUpperCase().toHexDigits(c));
                    }
                }
            }
        }
        out.append('"');
    }
}
