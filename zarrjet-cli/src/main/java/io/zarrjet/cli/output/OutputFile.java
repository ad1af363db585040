package io.zarrjet.cli.output;

import io.zarrjet.cli.command.FailureText;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.syntax.Option;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.io.UrlSecrets;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/// Where a command's bulk output goes. A file appears only once it is whole, so a failure keeps the old one.
public final class OutputFile {
    public static final Option<String> OPTION = Option.of(
                    "--output", "FILE", "The file to write, or - for standard output.", OutputFile::requireName)
            .or("-o");

    private static final List<String> STANDARD_OUTPUT = List.of("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1");

    private OutputFile() {}

    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private static String requireName(String name) {
        if (name.isEmpty()) {
            throw new IllegalArgumentException("the name is empty");
        }
        return name;
    }

    /// What follows `-o`, or `-` if that was not given.
    public static String name(Invocation call) {
        return call.get(OPTION, "-");
    }

    public static boolean isStandardOutput(Invocation call) {
        return STANDARD_OUTPUT.contains(name(call));
    }

    /// Whether values would be printed on a screen, where a progress bar would run into them.
    public static boolean isScreen(Invocation call) {
        return isStandardOutput(call) && call.terminal().outputIsTerminal();
    }

    /// Whether the output is standard output, a device or a pipe.
    public static boolean isStream(Invocation call) {
        return isStandardOutput(call) || (!name(call).contains("://") && isStream(Path.of(name(call))));
    }

    /// What follows the last dot of the file's name, in lower case, or the empty string.
    public static String extension(Invocation call) {
        String name = new File(UrlSecrets.hide(name(call))).getName();
        int dot = name.lastIndexOf('.');
        return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
    }

    /// Writes to the file that [#OPTION] names, or to standard output if that is `-` or was not given.
    ///
    /// @param binary whether to refuse a terminal
    public static void write(Invocation call, boolean binary, Content content) throws IOException {
        String name = name(call);
        if (name.contains("://")) {
            throw new IllegalArgumentException("only a Zarr can be stored at a URL; give -o the path of a file");
        }
        if (isStandardOutput(call)) {
            if (binary && call.terminal().outputIsTerminal()) {
                throw new IllegalArgumentException("binary output needs -o FILE or a pipe");
            }
            content.writeTo(call.terminal().bytes());
            return;
        }
        Path file = Path.of(name);
        if (isStream(file)) {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.APPEND))) {
                content.writeTo(out);
            }
        } else {
            replace(file, !call.has(SharedOptions.NO_SYNC), content);
        }
    }

    /// A device, a pipe or an open descriptor. The last may lead to a file that the shell is appending to.
    private static boolean isStream(Path file) {
        Path name = file.toAbsolutePath().normalize();
        return name.startsWith("/dev/fd")
                || name.startsWith("/proc/self/fd")
                || name.startsWith("/dev/stderr")
                || (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file));
    }

    private static void replace(Path file, boolean sync, Content content) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException(file + ": this is a folder; give -o the path of a file");
        }
        boolean exists = Files.exists(file);
        Path target = exists ? file.toRealPath() : file.toAbsolutePath();
        boolean posix = target.getFileSystem().supportedFileAttributeViews().contains("posix");
        // The draft must be new, so its name need not be secret, and a SecureRandom is slow to start.
        String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
        Path draft = target.resolveSibling(".zarrjet-" + unique + ".tmp");
        try {
            try (FileChannel channel = create(draft, file)) {
                if (exists && posix) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
                }
                OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel));
                content.writeTo(out);
                out.flush();
                if (sync) {
                    channel.force(true);
                }
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        // Windows cannot open a folder.
        if (sync && posix) {
            try (FileChannel folder = FileChannel.open(target.resolveSibling(""))) {
                folder.force(true);
            }
        }
    }

    private static FileChannel create(Path draft, Path file) throws IOException {
        try {
            return FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new IOException(FailureText.describe(e).replace(draft.toString(), file.toString()), e);
        }
    }
}
