package io.zarrjet.spark.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/// The one session of a test JVM, on [TwoExecutors]. Spark stops it when the JVM ends.
public final class Cluster {
    private static SparkSession session;

    private Cluster() {}

    public static synchronized SparkSession spark() {
        if (session == null) {
            Path folder = newFolder();
            SparkSession.Builder builder = SparkSession.builder()
                    .master(TwoExecutors.MASTER)
                    .config("spark.local.dir", folder.toString())
                    .config(
                            "spark.sql.warehouse.dir",
                            folder.resolve("warehouse").toString())
                    .config("spark.sql.session.timeZone", "UTC");
            TwoExecutors.SETTINGS.forEach(builder::config);
            session = builder.getOrCreate();
        }
        return session;
    }

    /// A place for Spark's files and the executors' logs, which outlasts a failed test.
    public static Path newFolder() {
        try {
            return Files.createTempDirectory(Path.of(System.getProperty("build.directory")), "spark-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
