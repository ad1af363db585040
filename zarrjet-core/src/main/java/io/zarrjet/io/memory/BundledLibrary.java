package io.zarrjet.io.memory;

import io.zarrjet.io.names.RandomNames;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Loads a C library that comes inside a jar, and looks up the functions that we call through [Downcall].
///
/// @param neighbour a class of that jar
/// @param folder where the jar has a folder for each platform
public record BundledLibrary(Class<?> neighbour, String folder, String name) {
    /// The system property that names a folder where the libraries are already unpacked.
    private static final String FOLDER = "zarrjet.natives";

    /// Whether there is such a library for this platform.
    public boolean exists() {
        return Platform.libraryFolder() != null && (unpacked() != null || neighbour.getResource(resource()) != null);
    }

    /// The named functions, in order, or null if the library cannot be loaded here.
    public MemorySegment @Nullable [] functions(String... names) {
        SymbolLookup symbols = Platform.libraryFolder() == null ? null : load(false);
        return symbols == null ? null : functions(symbols, name, names);
    }

    static MemorySegment @Nullable [] functions(SymbolLookup symbols, String library, String... names) {
        try {
            MemorySegment[] functions = new MemorySegment[names.length];
            for (int i = 0; i < names.length; i++) {
                functions[i] = symbols.findOrThrow(names[i]);
            }
            // Last, since the preloader may still be at it.
            Downcall.link();
            return functions;
        } catch (RuntimeException | LinkageError e) {
            NativeAccessWarning.warn("lib" + library, e);
            return null;
        }
    }

    /// Returns null if the library cannot be loaded here.
    ///
    /// @param jni whether to bind native methods to it too, if no other class loader has
    @Nullable
    SymbolLookup load(boolean jni) {
        try {
            Path unpacked = unpacked();
            return unpacked == null ? unpackAndOpen(jni) : open(unpacked, jni);
        } catch (IOException | RuntimeException | LinkageError e) {
            NativeAccessWarning.warn("lib" + name, e);
            return null;
        }
    }

    @SuppressWarnings("restricted")
    private static SymbolLookup open(Path file, boolean jni) {
        SymbolLookup symbols;
        try {
            symbols = SymbolLookup.libraryLookup(file, Arena.global());
        } catch (IllegalArgumentException withoutReason) {
            // This fails too, and passes on the system's words.
            System.load(file.toAbsolutePath().toString());
            throw withoutReason;
        }
        if (jni) {
            try {
                System.load(file.toAbsolutePath().toString());
            } catch (UnsatisfiedLinkError boundElsewhere) {
                // Its functions can still be called through the JDK's linker.
            }
        }
        return symbols;
    }

    private @Nullable Path unpacked() {
        String natives = System.getProperty(FOLDER);
        Path file = natives == null ? null : Path.of(natives, System.mapLibraryName(name));
        return file != null && Files.isRegularFile(file) ? file : null;
    }

    private String resource() {
        return folder + "/" + Platform.libraryFolder() + "/" + System.mapLibraryName(name);
    }

    private SymbolLookup unpackAndOpen(boolean jni) throws IOException {
        try (InputStream in = neighbour.getResourceAsStream(resource())) {
            if (in == null) {
                throw new NoSuchFileException(resource());
            }
            Path copy = createPrivateFile();
            try {
                // Not a channel: an interrupt would close it, and leave the whole process on the slow path.
                try (OutputStream out = new FileOutputStream(copy.toFile())) {
                    in.transferTo(out);
                }
                return open(copy, jni);
            } finally {
                Files.delete(copy);
            }
        }
    }

    /// [Files#createTempFile] would load the security providers for the name's sake, which takes 30 ms. The file is
    /// safe without: it is new, or creating it fails, and only its owner may open it.
    private Path createPrivateFile() throws IOException {
        while (true) {
            String random = RandomNames.hex();
            try {
                return Files.createFile(
                        Path.of(
                                System.getProperty("java.io.tmpdir"),
                                "zarrjet-" + random + System.mapLibraryName(name)),
                        PosixFilePermissions.asFileAttribute(
                                Set.of(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE)));
            } catch (FileAlreadyExistsException taken) {
                // The next name differs.
            }
        }
    }
}
