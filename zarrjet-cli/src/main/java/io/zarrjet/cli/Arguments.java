package io.zarrjet.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A command's arguments, sorted into options and operands by the GNU rules: any order, `--name value` or
/// `--name=value`, and `--` before operands that start with a dash. Underscores in a name stand for dashes.
///
/// picocli writes the help and the completion script, but does not parse: loading it would slow every start.
final class Arguments {
    private final Map<Option<?>, List<String>> given = new HashMap<>();
    final List<String> operands = new ArrayList<>();

    /// @throws IllegalArgumentException if the arguments do not fit the syntax, unless they ask for help
    Arguments(Syntax syntax, String[] args) {
        boolean optionsEnded = false;
        int next = 0;
        while (next < args.length) {
            String arg = args[next++];
            if (optionsEnded || !arg.startsWith("-") || arg.length() == 1) {
                operands.add(arg);
            } else if (arg.equals("--")) {
                optionsEnded = true;
            } else {
                int equals = arg.indexOf('=');
                Option<?> option = find(syntax, equals < 0 ? arg : arg.substring(0, equals));
                if (option.label == null && equals >= 0) {
                    throw new IllegalArgumentException(option.name + " takes no value");
                } else if (option.label == null) {
                    add(option, "");
                } else if (equals < 0 && next == args.length) {
                    throw new IllegalArgumentException(option.name + " needs a value: " + option.label);
                } else {
                    String text = equals >= 0 ? arg.substring(equals + 1) : args[next++];
                    // Converting now refuses a bad value before any work is done.
                    option.convert(text);
                    add(option, text);
                }
            }
        }
        if (!has(Common.HELP)) {
            checkOperands(syntax.operands);
        }
    }

    private static Option<?> find(Syntax syntax, String written) {
        String name = written.replace('_', '-');
        for (Option<?> option : syntax.options) {
            if (name.equals(option.name) || name.equals(option.letter)) {
                return option;
            }
        }
        throw new IllegalArgumentException("there is no option " + written);
    }

    private void add(Option<?> option, String text) {
        List<String> texts = new ArrayList<>(texts(option));
        texts.add(text);
        given.put(option, texts);
    }

    private void checkOperands(List<Syntax.Operand> wanted) {
        if (operands.size() < wanted.size() && !wanted.get(operands.size()).isOptional()) {
            throw new IllegalArgumentException(wanted.get(operands.size()).label() + " is missing");
        }
        if (operands.size() > wanted.size()
                && (wanted.isEmpty() || !wanted.getLast().repeats())) {
            throw new IllegalArgumentException(
                    "one argument too many: \"" + Input.shown(operands.get(wanted.size())) + "\"");
        }
        if (operands.contains("")) {
            // An unset shell variable must not come to mean the current folder.
            throw new IllegalArgumentException("an argument is empty");
        }
    }

    boolean has(Option<?> option) {
        return given.containsKey(option);
    }

    List<String> texts(Option<?> option) {
        return given.getOrDefault(option, List.of());
    }
}
