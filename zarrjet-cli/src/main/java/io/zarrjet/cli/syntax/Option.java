package io.zarrjet.cli.syntax;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A named argument, and how its text becomes a value. Keep each in a constant, and ask the [Arguments] for it.
public final class Option<T> {
    public final String name;
    final @Nullable String letter;
    /// What the help calls the value, or null for a flag.
    final @Nullable String label;

    final String description;
    public final List<String> choices;
    private final @Nullable Function<String, T> converter;

    private Option(
            String name,
            @Nullable String letter,
            @Nullable String label,
            String description,
            List<String> choices,
            @Nullable Function<String, T> converter) {
        this.name = name;
        this.letter = letter;
        this.label = label;
        this.description = description;
        this.choices = choices;
        this.converter = converter;
    }

    public static Option<Boolean> flag(String name, String description) {
        return new Option<>(name, null, null, description, List.of(), null);
    }

    /// @param converter throws [IllegalArgumentException] for text that it cannot read. See [NumberParsers].
    public static <T> Option<T> of(String name, String label, String description, Function<String, T> converter) {
        return new Option<>(name, null, label, description, List.of(), converter);
    }

    public static Option<String> text(String name, String label, String description) {
        return of(name, label, description, Function.identity());
    }

    public static Option<String> choice(String name, String description, String... choices) {
        return new Option<>(name, null, String.join("|", choices), description, List.of(choices), Function.identity());
    }

    /// The same with a short name as well, such as `-o`.
    public Option<T> or(String letter) {
        return new Option<>(name, letter, label, description, choices, converter);
    }

    /// The same option, with other words in one command's help.
    public Option<T> describedAs(String label, String description) {
        return new Option<>(name, letter, label, description, choices, converter);
    }

    T convert(String text) {
        if (!choices.isEmpty() && !choices.contains(text)) {
            throw new IllegalArgumentException(
                    name + " is one of " + String.join(", ", choices) + ", not \"" + text + "\"");
        }
        try {
            return Objects.requireNonNull(converter, "a flag has no value").apply(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
        }
    }
}
