package io.zarrjet.cli.terminal;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Words for a command line that the user can paste into a shell.
public final class ShellText {
    private static final String NAME = "zarrjet";
    private static final boolean WINDOWS = File.separatorChar == '\\';

    private ShellText() {}

    public static String quoted(String word) {
        if (word.matches(WINDOWS ? "[\\w./:@+\\\\-]+" : "[\\w./:@+=,-]+")) {
            return word;
        }
        return WINDOWS ? '"' + word + '"' : "'" + word.replace("'", "'\\''") + "'";
    }

    /// What starts this program from the working folder: `zarrjet` if that is on the path, and else its launcher.
    public static String program() {
        Path launcher = launcher();
        if (launcher == null) {
            return NAME;
        }
        for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            if (holds(folder, launcher)) {
                return NAME;
            }
        }
        return quoted(holds(".", launcher) ? "." + File.separator + NAME : launcher.toString());
    }

    /// The jars lie in a folder `lib`, somewhere beneath the launcher's.
    private static @Nullable Path launcher() {
        try {
            Path jar = Path.of(ShellText.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Path lib = jar.getParent();
            for (Path above = lib != null && lib.endsWith("lib") ? lib : null;
                    above != null;
                    above = above.getParent()) {
                if (Files.isRegularFile(above.resolve(NAME))) {
                    return above.resolve(NAME);
                }
            }
        } catch (URISyntaxException _) {
            // Then the plain name has to do.
        }
        return null;
    }

    private static boolean holds(String folder, Path launcher) {
        try {
            return Files.isSameFile(Path.of(folder, NAME), launcher);
        } catch (IOException | InvalidPathException _) {
            return false;
        }
    }
}
