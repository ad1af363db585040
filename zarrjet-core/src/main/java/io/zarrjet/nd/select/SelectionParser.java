package io.zarrjet.nd.select;

import io.zarrjet.nd.Index;
import io.zarrjet.nd.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Reads NumPy's index notation, without the enclosing brackets.
public final class SelectionParser {
    private final String text;
    private int at;

    private SelectionParser(String text) {
        this.text = text;
    }

    public static Selection parse(String text) {
        SelectionParser parser = new SelectionParser(text);
        List<Index> indices = new ArrayList<>();
        while (!parser.atEnd()) {
            indices.add(parser.index());
            if (!parser.take(",") && !parser.atEnd()) {
                throw parser.expected("a comma");
            }
        }
        return new AxisSelection(List.copyOf(indices));
    }

    private Index index() {
        if (take("...")) {
            return Index.ellipsis();
        }
        if (take("[")) {
            return list();
        }
        Long start = number();
        if (!take(":")) {
            if (start == null) {
                throw expected("an index, a slice, a list or ...");
            }
            return Index.at(start);
        }
        Long end = number();
        Long step = take(":") ? number() : null;
        return Index.slice(start, end, step == null ? 1 : step);
    }

    private Index list() {
        LongStream.Builder positions = LongStream.builder();
        for (boolean more = true; !take("]"); more = take(",")) {
            Long position = more ? number() : null;
            if (position == null) {
                throw expected(more ? "an index or ]" : "a comma or ]");
            }
            positions.add(position);
        }
        return Index.list(positions.build().toArray());
    }

    private @Nullable Long number() {
        if (atEnd()) {
            return null;
        }
        int end = text.charAt(at) == '-' || text.charAt(at) == '+' ? at + 1 : at;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        if (end == at) {
            return null;
        }
        try {
            long value = Long.parseLong(text, at, end, 10);
            at = end;
            return value;
        } catch (NumberFormatException e) {
            throw expected("a 64-bit integer");
        }
    }

    private boolean take(String token) {
        boolean found = !atEnd() && text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    private boolean atEnd() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at == text.length();
    }

    private IllegalArgumentException expected(String what) {
        return new IllegalArgumentException(
                "selection \"" + text + "\": expected " + what + " at character " + (at + 1));
    }
}
