package io.zarrjet.cli.syntax;

import io.zarrjet.io.UrlSecrets;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

/// What a command takes, and its help. Every command also takes `--help`.
public final class Syntax {
    public static final Option<Boolean> HELP =
            Option.flag("--help", "Show this help.").or("-h");

    public final String summary;
    final List<String> paragraphs = new ArrayList<>();
    public final List<Operand> operands = new ArrayList<>();
    public final List<Option<?>> options = new ArrayList<>();
    public final List<String> examples = new ArrayList<>();

    /// An argument that is known by its position. One whose label ends in `...` takes any number, and one in
    /// square brackets may be left out.
    record Operand(String label, String description) {
        boolean repeats() {
            return label.endsWith("...") || label.endsWith("...]");
        }

        boolean isOptional() {
            return label.startsWith("[");
        }
    }

    /// @param summary one sentence, for the list of commands
    public Syntax(String summary) {
        this.summary = summary;
        options.add(HELP);
    }

    public Syntax paragraph(String text) {
        paragraphs.add(text);
        return this;
    }

    public Syntax operand(String label, String description) {
        operands.add(new Operand(label, description));
        return this;
    }

    /// Adds options, which the help lists in the order of adding, before `--help`.
    public Syntax options(Option<?>... added) {
        for (Option<?> option : added) {
            if (!options.contains(option)) {
                options.add(options.size() - 1, option);
            }
        }
        return this;
    }

    /// Adds the options for reaching a store.
    public Syntax opensStores() {
        return options(
                SharedOptions.ANONYMOUS, SharedOptions.HEADER, SharedOptions.FORBIDDEN_AS_ABSENT, SharedOptions.ALLOW);
    }

    /// Adds the options of a command that reads chunks.
    public Syntax reads() {
        return options(SharedOptions.MAX_MEMORY, SharedOptions.FAIL_ON_MISSING).opensStores();
    }

    /// Adds the options of a command that writes.
    public Syntax writes() {
        return options(SharedOptions.NO_SYNC, SharedOptions.SINGLE_WRITER).opensStores();
    }

    /// @param line a whole command line, which the tests of the examples run
    public Syntax example(String line) {
        examples.add(line);
        return this;
    }

    /// @throws IllegalArgumentException if there are too few or too many, or one is empty
    public void checkOperands(List<String> given) {
        if (given.size() < operands.size() && !operands.get(given.size()).isOptional()) {
            throw new IllegalArgumentException(operands.get(given.size()).label() + " is missing");
        }
        if (given.size() > operands.size() && operands.stream().noneMatch(Operand::repeats)) {
            throw new IllegalArgumentException(
                    "one argument too many: \"" + UrlSecrets.hide(given.get(operands.size())) + "\"");
        }
        if (given.contains("")) {
            // An unset shell variable must not come to mean the current folder.
            throw new IllegalArgumentException("an argument is empty");
        }
    }

    /// @param program what is typed before the arguments
    public String help(String program) {
        return new CommandLine(PicocliModels.forHelp(program, this)).getUsageMessage(CommandLine.Help.Ansi.OFF)
                + (examples.size() == 1 ? "\nExample:\n  " : "\nExamples:\n  ") + String.join("\n  ", examples) + "\n";
    }
}
