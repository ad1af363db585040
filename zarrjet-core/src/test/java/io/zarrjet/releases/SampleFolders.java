package io.zarrjet.releases;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// Gives tests a copy of a release's samples, which themselves never change.
public final class SampleFolders {
    private SampleFolders() {}

    /// Copies a folder of the running module's `src/test/resources/releases`.
    public static void copy(String name, Path to) throws IOException {
        copy(Path.of("src/test/resources/releases", name), to);
    }

    static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                Path copy = to.resolve(from.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }
}
