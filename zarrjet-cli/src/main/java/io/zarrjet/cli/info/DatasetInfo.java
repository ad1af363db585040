package io.zarrjet.cli.info;

import io.zarrjet.cf.CfCalendar;
import io.zarrjet.cf.TimeUnits;
import io.zarrjet.cli.output.ElementText;
import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Coordinate;
import io.zarrjet.dataset.Dataset;
import io.zarrjet.dataset.Variable;
import io.zarrjet.io.InvalidMetadataException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.nd.ArraySource;
import io.zarrjet.nd.Index;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import io.zarrjet.nd.Selection;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// What `zarrjet info` says of a group whose arrays share named axes: their lengths, and the coordinates. Of each
/// coordinate it reads the first label and the last.
final class DatasetInfo {
    private static final int MAX_TEXT_CHARS = 80;

    private final Map<String, Long> dimensions;
    private final Map<String, Map<String, @Nullable Object>> coordinates = new LinkedHashMap<>();

    private DatasetInfo(Dataset dataset, Map<String, Long> dimensions) {
        this.dimensions = dimensions;
        Map<String, Variable> variables = dataset.variables();
        Set<String> names = new LinkedHashSet<>(dimensions.keySet());
        addListed(dataset.attributes(), names);
        variables.values().forEach(variable -> addListed(variable.attributes(), names));
        for (String name : names) {
            Variable variable = variables.get(name);
            if (variable != null) {
                coordinates.put(name, describe(variable, dataset.coordinate(name)));
            }
        }
    }

    /// Null if no array names an axis and none lists a coordinate, or if they disagree about an axis's length, as
    /// the levels of an image do.
    static @Nullable DatasetInfo of(SourceNode.Group arrays, String location) {
        Dataset dataset = Dataset.of(arrays, location);
        try {
            DatasetInfo info = new DatasetInfo(dataset, dataset.dimensions());
            return info.dimensions.isEmpty() && info.coordinates.isEmpty() ? null : info;
        } catch (InvalidMetadataException _) {
            return null;
        }
    }

    private static void addListed(Map<String, ? extends @Nullable Object> attributes, Set<String> names) {
        if (attributes.get("coordinates") instanceof String listed) {
            names.addAll(List.of(listed.split(" ", -1)));
        }
    }

    private static Map<String, @Nullable Object> describe(Variable variable, @Nullable Coordinate labels) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("dimension_names", variable.dimensionNames());
        CfCalendar calendar = null;
        try {
            if (labels != null && labels.size() > 0) {
                Coordinate ends = labels.select(Index.list(0, labels.size() - 1));
                json.put("first", ElementText.label(ends, 0));
                json.put("last", ElementText.label(ends, 1));
                calendar = labels.calendar();
            } else if (!Region.ofShape(variable.shape()).isEmpty()) {
                TimeUnits times = variable.timeUnits();
                json.put("first", corner(variable, 0));
                json.put("last", corner(variable, -1));
                calendar = times == null ? null : times.calendar();
            }
        } catch (ZarrException e) {
            json.put("error", e.problem());
        }
        json.put("calendar", calendar == null ? null : calendar.toString());
        json.put("units", variable.attributes().get("units"));
        return json;
    }

    /// The element that has one index on all axes, of which there may be none.
    private static Object corner(Variable variable, long index) {
        Index[] indices = new Index[variable.shape().length];
        Arrays.fill(indices, Index.at(index));
        Variable point = variable.select(Selection.of(indices)).decoded();
        ArraySource source = point.timeUnits() == null ? point.values() : point.stored();
        try (NdArray value = NdArray.read(source)) {
            return point.timeUnits() == null ? ElementText.element(value) : ElementText.date(point.date(value));
        }
    }

    void addTo(Map<String, @Nullable Object> json) {
        json.put("dimensions", dimensions);
        json.put("coordinates", coordinates);
    }

    void print(Terminal out) {
        StringJoiner lengths = new StringJoiner(", ", "Dimensions  ", "");
        dimensions.forEach((name, length) -> lengths.add(name + " " + length));
        if (!dimensions.isEmpty()) {
            out.println(lengths.toString());
        }
        int width = coordinates.keySet().stream().mapToInt(String::length).max().orElse(0);
        String heading = "Coordinates ";
        for (Map.Entry<String, Map<String, @Nullable Object>> coordinate : coordinates.entrySet()) {
            String name = coordinate.getKey();
            out.println(heading + name + " ".repeat(width - name.length() + 2) + range(coordinate.getValue()));
            heading = " ".repeat(heading.length());
        }
    }

    private static String range(Map<String, @Nullable Object> coordinate) {
        if (coordinate.get("error") instanceof String problem) {
            return "unreadable: " + problem;
        } else if (!coordinate.containsKey("first")) {
            return "empty";
        }
        String first = label(coordinate.get("first"));
        String last = label(coordinate.get("last"));
        return (first.equals(last) ? first : first + " to " + last)
                + (coordinate.get("calendar") instanceof String calendar
                        ? ", calendar " + calendar
                        : coordinate.get("units") instanceof String units ? " " + brief(units) : "");
    }

    private static String label(@Nullable Object value) {
        return value instanceof String
                ? NodeInfo.brief(value)
                : brief(ElementText.plain(Objects.requireNonNull(value)));
    }

    /// What follows an array's layout in the tree, such as `; (time, lat) in K "Air temperature"`.
    static String meaning(SourceNode.Array array) {
        StringJoiner axes = new StringJoiner(", ", " (", ")").setEmptyValue("");
        if (array.dimensionNames().stream().anyMatch(Objects::nonNull)) {
            array.dimensionNames().forEach(name -> axes.add(name == null ? "?" : name));
        }
        Object title =
                array.attributes().get(array.attributes().containsKey("long_name") ? "long_name" : "standard_name");
        String text = axes
                + (array.attributes().get("units") instanceof String units && !units.isBlank()
                        ? " in " + brief(units)
                        : "")
                + (title instanceof String name && !name.isBlank() ? " " + ElementText.json(brief(name)) : "");
        return text.isEmpty() ? "" : ";" + text;
    }

    private static String brief(String text) {
        return text.length() <= MAX_TEXT_CHARS ? text : text.substring(0, MAX_TEXT_CHARS) + "...";
    }
}
