package io.zarrjet.cli.syntax;

import io.zarrjet.copy.CopyOptions;
import io.zarrjet.nd.Selection;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// The value of `--slice`: positions for the axes in order, as in `100, :4`, or by name, as in `time=0:100`.
public final class SliceArgument {
    final String text;
    private final Map<String, String> byName = new LinkedHashMap<>();

    SliceArgument(String text) {
        this.text = text;
        if (!text.contains("=")) {
            var _ = Selection.parse(text);
            return;
        }
        // So every command refuses what a copy does, in the same words.
        var _ = CopyOptions.defaults().withSlice(text);
        for (String term : text.split(",(?=[^,]*=)", -1)) {
            String[] sides = term.split("=", 2);
            byName.put(sides[0].strip(), sides[1]);
        }
    }

    /// Only such a slice suits the arrays of a group.
    public boolean namesAxes() {
        return !byName.isEmpty();
    }

    /// @param known the names of all axes of the source
    /// @throws IllegalArgumentException if it names another
    public void checkNames(Collection<@Nullable String> known) {
        for (String name : byName.keySet()) {
            if (!known.contains(name)) {
                StringJoiner names = new StringJoiner(", ", "there are ", "").setEmptyValue("the source names none");
                known.stream().filter(each -> each != null).distinct().sorted().forEach(names::add);
                throw new IllegalArgumentException("no dimension is named \"" + name + "\"; " + names);
            }
        }
    }

    /// What it takes of an array. Names that the array lacks are passed over.
    ///
    /// @param axes a name or null for each axis
    public Selection of(List<@Nullable String> axes) {
        if (byName.isEmpty()) {
            return Selection.parse(text);
        }
        StringJoiner terms = new StringJoiner(",");
        axes.forEach(axis -> terms.add(byName.getOrDefault(axis, ":")));
        return axes.isEmpty() ? Selection.all() : Selection.parse(terms.toString());
    }
}
