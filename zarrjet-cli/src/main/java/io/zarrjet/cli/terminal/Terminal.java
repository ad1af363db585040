package io.zarrjet.cli.terminal;

import java.io.Console;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Standard output and standard error. Lines are UTF-8, and control characters in them are shown as escapes, so
/// that no name or value from a store can drive the terminal.
public final class Terminal {
    private final OutputStream out;
    private final OutputStream err;
    private final boolean ofProcess;
    private final boolean hasScreen;
    private @Nullable Screen screen;

    /// Standard output cannot be written, most often because its reader has gone.
    public static final class OutputFailure extends UncheckedIOException {
        private static final long serialVersionUID = 1;

        OutputFailure(IOException cause) {
            super(cause);
        }
    }

    /// @param ofProcess whether these are the process's own descriptors 1 and 2
    public Terminal(OutputStream out, OutputStream err, boolean ofProcess) {
        this(out, err, ofProcess, null);
    }

    /// Streams of which the first leads to a screen.
    public Terminal(OutputStream out, OutputStream err, Screen screen) {
        this(out, err, false, screen);
    }

    private Terminal(OutputStream out, OutputStream err, boolean ofProcess, @Nullable Screen screen) {
        this.screen = screen;
        hasScreen = screen != null;
        this.out = new FilterOutputStream(out) {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                try {
                    out.write(bytes, offset, length);
                } catch (IOException e) {
                    throw new OutputFailure(e);
                }
            }

            @Override
            public void close() {}
        };
        this.err = err;
        this.ofProcess = ofProcess;
    }

    /// Prints one line on standard output.
    public void println(String line) {
        print(printable(line).concat("\n"));
    }

    /// Prints text as it is. It must hold nothing of a user's that has not been escaped.
    public void print(String text) {
        try {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new OutputFailure(e);
        }
    }

    /// Prints one line on standard error.
    public void printError(String line) {
        printRawError(printable(line).concat("\n"));
    }

    public void printRawError(String text) {
        try {
            err.write(text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            // There is nowhere left to report it.
        }
    }

    /// Standard output for bulk data, unbuffered. Closing it does nothing.
    public OutputStream bytes() {
        return out;
    }

    public boolean outputIsTerminal() {
        return hasScreen || isTerminal(1);
    }

    /// What a drawing on standard output has to fit.
    public Screen screen() {
        if (screen == null) {
            screen = ofProcess ? Screen.ofProcess() : Screen.of(Map.of(), 80, 24);
        }
        return screen;
    }

    boolean errorIsTerminal() {
        return isTerminal(2);
    }

    /// Java can only tell whether input and output both are terminals, so ask Linux where it is there.
    @SuppressWarnings("SystemConsoleNull") // Java 25 gives null again where there is no terminal.
    private boolean isTerminal(int descriptor) {
        if (!ofProcess) {
            return false;
        }
        if (!Boolean.getBoolean("zarrjet.portable")) {
            try {
                String device = Files.readSymbolicLink(Path.of("/proc/self/fd", Integer.toString(descriptor)))
                        .toString();
                return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty") || device.equals("/dev/console");
            } catch (IOException | UnsupportedOperationException _) {
                // This is not Linux.
            }
        }
        Console console = System.console();
        return console != null && console.isTerminal();
    }

    /// The text with JSON's escapes for control characters, line separators and changes of writing direction.
    public static String printable(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n') {
                shown.append("\\n");
            } else if (isControl(c)) {
                shown.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                shown.append(c);
            }
        }
        return shown.toString();
    }

    public static boolean isControl(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }
}
