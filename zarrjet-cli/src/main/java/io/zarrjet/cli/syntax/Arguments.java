package io.zarrjet.cli.syntax;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.MaxValuesExceededException;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/// A command's arguments, which picocli sorts into options and operands by the GNU rules: any order, `--name value`
/// or `--name=value`, and `--` before operands that start with a dash.
public final class Arguments {
    private final ParseResult parsed;

    private Arguments(ParseResult parsed) {
        this.parsed = parsed;
    }

    /// Takes any number of operands: see [Syntax#checkOperands].
    ///
    /// @throws IllegalArgumentException if an option is unknown or has a bad value
    public static Arguments parse(Syntax syntax, String... args) {
        Arguments arguments;
        try {
            arguments = new Arguments(new CommandLine(PicocliModels.forParsing(syntax)).parseArgs(args));
        } catch (ParameterException e) {
            throw new IllegalArgumentException(describe(e));
        }
        // Picocli takes a word such as -5 for an operand.
        List<String> words = List.of(args);
        List<String> operands = arguments.operands();
        int afterDashes = words.contains("--") ? args.length - 1 - words.indexOf("--") : 0;
        for (String operand : operands.subList(0, operands.size() - afterDashes)) {
            if (operand.startsWith("-") && operand.length() > 1) {
                throw new IllegalArgumentException(unknown(operand));
            }
        }
        // Converting now refuses a bad value before any work is done.
        for (Option<?> option : syntax.options) {
            if (option.label != null) {
                var _ = arguments.all(option);
            }
        }
        return arguments;
    }

    /// Picocli's own messages quote values, which may be secrets, so neither they nor the exception are passed on.
    private static String describe(ParameterException misuse) {
        if (misuse instanceof UnmatchedArgumentException unmatched) {
            return unknown(unmatched.getUnmatched().getFirst());
        }
        if (misuse instanceof MissingParameterException missing
                && missing.getMissing().getFirst() instanceof OptionSpec option) {
            return option.longestName() + " needs a value: " + option.paramLabel();
        }
        if (misuse instanceof MaxValuesExceededException) {
            // The option is named only in the message, in the first quotes.
            return String.valueOf(misuse.getMessage()).split("'", 3)[1] + " takes no value";
        }
        return "the arguments cannot be read";
    }

    private static String unknown(String word) {
        return "there is no option " + word.split("=", 2)[0];
    }

    public List<String> operands() {
        return parsed.matchedPositionalValue(0, List.of());
    }

    public boolean has(Option<?> option) {
        return parsed.hasMatchedOption(option.name);
    }

    /// The last value given.
    public <T> T require(Option<T> option) {
        if (!has(option)) {
            throw new IllegalArgumentException(option.name + " " + option.label + " is missing");
        }
        return all(option).getLast();
    }

    /// The values of an option that may be repeated.
    public <T> List<T> all(Option<T> option) {
        List<T> values = new ArrayList<>();
        for (String text : parsed.matchedOptionValue(option.name, List.<String>of())) {
            values.add(option.convert(text));
        }
        return values;
    }

    /// The items of an option that takes a list, as in `--vars a,b --vars c`.
    public List<String> items(Option<String> option) {
        return List.of(String.join(",", all(option)).strip().split("\\s*,\\s*", -1));
    }
}
