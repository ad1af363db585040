package io.zarrjet.cli;

import java.io.OutputStream;

/// The run from which the launcher makes its ahead-of-time cache: classes loaded here start faster ever after.
///
/// It runs after every build, so it must be short, use no network and leave no file behind. Its output is discarded.
public final class Training {
    private Training() {}

    /// Exercises the common commands.
    public static void main(String[] args) {
        Main.run(new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), false), "--help");
        // Real commands end this way, and it loads the logging classes.
        System.exit(0);
    }
}
