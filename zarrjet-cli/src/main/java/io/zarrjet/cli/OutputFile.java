package io.zarrjet.cli;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/// Where a command's bulk output goes. A file appears only once it is whole, so a failure keeps the old one.
final class OutputFile {
    static final Option<Path> OPTION =
            Option.<Path>of("--output", "FILE", "The file to write.", Path::of).or("-o");

    private OutputFile() {}

    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /// Writes to the file that [#OPTION] names, or to standard output if that is `-` or was not given.
    ///
    /// @param binary whether to refuse a terminal
    static void write(Invocation call, boolean binary, Content content) throws IOException {
        if (!isStandardOutput(call)) {
            write(call.require(OPTION), content);
        } else if (binary && call.terminal().outputIsTerminal()) {
            throw new IllegalArgumentException("binary output needs -o FILE or a pipe");
        } else {
            content.writeTo(call.terminal().bytes());
        }
    }

    static boolean isStandardOutput(Invocation call) {
        return call.get(OPTION, Path.of("-")).toString().equals("-");
    }

    static void write(Path file, Content content) throws IOException {
        boolean exists = Files.exists(file);
        if (exists && !Files.isRegularFile(file)) {
            // A device or a pipe is written to, never replaced.
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                content.writeTo(out);
            }
            return;
        }
        Path target = exists ? file.toRealPath() : file;
        Path draft = target.resolveSibling(".zarrjet-" + UUID.randomUUID() + ".tmp");
        try {
            try (OutputStream out = new BufferedOutputStream(create(draft, file))) {
                if (exists
                        && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
                }
                content.writeTo(out);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static OutputStream create(Path draft, Path file) throws IOException {
        try {
            return Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw new IOException(Failures.describe(e).replace(draft.toString(), file.toString()), e);
        }
    }
}
