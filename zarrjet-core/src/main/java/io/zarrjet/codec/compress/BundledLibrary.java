package io.zarrjet.codec.compress;

import io.airlift.compress.v3.MalformedInputException;
import io.zarrjet.io.memory.Downcall;
import io.zarrjet.io.memory.Fallback;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Loads the C libraries that come inside aircompressor's jar.
///
/// Its own bindings link every function that it knows, each with a signature of its own, which costs more at start-up
/// than decoding a small array does. We look up only the functions that we call, all through [Downcall].
final class BundledLibrary {
    /// The system property that names a folder where the libraries are already unpacked.
    private static final String FOLDER = "zarrjet.natives";

    private BundledLibrary() {}

    /// The named functions of a library, in order, or null if it cannot be loaded here.
    @SuppressWarnings("restricted")
    static MemorySegment @Nullable [] functions(String library, String... names) {
        String platform = platform();
        if (platform == null) {
            return null;
        }
        try {
            Downcall.link();
            String file = System.mapLibraryName(library);
            String folder = System.getProperty(FOLDER);
            SymbolLookup symbols = folder != null && Files.isRegularFile(Path.of(folder, file))
                    ? SymbolLookup.libraryLookup(Path.of(folder, file), Arena.global())
                    : unpackAndLoad(platform, file);
            MemorySegment[] functions = new MemorySegment[names.length];
            for (int i = 0; i < names.length; i++) {
                functions[i] = symbols.findOrThrow(names[i]);
            }
            return functions;
        } catch (IOException | RuntimeException | LinkageError e) {
            Fallback.warn("lib" + library, e);
            return null;
        }
    }

    @SuppressWarnings("restricted")
    private static SymbolLookup unpackAndLoad(String platform, String file) throws IOException {
        String resource = "/aircompressor/" + platform + "/" + file;
        try (InputStream in = MalformedInputException.class.getResourceAsStream(resource)) {
            if (in == null) {
                throw new NoSuchFileException(resource);
            }
            Path copy = Files.createTempFile("zarrjet-", file);
            try {
                // Not a channel: an interrupt would close it, and leave the whole process on the slow path.
                try (OutputStream out = new java.io.FileOutputStream(copy.toFile())) {
                    in.transferTo(out);
                }
                return SymbolLookup.libraryLookup(copy, Arena.global());
            } finally {
                Files.delete(copy);
            }
        }
    }

    private static @Nullable String platform() {
        String os = System.getProperty("os.name", "");
        String arch = System.getProperty("os.arch", "");
        if (os.equals("Linux") && (arch.equals("amd64") || arch.equals("aarch64"))) {
            return "linux-".concat(arch);
        }
        return os.startsWith("Mac") && arch.equals("aarch64") ? "macos-aarch64" : null;
    }
}
