package io.zarrjet.serve.page;

import io.zarrjet.ZarrArray;
import io.zarrjet.codec.CodecSpec;
import io.zarrjet.copy.OpenedSource;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.format.json.JsonWriter;
import io.zarrjet.io.ZarrException;
import io.zarrjet.io.json.PlainJson;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.NdArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the page says of a node. Facts and attributes are pairs of text, and are given also if it cannot be drawn.
final class NodeDetails {
    private static final int MAX_TEXT = 10_000;
    private static final int MAX_ATTRIBUTES = 500;

    private final List<List<String>> facts = new ArrayList<>();

    private NodeDetails() {}

    static Map<String, @Nullable Object> of(OpenedSource source, String path, Supplier<Scene> opener) {
        SourceNode node = source.get(path);
        String kind = TreeListing.kind(node);
        NodeDetails details = new NodeDetails();
        if (node instanceof SourceNode.Array array) {
            details.addArray(array.values());
        }
        Map<String, @Nullable Object> controls = null;
        List<String> problems = new ArrayList<>();
        try {
            if (!kind.equals("group")) {
                Scene scene = opener.get();
                if (kind.equals("image")) {
                    details.addArray(scene.variable().source().values());
                    details.add("Levels", Integer.toString(scene.levels().size()));
                }
                details.add("Axes", scene.axes().stream().map(SceneAxis::name).collect(Collectors.joining(", ")));
                controls = SceneControls.of(scene);
                problems.addAll(scene.warnings());
            }
        } catch (ZarrException e) {
            problems.add(String.valueOf(e.getMessage()));
        }
        problems.addAll(source.warnings());
        details.add("Format", source.format());
        return PlainJson.of(
                "source",
                source.location(),
                "kind",
                kind,
                "facts",
                details.facts,
                "attributes",
                attributes(node.attributes()),
                "scene",
                controls,
                "problems",
                problems);
    }

    private void add(String name, String text) {
        if (!text.isEmpty()) {
            facts.add(List.of(name, brief(text)));
        }
    }

    private void addArray(ArraySource values) {
        add("Shape", values.shape().length == 0 ? "scalar" : extents(values.shape()));
        add("Type", values.dataType().toString());
        if (values instanceof ZarrArray zarr) {
            add("Shards", zarr.isSharded() ? extents(zarr.shardShape()) : "");
            add("Chunks", extents(zarr.chunkShape()));
            add("Codecs", zarr.codecs().stream().flatMap(NodeDetails::names).collect(Collectors.joining(", ")));
        } else {
            add("Chunks", extents(values.blockShape()));
        }
        NdArray fill = values.fillValue();
        add("Fill value", fill == null ? "" : ScenePoint.element(fill.get()));
    }

    /// A shard's own codecs follow it.
    private static Stream<String> names(CodecSpec codec) {
        List<?> inner = codec.configuration().get("codecs") instanceof List<?> list ? list : List.of();
        return Stream.concat(
                Stream.of(codec.name()),
                inner.stream().map(item -> String.valueOf(item instanceof Map<?, ?> spec ? spec.get("name") : item)));
    }

    private static String extents(long @Nullable [] shape) {
        return shape == null
                ? ""
                : Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining(" × "));
    }

    private static List<List<String>> attributes(Map<String, ? extends @Nullable Object> attributes) {
        List<List<String>> rows = new ArrayList<>();
        attributes.forEach((name, value) -> {
            if (rows.size() < MAX_ATTRIBUTES) {
                rows.add(List.of(
                        brief(name),
                        brief(
                                value instanceof String text
                                        ? text
                                        : JsonWriter.text(value).strip())));
            }
        });
        if (attributes.size() > rows.size()) {
            rows.add(List.of("…", (attributes.size() - rows.size()) + " more"));
        }
        return rows;
    }

    static String brief(String text) {
        return brief(text, MAX_TEXT);
    }

    static String brief(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length) + "…";
    }
}
