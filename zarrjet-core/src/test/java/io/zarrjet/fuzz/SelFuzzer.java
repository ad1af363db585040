package io.zarrjet.fuzz;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.dataset.Dataset;
import io.zarrjet.dataset.Variable;
import io.zarrjet.nd.DataType;
import io.zarrjet.nd.NdArray;
import io.zarrjet.nd.Region;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Any text as `--sel`: it is refused in our own words, or selects at least one element.
public final class SelFuzzer {
    private static final Variable VARIABLE = variable();

    private SelFuzzer() {}

    /// It has an axis for each kind of coordinate.
    private static Variable variable() {
        Map<String, SourceNode> nodes = new TreeMap<>();
        add(nodes, "t", NdArray.of(new double[] {0, 6.5, 1500}), Map.of("units", "hours since 2020-01-01"));
        add(nodes, "d", NdArray.of(new int[] {400, 0, 59}), Map.of("units", "days since 1-1-1", "calendar", "360_day"));
        add(nodes, "j", NdArray.of(new int[] {-9, 0, 30}), Map.of("units", "days since 1582-10-04"));
        add(nodes, "lat", NdArray.of(new float[] {48.1f, 0.1f, -90}), Map.of());
        add(nodes, "lon", NdArray.of(new double[] {0, 180, 359.5}), Map.of());
        add(nodes, "n", NdArray.of(new long[] {0, Long.MAX_VALUE, -1}).as(DataType.UINT64), Map.of());
        add(nodes, "p", NdArray.of(new short[] {7, -1, 2}), Map.of("scale_factor", 0.5, "_FillValue", -1));
        add(nodes, "s", NdArray.of(new String[] {"Oslo", "a:b,c", "Oslo"}), Map.of());
        long[] shape = new long[nodes.size()];
        Arrays.fill(shape, 3);
        List<String> axes = new ArrayList<>(nodes.keySet());
        nodes.put("v", new SourceNode.Array(NdArray.allocate(DataType.UINT8, shape), Map.of(), axes));
        return Dataset.of(new SourceNode.Group(Map.of(), nodes), "dataset").variable("v");
    }

    private static void add(Map<String, SourceNode> nodes, String name, NdArray labels, Map<String, ?> attributes) {
        nodes.put(name, new SourceNode.Array(labels, attributes, List.of(name)));
    }

    /// The input is the text, in UTF-8.
    public static void fuzzerTestOneInput(byte[] data) {
        selects(new String(data, StandardCharsets.UTF_8));
    }

    static boolean selects(String text) {
        Variable part;
        try {
            part = VARIABLE.select(text);
        } catch (IllegalArgumentException refused) {
            // The JDK's failures are subclasses, or come from its own code.
            if (refused.getClass() != IllegalArgumentException.class
                    || !refused.getStackTrace()[0].getClassName().startsWith("io.zarrjet.dataset.")) {
                throw refused;
            }
            return false;
        }
        if (Region.ofShape(part.shape()).isEmpty()) {
            throw new AssertionError(text + " selects nothing, and is not refused");
        }
        part.scalarCoordinates();
        return true;
    }

    public static List<String> seeds() {
        return List.of(
                "t=2020-01:2020-02-03T12:30:15.25Z",
                "t=06:30,d=0001-02-30",
                "t=2020-01-01 07:00,d=:0002",
                "j=1582-10-04:1582-10-15",
                "lat=48.1, lon=-10:40",
                "lat=-1e1:,n=18446744073709551615",
                "p=1:3.5,s=Oslo",
                "s='a:b,c',p=1.2",
                "s=Oslo:");
    }
}
