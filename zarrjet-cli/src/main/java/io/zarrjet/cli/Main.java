package io.zarrjet.cli;

import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/// The entry point of the `zarrjet` command.
public final class Main {
    private Main() {}

    /// Runs one command and exits with its status.
    public static void main(String[] args) {
        System.exit(run(args));
    }

    /// Runs one command and returns its exit status.
    static int run(String... args) {
        // Built by hand, because reading picocli's annotations slows every start.
        CommandSpec root = CommandSpec.create().name("zarrjet").version("zarrjet " + version());
        root.usageMessage().description("Reads and writes Zarr arrays.");
        root.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
        root.addOption(OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Show the version.")
                .build());
        return new CommandLine(root).setExecutionStrategy(Main::execute).execute(args);
    }

    private static int execute(CommandLine.ParseResult parsed) {
        if (CommandLine.printHelpIfRequested(parsed)) {
            return CommandLine.ExitCode.OK;
        }
        parsed.commandSpec().commandLine().usage(System.err);
        return CommandLine.ExitCode.USAGE;
    }

    private static String version() {
        String version = Main.class.getPackage().getImplementationVersion();
        return version == null ? "(unpackaged)" : version;
    }
}
