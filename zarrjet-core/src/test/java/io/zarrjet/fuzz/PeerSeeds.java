package io.zarrjet.fuzz;

import io.zarrjet.testing.Python;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// Seeds that another program writes.
public final class PeerSeeds {
    private PeerSeeds() {}

    /// Runs a Python script that lies beside a class, and gives the files that it wrote to its argument, a folder.
    public static List<byte[]> of(Class<?> target, String peer, String script) throws IOException {
        Path folder = Files.createTempDirectory("zarrjet-seeds");
        try (InputStream text = target.getResourceAsStream(script)) {
            Python.run(peer, new String(text.readAllBytes(), StandardCharsets.UTF_8), folder);
        }
        Map<String, byte[]> files = MemoryFiles.load(folder);
        for (String name : files.keySet()) {
            Files.delete(folder.resolve(name));
        }
        Files.delete(folder);
        return List.copyOf(files.values());
    }
}
