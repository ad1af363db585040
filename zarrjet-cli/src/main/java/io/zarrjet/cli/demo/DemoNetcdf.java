package io.zarrjet.cli.demo;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/// Writes as much of netCDF's classic format as the demo needs: axes of doubles, and shorts that lie along all axes.
/// Values are given in big-endian bytes, whose number must divide by 4.
final class DemoNetcdf {
    private static final int HEADER_BYTES = 1024;
    private static final int DIMENSIONS = 10;
    private static final int VARIABLES = 11;
    private static final int ATTRIBUTES = 12;
    private static final int CHAR = 2;
    private static final int SHORT = 3;
    private static final int DOUBLE = 6;

    private final List<Entry> axes = new ArrayList<>();
    private final List<Entry> variables = new ArrayList<>();

    /// @param attributes texts and doubles
    @SuppressWarnings("ArrayRecordComponent")
    private record Entry(String name, int type, List<Integer> axes, Map<String, Object> attributes, byte[] values) {}

    DemoNetcdf axis(String name, String units, byte[] doubles) {
        axes.add(new Entry(name, DOUBLE, List.of(axes.size()), Map.of("units", units), doubles));
        variables.add(axes.getLast());
        return this;
    }

    DemoNetcdf field(String name, Map<String, Object> attributes, byte[] shorts) {
        variables.add(
                new Entry(name, SHORT, IntStream.range(0, axes.size()).boxed().toList(), attributes, shorts));
        return this;
    }

    void write(Path file) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).put(new byte[] {'C', 'D', 'F', 1});
        // There are no records, and then no global attributes.
        header.putInt(0).putInt(DIMENSIONS).putInt(axes.size());
        for (Entry axis : axes) {
            text(header, axis.name).putInt(axis.values.length / Double.BYTES);
        }
        header.putLong(0).putInt(VARIABLES).putInt(variables.size());
        int start = HEADER_BYTES;
        for (Entry variable : variables) {
            text(header, variable.name).putInt(variable.axes.size());
            variable.axes.forEach(header::putInt);
            header.putInt(ATTRIBUTES).putInt(variable.attributes.size());
            new TreeMap<>(variable.attributes).forEach((name, value) -> {
                if (value instanceof Double number) {
                    text(header, name).putInt(DOUBLE).putInt(1).putDouble(number);
                } else {
                    text(text(header, name).putInt(CHAR), value.toString());
                }
            });
            header.putInt(variable.type).putInt(variable.values.length).putInt(start);
            start += variable.values.length;
        }
        try (OutputStream out = Files.newOutputStream(file)) {
            out.write(header.array());
            for (Entry variable : variables) {
                out.write(variable.values);
            }
        }
    }

    private static ByteBuffer text(ByteBuffer header, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return header.putInt(bytes.length).put(bytes).put(new byte[-bytes.length & 3]);
    }
}
