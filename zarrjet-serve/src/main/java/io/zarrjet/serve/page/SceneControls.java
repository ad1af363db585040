package io.zarrjet.serve.page;

import io.zarrjet.image.ColorMap;
import io.zarrjet.io.json.PlainJson;
import io.zarrjet.nd.DataType;
import io.zarrjet.ome.metadata.ImageChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What the script needs to offer controls for a scene, and where they stand at first. `Scene` in `api.js` is its type.
final class SceneControls {
    private static final int GRADIENT_STOPS = 9;

    /// An axis this short more likely holds the parts of a colour or a vector than a side of the picture.
    private static final int MAX_SAMPLES = 4;

    private SceneControls() {}

    static Map<String, @Nullable Object> of(Scene scene) {
        Map<String, @Nullable Object> attributes = scene.variable().attributes();
        return PlainJson.of(
                "axes",
                        IntStream.range(0, scene.axes().size())
                                .mapToObj(axis -> axis(scene, axis))
                                .toList(),
                "plane", plane(scene),
                "numeric", scene.isNumeric(),
                "title", attributes.get("long_name") instanceof String title ? NodeDetails.brief(title) : "",
                "unit", ScenePoint.countsTime(scene.variable()) ? "" : SceneAxis.unitIn(attributes),
                "channelAxis", (long) scene.channelAxis(),
                "channels",
                        IntStream.range(0, scene.channelCount())
                                .mapToObj(i -> channel(scene, i))
                                .toList(),
                "maps", maps(scene),
                "maxSpan", PlaneWindow.MAX_SPAN / 2);
    }

    private static Map<String, @Nullable Object> axis(Scene scene, int number) {
        SceneAxis axis = scene.axes().get(number);
        boolean inMiddle = axis.coordinate() == null && !axis.isNamed("t|time|c|channel");
        return PlainJson.of(
                "name", axis.name(),
                "size", axis.size(),
                "unit", axis.unit(),
                "spacing", Math.abs(axis.spacing()),
                "upward", axis.startsAtBottom(),
                "start", inMiddle ? axis.size() / 2 : 0L,
                "coarsest",
                        scene.levels().stream()
                                .mapToDouble(level -> level.factor()[number])
                                .max()
                                .orElse(1));
    }

    /// The axes down and across, or none. They are the last two long ones, unless names tell better.
    private static List<Long> plane(Scene scene) {
        List<SceneAxis> axes = scene.axes();
        List<Integer> best = IntStream.range(0, axes.size())
                .filter(axis -> axis != scene.channelAxis())
                .boxed()
                .sorted(Comparator.<Integer, Boolean>comparing(
                                axis -> axes.get(axis).size() > 1)
                        .thenComparing(axis -> isDown(axes.get(axis)) || isAcross(axes.get(axis)))
                        .thenComparing(axis -> axes.get(axis).size() > MAX_SAMPLES)
                        .thenComparing(Comparator.naturalOrder())
                        .reversed())
                .toList();
        if (best.size() < 2 || !scene.isNumeric()) {
            return List.of();
        }
        int first = Math.min(best.get(0), best.get(1));
        int second = Math.max(best.get(0), best.get(1));
        boolean swapped = isAcross(axes.get(first))
                || isDown(axes.get(second)) && !axes.get(second).isNamed("y");
        return swapped ? List.of((long) second, (long) first) : List.of((long) first, (long) second);
    }

    private static boolean isDown(SceneAxis axis) {
        return axis.isNamed("y|lat|latitude") || axis.unit().equals("°N");
    }

    private static boolean isAcross(SceneAxis axis) {
        return axis.isNamed("x|lon|longitude") || axis.unit().equals("°E");
    }

    private static Map<String, @Nullable Object> channel(Scene scene, int number) {
        boolean described = number < scene.channels().size() && scene.channels().size() == scene.channelCount();
        ImageChannel given = described ? scene.channels().get(number) : new ImageChannel(null, null, null);
        ImageChannel.DisplayRange range = given.range();
        boolean usable = range != null && range.start() < range.end() && Double.isFinite(range.end() - range.start());
        return PlainJson.of(
                "name", NodeDetails.brief(Objects.requireNonNullElse(given.name(), "channel " + number)),
                "colour",
                        css(ColorMap.ofChannel(scene.channels(), number, scene.channelCount())
                                .at(1)),
                "range", range != null && usable ? List.of(range.start(), range.end()) : null);
    }

    /// The stops of each map's colour bar. The first map is the default.
    private static Map<String, List<String>> maps(Scene scene) {
        List<String> names = new ArrayList<>(ColorMap.names());
        if (scene.channelAxis() >= 0 || scene.channels().size() == 1) {
            names.addFirst(TilePainter.CHANNELS);
        }
        DataType.Kind kind = scene.storedType().kind();
        if (scene.isLabel() || kind == DataType.Kind.INT || kind == DataType.Kind.UINT) {
            names.add(scene.isLabel() ? 0 : names.size(), TilePainter.LABELS);
        }
        Map<String, List<String>> maps = new LinkedHashMap<>();
        for (String name : names) {
            maps.put(name, ColorMap.names().contains(name) ? gradient(ColorMap.named(name)) : List.of());
        }
        return maps;
    }

    private static List<String> gradient(ColorMap map) {
        return IntStream.range(0, GRADIENT_STOPS)
                .mapToObj(stop -> css(map.at(stop / (GRADIENT_STOPS - 1.0))))
                .toList();
    }

    private static String css(int colour) {
        return "#" + HexFormat.of().toHexDigits(colour, 6);
    }
}
