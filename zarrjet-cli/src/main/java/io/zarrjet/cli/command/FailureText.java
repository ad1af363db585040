package io.zarrjet.cli.command;

import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.io.NodeExistsException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/// Turns an exception into one line and an exit status. `ZARRJET_TRACE=1` adds the stack trace.
public final class FailureText {
    private FailureText() {}

    public static int report(Throwable failure, String command, Terminal terminal) {
        if (failure instanceof Terminal.OutputFailure && describe(failure).contains("pipe")) {
            return ExitStatus.PIPE_CLOSED;
        }
        String program = command.isEmpty() ? "zarrjet" : "zarrjet " + command;
        if (isInterruption(failure)) {
            terminal.printError(program + ": interrupted");
            return ExitStatus.INTERRUPTED;
        }
        boolean misuse = isMisuse(failure);
        String place = failure instanceof Terminal.OutputFailure ? "standard output: " : "";
        String hint = misuse ? " (see \"" + program + " --help\")" : "";
        terminal.printError(program + ": " + place + describe(failure) + hint);
        if ("1".equals(System.getenv("ZARRJET_TRACE"))) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            trace.toString().replace("\t", "  ").lines().forEach(terminal::printError);
        }
        return misuse ? ExitStatus.MISUSED : ExitStatus.FAILED;
    }

    public static boolean isMisuse(Throwable failure) {
        return failure instanceof IllegalArgumentException || failure instanceof IndexOutOfBoundsException;
    }

    public static boolean isInterruption(Throwable failure) {
        return failure instanceof CancellationException
                || Thread.currentThread().isInterrupted();
    }

    public static String describe(Throwable failure) {
        return switch (failure) {
            case UncheckedIOException e -> describe(Objects.requireNonNull(e.getCause()));
            case NoSuchFileException e -> e.getFile() + ": no such file or folder";
            case AccessDeniedException e -> e.getFile() + ": permission denied";
            // The library cannot know how its caller is asked.
            case NodeExistsException e ->
                e.getMessage().replace("ask to overwrite it", "add --overwrite to replace it");
            case OutOfMemoryError e -> "out of memory: " + e.getMessage();
            case NullPointerException _, ClassCastException _, Error _ -> "internal error: " + failure;
            default -> failure.getMessage() == null ? failure.toString() : failure.getMessage();
        };
    }
}
