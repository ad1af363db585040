package io.zarrjet.testing;

import io.zarrjet.copy.SourceNode;
import io.zarrjet.copy.SourceProvider;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.io.ByteRange;
import io.zarrjet.io.CorruptDataException;
import io.zarrjet.nd.NdArray;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// A `.toy` file has a line for each table of integers, such as `sea/t = 1 2 3; 4 5 6`. Slashes make groups.
public final class ToyFormat implements SourceProvider {
    public static final AtomicInteger LOADS = new AtomicInteger();
    public static final AtomicInteger OPEN_FILES = new AtomicInteger();

    public ToyFormat() {
        LOADS.incrementAndGet();
    }

    @Override
    public @Nullable SourceTree open(String location, StoreOptions options) {
        if (!location.endsWith(".toy")) {
            return null;
        }
        int name = Math.max(location.lastIndexOf('/'), location.lastIndexOf('\\')) + 1;
        try (Store folder = Store.open(location.substring(0, name), options);
                Snapshot file = folder.open(location.substring(name), ByteRange.ALL)) {
            if (file == null) {
                return null;
            }
            Map<String, String> tables = new TreeMap<>();
            new String(file.toByteArray(), StandardCharsets.UTF_8)
                    .lines()
                    .map(line -> line.split(" = ", 2))
                    .forEach(parts -> tables.put(parts[0], parts[1]));
            OPEN_FILES.incrementAndGet();
            return new ToyFile(group(tables, ""));
        }
    }

    private static SourceNode group(Map<String, String> tables, String prefix) {
        List<String> names = tables.keySet().stream()
                .filter(path -> path.startsWith(prefix))
                .map(path -> path.substring(prefix.length()).split("/", -1)[0])
                .toList();
        return SourceNode.Group.lazy(Map.of("versions", new int[] {1, 2}), () -> names, name -> {
            String table = tables.get(prefix + name);
            return table != null ? array(table) : names.contains(name) ? group(tables, prefix + name + "/") : null;
        });
    }

    private static SourceNode array(String table) {
        if (!table.matches("[0-9; ]+")) {
            throw new CorruptDataException("a table holds only digits");
        }
        int[] values =
                Arrays.stream(table.split("[; ]+")).mapToInt(Integer::parseInt).toArray();
        int rows = table.split(";", -1).length;
        return new SourceNode.Array(
                NdArray.of(values, rows, values.length / rows), Map.of("units", "K"), List.of("y", "x"));
    }

    private record ToyFile(SourceNode root) implements SourceTree {
        @Override
        public String formatName() {
            return "Toy";
        }

        @Override
        public void close() {
            OPEN_FILES.decrementAndGet();
        }
    }
}
