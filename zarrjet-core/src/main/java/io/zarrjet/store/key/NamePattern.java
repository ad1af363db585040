package io.zarrjet.store.key;

import io.zarrjet.store.StoreTraits;
import java.io.File;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/// A shell's pattern for one name in a store: `*`, `?`, `[a-z]`, `[!a-z]`, `{a,b}`, and `\` before a character
/// that stands for itself.
///
/// The JDK matches only paths, and a name such as `12:00.nc` can be none on Windows.
public final class NamePattern {
    private final Pattern regex;

    /// @param store that of the names. Letter case is ignored in the files of Windows, as its shells ignore it.
    /// @throws PatternSyntaxException if the pattern is malformed
    public NamePattern(String pattern, StoreTraits store) {
        boolean anyCase = File.separatorChar == '\\' && !store.isRemote();
        regex = Pattern.compile(
                translate(pattern), Pattern.DOTALL | (anyCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0));
    }

    public boolean matches(String name) {
        return regex.matcher(name).matches();
    }

    private static String translate(String pattern) {
        StringBuilder regex = new StringBuilder();
        int[] chars = pattern.codePoints().toArray();
        boolean inBraces = false;
        for (int at = 0; at < chars.length; at++) {
            switch (chars[at]) {
                case '*' -> regex.append(".*");
                case '?' -> regex.append('.');
                case '[' -> at = appendSet(pattern, chars, at, regex);
                case '{' -> {
                    check(!inBraces, "braces cannot be nested", pattern);
                    inBraces = true;
                    regex.append("(?:");
                }
                case ',' -> regex.append(inBraces ? "|" : ",");
                case '}' -> {
                    regex.append(inBraces ? ")" : literal('}'));
                    inBraces = false;
                }
                case '\\' -> {
                    check(++at < chars.length, "it ends in a backslash", pattern);
                    regex.append(literal(chars[at]));
                }
                default -> regex.append(literal(chars[at]));
            }
        }
        check(!inBraces, "a \"}\" is missing", pattern);
        return regex.toString();
    }

    /// Translates the set whose `[` is at `start`, and returns where its `]` is.
    private static int appendSet(String pattern, int[] chars, int start, StringBuilder regex) {
        boolean negated = start + 1 < chars.length && chars[start + 1] == '!';
        int first = negated ? start + 2 : start + 1;
        regex.append(negated ? "[^" : "[");
        int at = first;
        for (; at < chars.length && chars[at] != ']'; at++) {
            regex.append(literal(chars[at]));
            if (at + 2 < chars.length && chars[at + 1] == '-' && chars[at + 2] != ']') {
                check(chars[at] <= chars[at + 2], "a range runs backwards", pattern);
                at += 2;
                regex.append('-').append(literal(chars[at]));
            }
        }
        check(at < chars.length, "a \"]\" is missing", pattern);
        check(at > first, "a \"[]\" is empty", pattern);
        regex.append(']');
        return at;
    }

    private static String literal(int character) {
        return "\\x{" + Integer.toHexString(character) + "}";
    }

    private static void check(boolean holds, String problem, String pattern) {
        if (!holds) {
            throw new PatternSyntaxException(problem, pattern, -1);
        }
    }
}
