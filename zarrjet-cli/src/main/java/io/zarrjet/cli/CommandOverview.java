package io.zarrjet.cli;

import io.zarrjet.cli.command.ExitStatus;
import io.zarrjet.cli.syntax.PicocliModels;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.terminal.ShellText;
import io.zarrjet.cli.terminal.Terminal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/// The commands as a whole: their list, the version, and their tree for the completion script.
final class CommandOverview {
    private static final String ABOUT = """
            Zarrjet converts, searches, reduces and shows large arrays. It writes Zarr, and also reads netCDF, HDF5,
            TIFF, N5, .npy, Icechunk, kerchunk and openPMD: in folders, zip files, http(s)://, s3://, gs:// and az://.
            """;
    private static final String START = ABOUT + """

            Start with one of these:
              PROGRAM demo                     a whole job on made-up data, in a few seconds
              PROGRAM info FILE                what is in a file or a folder of your own
              PROGRAM serve FILE               look at it in the browser
              PROGRAM copy FILE new.zarr       convert it to Zarr
              PROGRAM --help                   all commands
            """;

    private CommandOverview() {}

    /// Handles arguments that name no command.
    static int withoutCommand(String[] args, Terminal terminal) {
        if (args.length > 1 && args[0].equals("help")) {
            String[] rest = Arrays.copyOfRange(args, 1, args.length + 1);
            rest[rest.length - 1] = "--help";
            return Main.run(terminal, rest);
        }
        if (args.length == 1 && (args[0].equals("--version") || args[0].equals("-V"))) {
            String version = Main.class.getPackage().getImplementationVersion();
            terminal.println("zarrjet " + (version == null ? "(unpackaged)" : version));
            return ExitStatus.OK;
        }
        boolean inFamily = args.length > 0 && !namesUnder(args[0] + " ").isEmpty();
        String family = inFamily ? args[0] + " " : "";
        int position = inFamily ? 1 : 0;
        if (args.length == position) {
            terminal.printRawError(inFamily ? overview(family) : START.replace("PROGRAM", ShellText.program()));
            return ExitStatus.MISUSED;
        }
        if (List.of("--help", "-h", "help").contains(args[position])) {
            terminal.print(overview(family));
            return ExitStatus.OK;
        }
        throw new IllegalArgumentException("there is no command \"" + family + args[position] + "\"");
    }

    private static List<String> namesUnder(String prefix) {
        return Stream.of(CommandTable.NAMES)
                .filter(name -> name.startsWith(prefix))
                .toList();
    }

    private static Syntax syntaxOf(String name) {
        return CommandTable.syntaxOf(Objects.requireNonNull(CommandTable.named(name), name));
    }

    private static String overview(String family) {
        StringBuilder text = new StringBuilder("Usage: zarrjet " + family + "COMMAND [ARGUMENTS]\n");
        text.append(family.isEmpty() ? ABOUT : "");
        List<String> names = namesUnder(family);
        int width = names.stream().mapToInt(String::length).max().orElse(0) + 2;
        for (String[] job : CommandTable.JOBS) {
            List<String> own = Stream.of(job).skip(1).filter(names::contains).toList();
            text.append(own.isEmpty() ? "" : "\n" + job[0] + ":\n");
            for (String name : own) {
                text.append("  ").append(name).repeat(' ', width - name.length());
                text.append(syntaxOf(name).summary).append('\n');
            }
        }
        text.append("\n\"zarrjet COMMAND --help\" explains one, and \"zarrjet --version\" shows the version.\n");
        text.append("The exit status is 0, 1 for a failure or a difference, and 2 for misuse.\n\nExample:\n  ");
        return text.append(syntaxOf(names.getFirst()).examples.getFirst())
                .append('\n')
                .toString();
    }

    /// All commands as one tree.
    static CommandLine tree() {
        CommandSpec root = CommandSpec.create().name("zarrjet").mixinStandardHelpOptions(true);
        for (String name : CommandTable.NAMES) {
            int space = name.indexOf(' ');
            CommandSpec parent = root;
            if (space > 0) {
                String family = name.substring(0, space);
                if (!root.subcommands().containsKey(family)) {
                    root.addSubcommand(family, CommandSpec.create());
                }
                parent = Objects.requireNonNull(root.subcommands().get(family)).getCommandSpec();
            }
            String word = name.substring(space + 1);
            parent.addSubcommand(word, PicocliModels.forHelp(word, syntaxOf(name)));
        }
        return new CommandLine(root);
    }
}
