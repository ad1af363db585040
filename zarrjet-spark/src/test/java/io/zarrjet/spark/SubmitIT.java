package io.zarrjet.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.zarrjet.Zarr;
import io.zarrjet.ZarrArray;
import io.zarrjet.ZarrOptions;
import io.zarrjet.inspect.Digest;
import io.zarrjet.spark.testing.Bucket;
import io.zarrjet.spark.testing.Cluster;
import io.zarrjet.spark.testing.TwoExecutors;
import io.zarrjet.store.Store;
import io.zarrjet.store.StoreOptions;
import io.zarrjet.testing.LoopbackServer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the packaged jar through SparkSubmit, in processes that have only Spark's own jars before it.
class SubmitIT {
    private static final Path BUILD = Path.of(System.getProperty("build.directory"));
    private static final Path JAR = BUILD.resolve("zarrjet-spark-all.jar");

    @TempDir
    Path folder;

    private static String sparkClassPath() throws Exception {
        return Files.readString(BUILD.resolve("spark.classpath")).strip();
    }

    private String submit(Map<String, String> more, String source, String destination, String memory) throws Exception {
        Path local = Cluster.newFolder();
        Map<String, String> settings = new HashMap<>(TwoExecutors.SETTINGS);
        settings.put("spark.local.dir", local.toString());
        settings.putAll(more);
        List<String> words = new ArrayList<>(
                List.of("-Dtasks.log=info", "org.apache.spark.deploy.SparkSubmit", "--master", TwoExecutors.MASTER));
        settings.forEach((name, value) -> words.addAll(List.of("--conf", name + "=" + value)));
        words.addAll(List.of(JAR.toString(), source, destination, "--max-memory", memory));
        words.addAll(List.of("--chunks 96,10,16 --shards 96,20,64 --no-sync".split(" ")));
        Path log = local.resolve("driver.log");
        Process driver = TwoExecutors.java(sparkClassPath() + File.pathSeparator + BUILD.resolve("test-classes"), words)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(driver.waitFor(10, TimeUnit.MINUTES)).isTrue();
            assertThat(driver.exitValue()).as(Files.readString(log)).isZero();
            return Files.readString(log);
        } finally {
            driver.descendants().forEach(ProcessHandle::destroyForcibly);
            driver.destroyForcibly();
        }
    }

    @Test
    void theJarHoldsNoClassThatSparkShips() throws Exception {
        try (JarFile ours = new JarFile(JAR.toFile())) {
            assertThat(ours.stream().map(ZipEntry::getName)).noneMatch(name -> name.startsWith("software/amazon/"));
            for (String path : sparkClassPath().split(File.pathSeparator)) {
                try (JarFile theirs = new JarFile(path)) {
                    assertThat(theirs.stream().map(ZipEntry::getName))
                            .as(path)
                            .noneMatch(name -> name.endsWith(".class") && ours.getEntry(name) != null);
                }
            }
        }
    }

    @Test
    void rechunksToARelativePathWhileASpeculativeTaskOvertakesAStalledOne() throws Exception {
        String source = Volumes.slices(folder.resolve("slices.zarr").toString(), Volumes.NO_SYNC);
        Map<String, String> speculation = Map.of(
                "spark.speculation", "true",
                "spark.speculation.quantile", "0.2",
                "spark.speculation.multiplier", "1",
                "spark.speculation.efficiency.enabled", "false");
        try (LoopbackServer server = LoopbackServer.serving(Path.of(source))) {
            AtomicBoolean asked = new AtomicBoolean();
            CompletableFuture<Void> askedAgain = new CompletableFuture<>();
            server.intercept(request -> {
                if (request.key().equals("c/0/0/0")) {
                    if (asked.getAndSet(true)) {
                        askedAgain.complete(null);
                    }
                    askedAgain.join();
                }
                return null;
            });

            assertThat(submit(speculation, server.url(), "series.zarr", "8M")).contains("as speculatable", "Copied in");
        }

        ZarrArray copy = Zarr.openArray(folder.resolve("series.zarr"));
        assertThat(Digest.of(copy)).isEqualTo(Volumes.digestOfSingleMachineCopy(source, folder));
        assertThat(Volumes.files(folder.resolve("series.zarr")))
                .isEqualTo(Volumes.files(folder.resolve("single.zarr")));
    }

    @Test
    @Tag("s3")
    void rechunksWithinS3AndSpillsThere() throws Exception {
        StoreOptions store = Bucket.options().withReadTimeout(Duration.ofMinutes(1));
        String prefix = Bucket.url();
        String source = Volumes.slices(prefix + "/slices.zarr", store, 600);

        Map<String, String> settings = new HashMap<>();
        store.properties().forEach((name, value) -> settings.put("spark.datasource.zarr." + name, value));
        assertThat(submit(settings, source, prefix + "/series.zarr", "32M")).contains("in stage 1.0");

        ZarrOptions options = ZarrOptions.readOnly().withStore(store);
        try (ZarrArray original = Zarr.openArray(source, options);
                ZarrArray copy = Zarr.openArray(prefix + "/series.zarr", options);
                var keys = copy.store().list("", true)) {
            assertThat(copy.shardShape()).containsExactly(96, 20, 64);
            assertThat(Digest.of(copy)).isEqualTo(Digest.of(original));
            assertThat(keys.map(Store.Entry::key)).allMatch(key -> key.equals("zarr.json") || key.startsWith("c/"));
        }
    }
}
