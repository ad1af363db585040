package io.zarrjet.store;

import java.util.Locale;
import java.util.Set;

/// The rules for a header that a user adds to requests.
final class Headers {
    private static final Set<String> OWN = Set.of(
            "range",
            "if-match",
            "if-none-match",
            "accept-encoding",
            "host",
            "connection",
            "content-length",
            "transfer-encoding");

    private Headers() {}

    /// Returns the name in lower case. Messages show neither part of a malformed header: either may hold a secret.
    static String check(String name, String value) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (name.isEmpty() || !name.chars().allMatch(Headers::isNameCharacter)) {
            throw new IllegalArgumentException("a header's name must be letters, digits and marks such as - and _");
        }
        if (OWN.contains(lower)) {
            throw new IllegalArgumentException("the store sets the header " + name + " itself");
        }
        if (!value.chars().allMatch(c -> c == '\t' || (c >= ' ' && c < 0x7f))) {
            throw new IllegalArgumentException("the value of the header " + name + " must be one line of ASCII text");
        }
        return lower;
    }

    private static boolean isNameCharacter(int c) {
        return c < 0x7f && (Character.isLetterOrDigit(c) || "!#$%&'*+-.^_`|~".indexOf(c) >= 0);
    }
}
