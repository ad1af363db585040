package io.zarrjet.io.names;

import java.util.Collection;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/// Keeps a list of names in a message short.
public final class NameLists {
    private NameLists() {}

    /// The first `most` of some names, as in `a, b and 7 more`.
    public static String of(Collection<String> names, int most, UnaryOperator<String> spelling) {
        return names.stream().limit(most).map(spelling).collect(Collectors.joining(", "))
                + (names.size() > most ? " and " + (names.size() - most) + " more" : "");
    }
}
