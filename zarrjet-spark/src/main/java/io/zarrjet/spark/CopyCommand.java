package io.zarrjet.spark;

import io.zarrjet.cli.syntax.JoinFlags;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.io.NodeNotFoundException;
import io.zarrjet.io.ZarrException;
import io.zarrjet.spark.internal.Settings;
import io.zarrjet.store.StoreOptions;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/// The main class for `spark-submit`: [SparkCopy] with the options of `zarrjet copy`.
public final class CopyCommand {
    private CopyCommand() {}

    /// Copies, and exits with status 1 after a failure, or 2 after misuse.
    public static void main(String[] arguments) {
        SparkConf conf = new SparkConf().setIfMissing("spark.app.name", "zarrjet copy");
        int status = run(List.of(arguments), conf, System.out, System.err);
        // A driver inside a cluster reports success by returning.
        if (status != 0) {
            System.exit(status);
        }
    }

    static int run(List<String> words, SparkConf conf, PrintStream out, PrintStream err) {
        if (words.contains("--help") || words.contains("-h")) {
            out.print(CopyArguments.help(words));
            return 0;
        }
        Consumer<String> warn = warning -> err.println("zarrjet: warning: " + printable(warning));
        try {
            CopyArguments arguments = CopyArguments.parse(words, configuredStore(conf));
            // A job that cannot be planned is refused before it takes any executor.
            String destination = Settings.destination(arguments.destination());
            List<String> told;
            try (ZarrCopy copy = ZarrCopy.open(
                    arguments.source(), destination, SparkCopy.shared(arguments.options(), destination))) {
                told = copy.warnings();
                told.forEach(warn);
                if (arguments.dryRun()) {
                    PlanText.lines(copy.plan(), arguments.slots()).forEach(line -> out.println(printable(line)));
                    return 0;
                }
            } catch (NodeNotFoundException e) {
                throw JoinFlags.explain(e, arguments.given());
            }
            JobReport report = copy(conf, arguments);
            report.warnings().stream()
                    .filter(warning -> !told.contains(warning))
                    .forEach(warn);
            out.println(PlanText.of(report));
            return 0;
        } catch (IllegalArgumentException e) {
            err.println("zarrjet: " + printable(String.valueOf(e.getMessage())) + " (see --help)");
            return 2;
        } catch (ZarrException e) {
            err.println("zarrjet: " + printable(String.valueOf(e.getMessage())));
            return 1;
        }
    }

    private static JobReport copy(SparkConf conf, CopyArguments arguments) {
        SparkSession spark = SparkSession.builder().config(conf).getOrCreate();
        try {
            return SparkCopy.run(spark, arguments.source(), arguments.destination(), arguments.options());
        } finally {
            spark.stop();
        }
    }

    private static StoreOptions configuredStore(SparkConf conf) {
        Map<String, String> settings = new HashMap<>();
        for (var setting : conf.getAllWithPrefix("spark.datasource.zarr.")) {
            settings.put(setting._1(), setting._2());
        }
        return Settings.store(StoreOptions.defaults(), settings);
    }

    /// Names come from stores, and must not steer a terminal.
    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }
}
