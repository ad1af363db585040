package io.zarrjet.copy;

import io.zarrjet.ZarrGroup;
import io.zarrjet.format.json.Json;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.names.NameLists;
import io.zarrjet.store.key.Keys;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// Finds and names single nodes beneath a [SourceNode].
final class SourceMembers {
    private static final int MAX_NAMED = 20;

    private SourceMembers() {}

    static Map<String, SourceNode> childrenOf(ZarrGroup group) {
        return new LazyMembers(group::childNames, name -> childOf(group, name));
    }

    private static @Nullable SourceNode childOf(ZarrGroup group, String name) {
        try {
            return Keys.isValid(name) && !name.contains("/") ? SourceNode.of(group.get(name)) : null;
        } catch (NodeNotFoundException _) {
            return null;
        }
    }

    static String locate(String location, String path) {
        return (path.isEmpty() || location.endsWith("/") ? location : location.concat("/")).concat(path);
    }

    static SourceNode get(SourceNode root, String location, String path) {
        List<String> names =
                Arrays.stream(path.split("/")).filter(name -> !name.isEmpty()).toList();
        // A Zarr's folders need not all be groups, and one request finds a node at any depth.
        return root.zarr() instanceof ZarrGroup group && !names.isEmpty()
                ? SourceNode.of(group.get(path))
                : find(root, location, names);
    }

    /// Opens only the nodes on the way.
    static SourceNode find(SourceNode root, String location, List<String> names) {
        SourceNode node = root;
        String place = location;
        for (String name : names) {
            if (!(node instanceof SourceNode.Group group)) {
                throw new NodeNotFoundException("this is an array, and so has no member " + Json.show(name)).at(place);
            }
            try {
                node = group.children().get(name);
            } catch (ZarrException e) {
                throw e.at(locate(place, name));
            }
            if (node == null) {
                throw new NodeNotFoundException("there is no member " + Json.show(name) + "; it has " + names(group))
                        .at(place);
            }
            place = locate(place, name);
        }
        return node;
    }

    /// The end of a sentence about what a group has.
    static String names(SourceNode.Group group) {
        Collection<String> names = group.children().keySet();
        return names.isEmpty() ? "no members" : NameLists.of(new TreeSet<>(names), MAX_NAMED, Json::show);
    }
}
