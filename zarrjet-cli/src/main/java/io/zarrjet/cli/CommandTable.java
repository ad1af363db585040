package io.zarrjet.cli;

import io.zarrjet.cli.bench.BenchRead;
import io.zarrjet.cli.bench.BenchUpdate;
import io.zarrjet.cli.bench.BenchWrite;
import io.zarrjet.cli.check.DiffCommand;
import io.zarrjet.cli.check.DigestCommand;
import io.zarrjet.cli.check.VerifyCommand;
import io.zarrjet.cli.command.Command;
import io.zarrjet.cli.compute.ReduceCommand;
import io.zarrjet.cli.compute.StatsCommand;
import io.zarrjet.cli.demo.DemoCommand;
import io.zarrjet.cli.info.ExplainCommand;
import io.zarrjet.cli.info.InfoCommand;
import io.zarrjet.cli.info.LogCommand;
import io.zarrjet.cli.openpmd.OpenPmdField;
import io.zarrjet.cli.openpmd.OpenPmdHistogram;
import io.zarrjet.cli.openpmd.OpenPmdInfo;
import io.zarrjet.cli.openpmd.OpenPmdParticles;
import io.zarrjet.cli.read.CatCommand;
import io.zarrjet.cli.read.ViewCommand;
import io.zarrjet.cli.search.FindCommand;
import io.zarrjet.cli.search.IndexCommand;
import io.zarrjet.cli.serve.ServeCommand;
import io.zarrjet.cli.syntax.SharedOptions;
import io.zarrjet.cli.syntax.Syntax;
import io.zarrjet.cli.write.AttrsCommand;
import io.zarrjet.cli.write.CompactCommand;
import io.zarrjet.cli.write.LocalCopyCommand;
import io.zarrjet.cli.write.PutCommand;
import io.zarrjet.cli.write.PyramidCommand;
import io.zarrjet.cli.write.RefsCommand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The table of commands. A name has one word or two.
final class CommandTable {
    /// In the order of the help. Each row is a job, and then its commands.
    static final String[][] JOBS = {
        {"Look at data", "info", "cat", "view", "serve", "log"},
        {"Compute and search", "stats", "reduce", "find", "index"},
        {"Convert", "copy", "pyramid", "refs"},
        {"Change a Zarr", "put", "attrs", "compact"},
        {"Check", "diff", "digest", "verify"},
        {"Analyse simulations", "openpmd info", "openpmd field", "openpmd particles", "openpmd histogram"},
        {"Measure", "explain", "bench read", "bench write", "bench update"},
        {"Get started", "demo", "completion"},
    };

    static final String[] NAMES = names();

    private CommandTable() {}

    private static String[] names() {
        List<String> names = new ArrayList<>();
        for (String[] job : JOBS) {
            for (int i = 1; i < job.length; i++) {
                names.add(job[i]);
            }
        }
        return names.toArray(new String[0]);
    }

    /// A switch, so that only the class of the called command is loaded.
    static @Nullable Command named(String name) {
        return switch (name) {
            case "info" -> new InfoCommand();
            case "cat" -> new CatCommand();
            case "view" -> new ViewCommand();
            case "serve" -> new ServeCommand();
            case "explain" -> new ExplainCommand();
            case "refs" -> new RefsCommand();
            case "log" -> new LogCommand();
            case "stats" -> new StatsCommand();
            case "reduce" -> new ReduceCommand();
            case "find" -> new FindCommand();
            case "index" -> new IndexCommand();
            case "digest" -> new DigestCommand();
            case "diff" -> new DiffCommand();
            case "verify" -> new VerifyCommand();
            case "copy" -> new LocalCopyCommand();
            case "pyramid" -> new PyramidCommand();
            case "put" -> new PutCommand();
            case "attrs" -> new AttrsCommand();
            case "compact" -> new CompactCommand();
            case "openpmd info" -> new OpenPmdInfo();
            case "openpmd field" -> new OpenPmdField();
            case "openpmd particles" -> new OpenPmdParticles();
            case "openpmd histogram" -> new OpenPmdHistogram();
            case "bench read" -> new BenchRead();
            case "bench write" -> new BenchWrite();
            case "bench update" -> new BenchUpdate();
            case "demo" -> new DemoCommand(Main::run);
            case "completion" -> new CompletionCommand();
            default -> null;
        };
    }

    /// The command's own syntax, and `--stats`, which every command takes.
    static Syntax syntaxOf(Command command) {
        return command.syntax().options(SharedOptions.STATS);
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
