package io.zarrjet.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/// The files that `sources.py` made and describes: one array in every format.
final class SampleSources {
    private SampleSources() {}

    static void unpack(Path folder) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(SampleSources.class.getResourceAsStream("sources.zip"))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                if (!entry.isDirectory()) {
                    Path file = folder.resolve(entry.getName());
                    Files.createDirectories(file.getParent());
                    Files.copy(zip, file);
                }
            }
        }
    }
}
