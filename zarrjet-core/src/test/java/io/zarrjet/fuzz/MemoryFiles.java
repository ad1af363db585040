package io.zarrjet.fuzz;

import io.zarrjet.io.ByteRange;
import io.zarrjet.io.ByteSource;
import io.zarrjet.store.Snapshot;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.store.StoreProvider;
import io.zarrjet.store.StoreTraits;
import io.zarrjet.store.buffer.SourceSnapshot;
import io.zarrjet.store.key.Keys;
import io.zarrjet.store.simple.ReadOnlyStore;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Serves the files of a fuzzer's input from memory, at URLs beneath [#ROOT].
///
/// Several files are one input if each but the first starts with a line of `@@` and its name.
public final class MemoryFiles implements StoreProvider {
    public static final String ROOT = "fuzz://input/";

    private static final String NEXT = "\n@@";

    private static volatile Map<String, byte[]> served = Map.of();

    /// Replaces all files, for the stores that are opened from now on.
    public static void serve(Map<String, byte[]> files) {
        served = files;
    }

    /// The files in an input, by name.
    public static Map<String, byte[]> split(String firstName, byte[] input) {
        Map<String, byte[]> files = new HashMap<>();
        for (String part : (firstName + "\n" + new String(input, StandardCharsets.ISO_8859_1)).split(NEXT, 32)) {
            int end = part.indexOf('\n');
            if (end > 0 && Keys.isValid(part.substring(0, end))) {
                files.put(part.substring(0, end), part.substring(end + 1).getBytes(StandardCharsets.ISO_8859_1));
            }
        }
        return files;
    }

    /// The input that has some files.
    public static byte[] join(String firstName, Map<String, byte[]> files) {
        return (new String(files.get(firstName), StandardCharsets.ISO_8859_1)
                        + new TreeMap<>(files)
                                .entrySet().stream()
                                        .filter(file -> !file.getKey().equals(firstName))
                                        .map(file -> NEXT + file.getKey() + "\n"
                                                + new String(file.getValue(), StandardCharsets.ISO_8859_1))
                                        .collect(Collectors.joining()))
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    /// All files beneath a folder on disk, by key.
    public static SortedMap<String, byte[]> load(Path folder) throws IOException {
        SortedMap<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.put(folder.relativize(file).toString().replace('\\', '/'), Files.readAllBytes(file));
            }
        }
        return files;
    }

    @Override
    public Set<String> schemes() {
        return Set.of("fuzz");
    }

    @Override
    public Store open(String url, StoreOptions options) {
        String folder = url.endsWith("/") ? url : url + "/";
        return new Folder(served, folder.substring(folder.indexOf('/', "fuzz://".length()) + 1));
    }

    private static final class Folder extends ReadOnlyStore {
        private static final StoreTraits TRAITS =
                StoreTraits.local().withWritable(false).withInMemory(true);

        private final Map<String, byte[]> files;
        private final String path;

        Folder(Map<String, byte[]> files, String path) {
            super("a fuzzer's input");
            this.files = files;
            this.path = path;
        }

        @Override
        public @Nullable Snapshot open(String key, ByteRange hint) {
            byte[] bytes = files.get(path + Keys.check(key));
            return bytes == null ? null : new SourceSnapshot(ByteSource.of(bytes), null, null);
        }

        @Override
        public Stream<Entry> list(String prefix, boolean recursive) {
            String start = path + Keys.checkPrefix(prefix);
            Stream<Entry> all = files.keySet().stream()
                    .filter(name -> name.startsWith(start))
                    .sorted()
                    .map(name -> new Entry(name.substring(path.length()), files.get(name).length, null));
            return recursive ? all : Keys.directlyUnder(prefix, all);
        }

        @Override
        public StoreTraits traits() {
            return TRAITS;
        }

        @Override
        public String locate(String key) {
            return ROOT + path + key;
        }
    }
}
