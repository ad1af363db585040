package io.zarrjet.icechunk.fuzz;

import com.github.luben.zstd.Zstd;
import io.zarrjet.ZarrOptions;
import io.zarrjet.copy.SourceTree;
import io.zarrjet.fuzz.MemoryFiles;
import io.zarrjet.fuzz.TreeSampler;
import io.zarrjet.icechunk.History;
import io.zarrjet.icechunk.store.IcechunkProvider;
import io.zarrjet.io.ZarrException;
import io.zarrjet.store.StoreOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Any bytes as one file of a sample repository. The repository and the one bucket that is allowed lie among the
/// [MemoryFiles], so every other location of a virtual chunk is refused by its name alone.
public final class IcechunkFuzzer {
    private static final int HEADER_BYTES = 39;
    private static final ZarrOptions OPTIONS = ZarrOptions.readOnly()
            .withStore(StoreOptions.defaults()
                    .withAllowed("tigris://samples/")
                    .withProperty("tigris.server", MemoryFiles.ROOT + "bucket/")
                    .withMaxConcurrentRequests(1));
    private static final Map<String, byte[]> FILES = files();
    private static final List<Case> CASES = cases();

    /// A file, and a node of the branch `main` that needs it.
    private record Case(String key, String repository, String node) {}

    private IcechunkFuzzer() {}

    private static Map<String, byte[]> files() {
        try {
            Map<String, byte[]> files = MemoryFiles.load(Path.of("src/test/resources/io/zarrjet/icechunk"));
            files.replaceAll((key, file) -> key.matches(".*/(repo|(snapshots|manifests)/.*)") ? unpacked(file) : file);
            files.put("bucket/a b.bin", new byte[256]);
            IntStream.range(0, 50).forEach(n -> files.put("bucket/some/long/folder/part-" + n + ".bin", new byte[256]));
            return new HashMap<>(files);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// The format lets a file do without compression, which would hide its FlatBuffer from the fuzzer.
    private static byte[] unpacked(byte[] file) {
        byte[] body = Zstd.decompress(Arrays.copyOfRange(file, HEADER_BYTES, file.length), 1 << 16);
        return ByteBuffer.allocate(HEADER_BYTES + body.length)
                .put(file, 0, HEADER_BYTES - 1)
                .put((byte) 0)
                .put(body)
                .array();
    }

    /// Finds them by watching which files are opened.
    private static List<Case> cases() {
        List<Case> cases = new ArrayList<>();
        for (String repository : List.of("v1", "v2")) {
            String virtual = repository.equals("v1") ? "dated" : "relative";
            for (String node : List.of("sea", "chunks", "scalar", "sharded", "tagged", "many", virtual)) {
                MemoryFiles.serve(new HashMap<>(FILES) {
                    @Override
                    public byte[] get(Object key) {
                        Case opened = new Case((String) key, repository, node);
                        if (containsKey(key)
                                && opened.key.matches(".*/(repo|ref.json|(snapshots|manifests)/.*)")
                                && !cases.contains(opened)) {
                            cases.add(opened);
                        }
                        return super.get(key);
                    }
                });
                read(repository, node);
            }
        }
        return cases;
    }

    /// The first byte chooses the file and the node that is read, and the rest is the file.
    public static void fuzzerTestOneInput(byte[] data) {
        if (data.length > 0) {
            read(data);
        }
    }

    static TreeSampler.Outcome read(byte[] data) {
        Case chosen = CASES.get(Byte.toUnsignedInt(data[0]) % CASES.size());
        Map<String, byte[]> files = new HashMap<>(FILES);
        files.put(chosen.key, Arrays.copyOfRange(data, 1, data.length));
        MemoryFiles.serve(files);
        TreeSampler.Outcome outcome = read(chosen.repository, chosen.node);
        try {
            if (!chosen.key.contains("/manifests/")) {
                History.of(MemoryFiles.ROOT + chosen.repository, OPTIONS.store());
            }
        } catch (ZarrException refused) {
            outcome.refusals().add(refused);
        }
        return outcome;
    }

    private static TreeSampler.Outcome read(String repository, String node) {
        String location = MemoryFiles.ROOT + repository + "|icechunk://branch.main/" + node;
        return TreeSampler.sample(() -> SourceTree.of(
                new IcechunkProvider.Versions().open(location, OPTIONS.store()), "Icechunk", null, OPTIONS));
    }

    public static List<byte[]> seeds() {
        return IntStream.range(0, CASES.size())
                .mapToObj(number -> {
                    byte[] file = FILES.get(CASES.get(number).key);
                    return ByteBuffer.allocate(1 + file.length)
                            .put((byte) number)
                            .put(file)
                            .array();
                })
                .toList();
    }
}
