package io.zarrjet.spark;

import io.zarrjet.copy.CopyOptions;
import io.zarrjet.copy.CopyPlan;
import io.zarrjet.copy.SourceRecipe;
import io.zarrjet.copy.ZarrCopy;
import io.zarrjet.spark.internal.Ranges;
import io.zarrjet.spark.internal.Settings;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/// Runs a [ZarrCopy] on a cluster, with the same plan, options and result as on one machine.
///
/// ```java
/// CopyOptions options = CopyOptions.defaults().withChunks("time=8760,lat=8,lon=8").withMaxMemory(4L << 30);
/// SparkCopy.run(spark, "s3://bucket/hourly.zarr", "s3://bucket/series.zarr", options);
/// ```
public final class SparkCopy {
    private SparkCopy() {}

    /// Copies an array or a hierarchy, in one Spark job for each pass.
    ///
    /// Each task owns whole chunks or shards, keeps to [CopyOptions#withMaxMemory] off the heap, and may be
    /// repeated. After any failure, [CopyOptions#withResume] carries on, on any cluster. Every executor
    /// must see the locations. Temporary data goes to the destination, unless [CopyOptions#withSpill] names another
    /// place.
    ///
    /// @throws IllegalArgumentException as [ZarrCopy#open(String, String, CopyOptions)] does, or if the destination
    ///     is a zip file
    /// @throws io.zarrjet.io.ZarrException if something is in the way, data is damaged, or a store keeps failing
    public static JobReport run(SparkSession spark, String source, String destination, CopyOptions options) {
        return run(spark, SourceRecipe.of(source), destination, options);
    }

    /// As [#run(SparkSession, String, String, CopyOptions)], from the tree that a recipe gives. Each task opens it
    /// anew, so any further locations that its steps name must be absolute.
    public static JobReport run(SparkSession spark, SourceRecipe source, String destination, CopyOptions options) {
        SourceRecipe from =
                source.withLocation(Settings.pinned(Settings.absolute(source.location()), options.sourceStore()));
        String to = Settings.destination(destination);
        CopyOptions shared = shared(options, to);
        try (ZarrCopy copy = ZarrCopy.open(from, to, shared)) {
            copy.prepare();
            JobReport report = JobReport.NOTHING;
            List<CopyPlan.Pass> passes = copy.plan().passes();
            for (int next = 0; next < passes.size(); next++) {
                int pass = next;
                Ranges pending = pending(copy, pass);
                report = report.plus(SparkStage.run(
                        spark.sparkContext(),
                        "zarrjet copy, pass " + (pass + 1) + " of " + passes.size(),
                        pending,
                        (double) passes.get(pass).bytes()
                                * (double) pending.size()
                                / (double) passes.get(pass).tasks(),
                        tasks -> runShare(from, to, shared, pass, tasks)));
                copy.finishPass(pass);
            }
            copy.finish();
            return report.withWarnings(copy.warnings());
        }
    }

    /// One machine would spill a copy to S3 into its own temporary folder, which no other can read.
    static CopyOptions shared(CopyOptions options, String destination) {
        String spill = options.spill();
        if (spill != null) {
            return options.withSpill(Settings.destination(spill));
        }
        return Settings.isLocal(destination) ? options : options.withSpill(destination);
    }

    private static Ranges pending(ZarrCopy copy, int pass) {
        Ranges.Builder pending = new Ranges.Builder();
        copy.pendingTasks(pass).forEach(range -> pending.add(range.from(), range.to()));
        return pending.build();
    }

    private static JobReport runShare(
            SourceRecipe source, String destination, CopyOptions options, int pass, Ranges tasks) {
        try (ZarrCopy copy = ZarrCopy.open(source, destination, options)) {
            for (int range = 0; range < tasks.count(); range++) {
                SparkStage.checkCancelled();
                copy.runTasks(pass, tasks.start(range), tasks.end(range));
            }
            return JobReport.ofTask(copy.counters()).withWarnings(copy.warnings());
        }
    }
}
