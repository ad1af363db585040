package io.zarrjet.npy;

import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// The Python literals that a `.npy` header holds: dictionaries, lists, tuples (read as lists), strings, whole numbers
/// and booleans. Nothing is evaluated.
final class PythonLiteral {
    private static final int MAX_NESTING = 64;

    private final String text;
    private int at;

    private PythonLiteral(String text) {
        this.text = text;
    }

    static Object parse(String text) {
        PythonLiteral parser = new PythonLiteral(text);
        Object value = parser.value(0);
        if (!text.substring(parser.at).isBlank()) {
            throw parser.wrong("the end");
        }
        return value;
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        text.codePoints().forEach(c -> {
            if (Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE) {
                quoted.append("\\u").append(HexFormat.of().toHexDigits((char) c));
            } else {
                quoted.append(c == '\'' || c == '\\' ? "\\" : "").appendCodePoint(c);
            }
        });
        return quoted.append('\'').toString();
    }

    private Object value(int depth) {
        if (depth > MAX_NESTING) {
            throw new UnsupportedFeatureException("the header is nested more than " + MAX_NESTING + " deep");
        } else if (take("{")) {
            Map<Object, Object> members = new LinkedHashMap<>();
            for (boolean first = true; more(first, "}"); first = false) {
                String name = string();
                expect(":");
                members.put(name, value(depth + 1));
            }
            return members;
        } else if (take("[")) {
            return items("]", depth);
        } else if (take("(")) {
            return items(")", depth);
        } else if (take("True")) {
            return true;
        } else if (take("False")) {
            return false;
        }
        return isDigit() ? number() : string();
    }

    private List<Object> items(String closer, int depth) {
        List<Object> items = new ArrayList<>();
        while (more(items.isEmpty(), closer)) {
            items.add(value(depth + 1));
        }
        return items;
    }

    private boolean more(boolean first, String closer) {
        if (!first && !take(",")) {
            expect(closer);
            return false;
        }
        return !take(closer);
    }

    private boolean isDigit() {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private long number() {
        int start = at;
        while (isDigit()) {
            at++;
        }
        try {
            long number = Long.parseLong(text, start, at, 10);
            // Python 2 marked long integers.
            take("L");
            return number;
        } catch (NumberFormatException e) {
            throw wrong("a smaller number");
        }
    }

    private String string() {
        // Python 2 marked Unicode strings.
        take("u");
        char quote = take("'") ? '\'' : '"';
        if (quote == '"' && !take("\"")) {
            throw wrong("a string, a count, a boolean or a collection");
        }
        StringBuilder result = new StringBuilder();
        for (char c = next(); c != quote; c = next()) {
            result.appendCodePoint(c == '\\' ? escaped() : c);
        }
        return result.toString();
    }

    private int escaped() {
        char kind = next();
        return switch (kind) {
            case '\\', '\'', '"' -> kind;
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'x' -> hex(2);
            case 'u' -> hex(4);
            case 'U' -> hex(8);
            default -> throw wrong("a known escape");
        };
    }

    private int hex(int digits) {
        int value = 0;
        for (int i = 0; i < digits; i++) {
            char digit = next();
            if (!HexFormat.isHexDigit(digit) || value > Character.MAX_CODE_POINT >> 4) {
                throw wrong("a character's code");
            }
            value = value << 4 | HexFormat.fromHexDigit(digit);
        }
        return value;
    }

    private char next() {
        if (at == text.length()) {
            throw wrong("a closing quote");
        }
        return text.charAt(at++);
    }

    private boolean take(String token) {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    private void expect(String token) {
        if (!take(token)) {
            throw wrong("\"" + token + "\"");
        }
    }

    private InvalidMetadataException wrong(String wanted) {
        return new InvalidMetadataException("the header is damaged: expected " + wanted + " at character " + at);
    }
}
