package io.zarrjet.store.remote;

import org.jspecify.annotations.Nullable;

/// The header that says which bytes a reply holds.
///
/// @param start the first byte, or -1 where the reply holds none
/// @param end one past the last byte
/// @param size the length of the whole value
record ContentRange(long start, long end, long size) {
    /// Returns null unless the header is there, makes sense and states the size.
    static @Nullable ContentRange of(Reply reply) {
        String text = reply.header("Content-Range");
        int slash = text == null ? -1 : text.indexOf('/');
        if (text == null || slash < 6 || !text.regionMatches(true, 0, "bytes", 0, 5)) {
            return null;
        }
        long size = number(text.substring(slash + 1));
        int dash = text.indexOf('-', 6);
        if (dash < 0 || dash > slash) {
            return size < 0 ? null : new ContentRange(-1, -1, size);
        }
        long first = number(text.substring(6, dash));
        long last = number(text.substring(dash + 1, slash));
        return first < 0 || last < first || last >= size ? null : new ContentRange(first, last + 1, size);
    }

    /// A reply's status, but 206 where a server may have sent a part of the value under 200.
    static int statusOf(Reply reply) {
        ContentRange range = reply.status() == 200 ? of(reply) : null;
        boolean part = range != null
                && range.start >= 0
                && range.end - range.start < range.size
                && Bodies.length(reply) != range.size;
        return part ? 206 : reply.status();
    }

    /// The range that a partial reply's body holds as it is, or null if that is not certain.
    static @Nullable ContentRange ofBody(Reply reply) {
        ContentRange range = of(reply);
        boolean certain = range != null
                && range.start >= 0
                && !Bodies.isEncoded(reply)
                && (reply.status() == 206 || Bodies.length(reply) == range.end - range.start);
        return certain ? range : null;
    }

    /// The `Range` header that asks for at least one byte.
    static String request(long start, long length) {
        StringBuilder text = new StringBuilder("bytes=");
        if (start < 0) {
            return text.append('-').append(length).toString();
        }
        text.append(start).append('-');
        return (length >= Long.MAX_VALUE - start ? text : text.append(start + length - 1)).toString();
    }

    /// A header's value as a number, or -1.
    static long number(@Nullable String text) {
        try {
            return text == null ? -1 : Math.max(-1, Long.parseLong(text.trim()));
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
