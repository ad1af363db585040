package io.zarrjet.openpmd.tree;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A group or a dataset of some file. Nothing here reads array data.
public interface Node {
    /// The file and the path in it, for errors.
    String location();

    /// Strings, booleans, `Long`, `BigInteger`, `Double`, and lists and maps of them.
    Map<String, @Nullable Object> attributes();

    /// The children's names.
    List<String> names();

    @Nullable
    Node child(String name);

    /// The values, or null for a group.
    @Nullable
    Dataset dataset();

    /// The node at a path below this one, where empty segments do not count.
    default @Nullable Node find(String path) {
        Node node = this;
        for (String name : path.split("/")) {
            if (node != null && !name.isEmpty() && !name.equals(".")) {
                node = node.child(name);
            }
        }
        return node;
    }

    /// @param what the kind of child, for the error that lists those that exist
    default Node require(String what, String name) {
        Node child = child(name);
        if (child == null) {
            throw Choices.unknown(what, name, names()).at(location());
        }
        return child;
    }
}
