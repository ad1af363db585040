package io.zarrjet.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/// Describes the commands to picocli, which lays out their help and writes the completion script.
final class Help {
    private static final int WIDTH = 100;

    private Help() {}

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
            return Main.OK;
        }
        boolean inFamily = args.length > 0 && !namesUnder(args[0] + " ").isEmpty();
        String family = inFamily ? args[0] + " " : "";
        int position = inFamily ? 1 : 0;
        if (args.length == position) {
            terminal.printRawError(overview(family));
            return Main.MISUSED;
        }
        if (List.of("--help", "-h", "help").contains(args[position])) {
            terminal.print(overview(family));
            return Main.OK;
        }
        throw new IllegalArgumentException("there is no command \"" + family + args[position] + "\"");
    }

    private static List<String> namesUnder(String prefix) {
        return Stream.of(Commands.NAMES).filter(name -> name.startsWith(prefix)).toList();
    }

    private static Syntax syntaxOf(String name) {
        return Objects.requireNonNull(Commands.named(name), name).syntax();
    }

    private static String overview(String family) {
        StringBuilder text = new StringBuilder("Usage: zarrjet " + family + "COMMAND [ARGUMENTS]\n");
        text.append("Reads and writes Zarr arrays in folders, zip files, http(s):// and s3://.\n\nCommands:\n");
        List<String> names = namesUnder(family);
        int width = names.stream().mapToInt(String::length).max().orElse(0) + 2;
        for (String name : names) {
            text.append("  ").append(name).repeat(' ', width - name.length());
            text.append(syntaxOf(name).summary).append('\n');
        }
        text.append("\n\"zarrjet COMMAND --help\" explains one, and \"zarrjet --version\" shows the version.\n");
        text.append("The exit status is 0, 1 for a failure or a difference, and 2 for misuse.\n\nExample:\n  ");
        return text.append(syntaxOf(names.getFirst()).examples.getFirst())
                .append('\n')
                .toString();
    }

    static void print(String name, Syntax syntax, Terminal terminal) {
        terminal.print(new CommandLine(model("zarrjet " + name, syntax)).getUsageMessage(CommandLine.Help.Ansi.OFF));
        terminal.print(syntax.examples.size() == 1 ? "\nExample:\n" : "\nExamples:\n");
        syntax.examples.forEach(example -> terminal.println("  " + example));
    }

    /// All commands as one tree.
    static CommandLine tree() {
        CommandSpec root = CommandSpec.create().name("zarrjet").mixinStandardHelpOptions(true);
        for (String name : Commands.NAMES) {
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
            parent.addSubcommand(word, model(word, syntaxOf(name)));
        }
        return new CommandLine(root);
    }

    private static CommandSpec model(String name, Syntax syntax) {
        CommandSpec spec = CommandSpec.create().name(name);
        List<String> description = new ArrayList<>(List.of(literal(syntax.summary), ""));
        syntax.paragraphs.forEach(paragraph -> description.addAll(List.of(literal(paragraph), "")));
        spec.parser().separator(" ");
        spec.usageMessage()
                .width(WIDTH)
                .longOptionsMaxWidth(28)
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .description(description.toArray(String[]::new));
        for (Syntax.Operand operand : syntax.operands) {
            spec.addPositional(PositionalParamSpec.builder()
                    .index(syntax.operands.indexOf(operand) + (operand.repeats() ? "..*" : ""))
                    .paramLabel(operand.label())
                    .hideParamSyntax(true)
                    .type(Path.class)
                    .description(literal(operand.description()))
                    .build());
        }
        for (Option<?> option : syntax.options) {
            OptionSpec.Builder builder = OptionSpec.builder(
                            option.letter == null
                                    ? new String[] {option.name}
                                    : new String[] {option.letter, option.name})
                    .description(literal(option.description));
            if (option.label != null) {
                builder.paramLabel(option.label).type(option.label.startsWith("FILE") ? Path.class : String.class);
            }
            spec.addOption((option.choices.isEmpty() ? builder : builder.completionCandidates(option.choices)).build());
        }
        return spec;
    }

    /// picocli takes descriptions as format strings.
    private static String literal(String text) {
        return text.replace("%", "%%");
    }
}
