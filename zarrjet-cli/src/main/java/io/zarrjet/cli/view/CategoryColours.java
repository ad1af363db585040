package io.zarrjet.cli.view;

import io.zarrjet.cli.figure.Figure;
import io.zarrjet.cli.image.PlaneImage;
import io.zarrjet.image.ColorMap;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/// Colours a plane whose values are the numbers of objects, or CF's `flag_values`.
final class CategoryColours {
    /// More labels than this get no legend.
    private static final int MAX_LISTED = 20;

    private static final int MISSING = 0xffffff;

    private CategoryColours() {}

    static Figure figure(Figure.Frame frame, NdArray plane, Subject subject) {
        boolean unsigned = plane.dataType().kind() == DataType.Kind.UINT;
        double[] numbers = PlaneImage.magnitudes(plane);
        // A float64 cannot tell large labels apart.
        long[] labels = plane.dataType().equals(DataType.UINT64)
                        || plane.dataType().equals(DataType.INT64)
                ? plane.as(DataType.INT64).toLongArray()
                : Arrays.stream(numbers).mapToLong(CategoryColours::whole).toArray();
        Map<Long, String> meanings = meanings(subject);
        // Among flags, 0 is a class like any other, and no background.
        long shift = meanings.containsKey(0L) && meanings.keySet().stream().allMatch(flag -> flag >= 0) ? 1 : 0;
        SortedSet<Long> seen = new TreeSet<>();
        int[] colours = new int[labels.length];
        boolean missing = false;
        for (int i = 0; i < labels.length; i++) {
            if (Double.isNaN(numbers[i])) {
                colours[i] = MISSING;
                missing = true;
            } else if (i > 0 && labels[i] == labels[i - 1] && !Double.isNaN(numbers[i - 1])) {
                colours[i] = colours[i - 1];
            } else {
                colours[i] = ColorMap.ofLabel(labels[i] + shift);
                if (seen.size() <= MAX_LISTED) {
                    seen.add(labels[i]);
                }
            }
        }
        List<Figure.Swatch> legend = new ArrayList<>();
        for (long label : seen.size() <= MAX_LISTED ? seen : List.<Long>of()) {
            String number = unsigned ? Long.toUnsignedString(label) : Long.toString(label);
            legend.add(new Figure.Swatch(meanings.getOrDefault(label, number), ColorMap.ofLabel(label + shift)));
        }
        if (missing) {
            legend.add(new Figure.Swatch("missing", MISSING));
        }
        return frame.around(colours, false, null, legend);
    }

    private static long whole(double value) {
        if (value != Math.rint(value) && !Double.isNaN(value)) {
            throw new IllegalArgumentException("labels are whole numbers, and " + value + " is none");
        }
        return (long) value;
    }

    private static Map<Long, String> meanings(Subject subject) {
        Map<Long, String> meanings = new HashMap<>();
        String[] words = AxisMeaning.text(subject.variable(), "flag_meanings").split("\\s+", -1);
        if (subject.variable().source().attributes().get("flag_values") instanceof List<?> flags
                && flags.size() == words.length) {
            for (int i = 0; i < words.length; i++) {
                if (flags.get(i) instanceof Number flag) {
                    meanings.put(flag.longValue(), words[i].replace('_', ' '));
                }
            }
        }
        return meanings;
    }
}
