package io.zarrjet.cli;

import org.jspecify.annotations.Nullable;

/// The table of commands. A name has one word or two.
final class Commands {
    /// In the order of the help.
    static final String[] NAMES = {
        "info",
        "cat",
        "view",
        "explain",
        "digest",
        "diff",
        "verify",
        "copy",
        "put",
        "compact",
        "openpmd info",
        "openpmd field",
        "openpmd particles",
        "bench read",
        "bench write",
        "bench update",
        "demo",
        "completion",
    };

    private Commands() {}

    /// A switch, so that only the class of the called command is loaded.
    static @Nullable Command named(String name) {
        return switch (name) {
            case "info" -> new InfoCommand();
            case "cat" -> new CatCommand();
            case "view" -> new ViewCommand();
            case "explain" -> new ExplainCommand();
            case "digest" -> new DigestCommand();
            case "diff" -> new DiffCommand();
            case "verify" -> new VerifyCommand();
            case "copy" -> new CopyCommand();
            case "put" -> new PutCommand();
            case "compact" -> new CompactCommand();
            case "openpmd info" -> new OpenPmdInfo();
            case "openpmd field" -> new OpenPmdField();
            case "openpmd particles" -> new OpenPmdParticles();
            case "bench read" -> new BenchRead();
            case "bench write" -> new BenchWrite();
            case "bench update" -> new BenchUpdate();
            case "demo" -> new DemoCommand();
            case "completion" -> new CompletionCommand();
            default -> null;
        };
    }

    /// The name that the arguments start with, or the empty string.
    static String nameIn(String[] args) {
        String one = args.length > 0 && args[0].indexOf(' ') < 0 ? args[0] : "";
        String two = args.length > 1 ? one.concat(" ").concat(args[1]) : "";
        for (String name : NAMES) {
            if (name.equals(one) || name.equals(two)) {
                return name;
            }
        }
        return "";
    }
}
