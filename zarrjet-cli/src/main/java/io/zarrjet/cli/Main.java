package io.zarrjet.cli;

import io.zarrjet.Zarr;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.command.FailureText;
import io.zarrjet.cli.command.Invocation;
import io.zarrjet.cli.syntax.Arguments;
import io.zarrjet.cli.syntax.JoinFlags;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.Terminal;
import io.zarrjet.io.Counters;
import io.zarrjet.io.NodeNotFoundException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/// The entry point of the `zarrjet` command. Its status is 0, 1 for a failure or a difference, and 2 for misuse.
public final class Main {
    private Main() {}

    /// Runs one command and exits with its status.
    public static void main(String[] args) {
        // Without an operand no metadata is read.
        if (args.length > 1) {
            startSetUp();
        }
        // Picocli would search every jar for Groovy, and load converters for dates and SQL, which no option uses.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.*");
        Terminal terminal =
                new Terminal(new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err), true);
        Interruption interruption = new Interruption();
        Runtime.getRuntime().addShutdownHook(interruption);
        int status = run(terminal, args);
        interruption.finished.countDown();
        if (status != ExitStatus.OK || isAnotherThreadInTheWay()) {
            System.exit(status);
        }
    }

    /// The library starts its one-time set-up on other threads as its entry class is initialised.
    private static void startSetUp() {
        try {
            Class.forName(Zarr.class.getName());
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    /// Returning from `main` is the faster way out: `System.exit` first looks for a logger in every jar.
    private static boolean isAnotherThreadInTheWay() {
        Thread[] threads = new Thread[Thread.activeCount() + 1];
        int count = Thread.enumerate(threads);
        for (int i = 0; i < count; i++) {
            if (!threads[i].isDaemon() && !threads[i].equals(Thread.currentThread())) {
                return true;
            }
        }
        return count == threads.length;
    }

    /// Runs one command and returns its exit status.
    static int run(Terminal terminal, String... args) {
        return run(terminal, Counters.create(), args);
    }

    /// @param counters which the command adds to
    static int run(Terminal terminal, Counters counters, String... args) {
        String name = CommandTable.nameIn(args);
        Command command = CommandTable.named(name);
        Invocation call = null;
        try {
            if (command == null) {
                return CommandOverview.withoutCommand(args, terminal);
            }
            Syntax syntax = CommandTable.syntaxOf(command);
            int words = name.indexOf(' ') < 0 ? 1 : 2;
            Arguments arguments = Arguments.parse(syntax, Arrays.copyOfRange(args, words, args.length));
            if (arguments.has(Syntax.HELP)) {
                terminal.print(syntax.help("zarrjet " + name));
                return ExitStatus.OK;
            }
            syntax.checkOperands(arguments.operands());
            call = new Invocation(arguments, terminal, counters);
            try {
                return command.run(call);
            } catch (NodeNotFoundException e) {
                throw JoinFlags.explain(e, arguments);
            }
        } catch (RuntimeException | IOException | Error e) {
            return FailureText.report(e, command == null ? "" : name, terminal);
        } finally {
            if (call != null && call.has(SharedOptions.STATS)) {
                terminal.printError(stats(call));
            }
        }
    }

    private static String stats(Invocation call) {
        Counters counters = call.counters();
        return "{\"store_reads\": " + call.storeReads() + ", \"store_writes\": " + counters.storeWrites()
                + ", \"bytes_read\": " + call.bytesRead() + ", \"bytes_written\": " + counters.bytesWritten()
                + ", \"bytes_copied\": " + counters.bytesCopied() + ", \"peak_scratch_bytes\": "
                + counters.peakScratchBytes() + "}";
    }

    /// On Ctrl-C, cancels the command and gives it a moment to remove its temporary files.
    private static final class Interruption extends Thread {
        private final Thread command = Thread.currentThread();
        private final CountDownLatch finished = new CountDownLatch(1);

        @Override
        public void run() {
            try {
                if (finished.getCount() > 0) {
                    command.interrupt();
                    boolean _ = finished.await(5, TimeUnit.SECONDS);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
