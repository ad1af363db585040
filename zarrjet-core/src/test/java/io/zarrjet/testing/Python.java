package io.zarrjet.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/// Runs a script under one of the Python programs that `.ci/install-peers` installs. Tag the test `peers`.
public final class Python {
    private static final int TIME_LIMIT_MINUTES = 5;

    private Python() {}

    /// Runs a script with zarr-python, xarray and NumPy at hand.
    public static String zarr(String script, Object... arguments) {
        return run("zarr", script, arguments);
    }

    /// Runs a script with TensorStore and NumPy at hand.
    public static String tensorStore(String script, Object... arguments) {
        return run("tensorstore", script, arguments);
    }

    /// Runs a script, which finds the arguments in `sys.argv[1:]`, and returns its standard output, stripped.
    ///
    /// @throws AssertionError with the script's standard error, if it fails
    public static String run(String peer, String script, Object... arguments) {
        String peers = System.getenv()
                .getOrDefault("ZARRJET_PEERS", System.getProperty("user.home") + "/.cache/zarrjet-peers");
        Path python = Path.of(peers, peer, "bin", "python");
        if (!Files.isExecutable(python)) {
            throw new AssertionError(python + " is missing; run .ci/install-peers " + peer);
        }
        try {
            Path folder = Files.createTempDirectory("zarrjet-python");
            try {
                return run(python, folder, script, arguments);
            } finally {
                for (String name : List.of("script", "out", "err", "")) {
                    Files.deleteIfExists(folder.resolve(name));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("interrupted while Python ran", e);
        }
    }

    private static String run(Path python, Path folder, String script, Object[] arguments)
            throws IOException, InterruptedException {
        Path file = Files.writeString(folder.resolve("script"), script);
        List<String> command = new ArrayList<>(List.of(python.toString(), "-I", "-X", "utf8", file.toString()));
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        Process process = new ProcessBuilder(command)
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile())
                .start();
        try {
            process.getOutputStream().close();
            boolean ended = process.waitFor(TIME_LIMIT_MINUTES, TimeUnit.MINUTES);
            if (!ended || process.exitValue() != 0) {
                throw new AssertionError((ended ? "Python failed:\n" : "Python did not end:\n")
                        + Files.readString(folder.resolve("out"))
                        + Files.readString(folder.resolve("err")));
            }
            return Files.readString(folder.resolve("out")).strip();
        } finally {
            process.destroyForcibly();
        }
    }
}
