package io.zarrjet.openpmd.convert;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.openpmd.series.Catalogue;
import io.zarrjet.openpmd.tree.Dataset;
import io.zarrjet.openpmd.tree.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A series as one hierarchy with all its iterations under `data`, whatever files they came from.
final class SeriesHierarchy {
    private final Census census = new Census();

    private SeriesHierarchy() {}

    static SourceNode convert(Catalogue catalogue) {
        SeriesHierarchy walk = new SeriesHierarchy();
        Node root = catalogue.first().root();
        Map<String, @Nullable Object> attributes = new LinkedHashMap<>(root.attributes());
        Map<String, SourceNode> iterations = new LinkedHashMap<>();
        catalogue.files().forEach((number, file) -> {
            // A later file may be the first to say where its particles are.
            file.root().attributes().forEach(attributes::putIfAbsent);
            iterations.put(Long.toString(number), walk.convert(file.iteration(number)));
        });
        attributes.put("iterationEncoding", "groupBased");
        attributes.put("iterationFormat", "/data/%T/");
        Map<String, SourceNode> children = new LinkedHashMap<>();
        for (String name : root.names()) {
            Node child = root.require("member", name);
            children.put(
                    name,
                    name.equals("data") ? new SourceNode.Group(child.attributes(), iterations) : walk.convert(child));
        }
        // The first file may hold no iteration.
        children.putIfAbsent("data", new SourceNode.Group(Map.of(), iterations));
        return new SourceNode.Group(attributes, children);
    }

    private SourceNode convert(Node node) {
        return convert(node, List.of());
    }

    /// @param inherited the names of the axes of the mesh that this node may be a component of
    private SourceNode convert(Node node, List<String> inherited) {
        census.count(node);
        List<String> axes = axisNames(node.attributes(), inherited);
        Dataset values = node.dataset();
        if (values != null) {
            return new SourceNode.Array(
                    values, node.attributes(), axes.size() == values.shape().length ? axes : List.of());
        }
        Map<String, SourceNode> children = new LinkedHashMap<>();
        node.names().forEach(name -> children.put(name, convert(node.require("member", name), axes)));
        return new SourceNode.Group(node.attributes(), children);
    }

    private static List<String> axisNames(Map<String, @Nullable Object> attributes, List<String> inherited) {
        Object labels = attributes.get("axisLabels");
        if (labels == null) {
            return inherited;
        }
        List<String> names = (labels instanceof List<?> list ? list : List.of(labels))
                .stream().map(String::valueOf).toList();
        List<String> slowestFirst = "F".equals(attributes.get("dataOrder")) ? names.reversed() : names;
        return "thetaMode".equals(attributes.get("geometry"))
                ? Stream.concat(Stream.of("mode"), slowestFirst.stream()).toList()
                : slowestFirst;
    }
}
