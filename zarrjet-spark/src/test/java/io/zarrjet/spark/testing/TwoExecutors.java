package io.zarrjet.spark.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkContext;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.scheduler.ExternalClusterManager;
import org.apache.spark.scheduler.SchedulerBackend;
import org.apache.spark.scheduler.TaskScheduler;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.scheduler.cluster.CoarseGrainedSchedulerBackend;

/// A cluster of two executor processes on 127.0.0.1, with one slot each.
///
/// Spark's own `local-cluster` would add a master and two workers, whose web servers cannot be turned off.
public final class TwoExecutors implements ExternalClusterManager {
    /// The master's name. SparkSubmit lets through any that starts with `local`.
    public static final String MASTER = "local-two-executors";

    /// Settings that keep the driver and the block managers on the loopback address, with no UI.
    public static final Map<String, String> SETTINGS = Map.of(
            "spark.driver.host", "127.0.0.1",
            "spark.driver.bindAddress", "127.0.0.1",
            "spark.ui.enabled", "false",
            "spark.ui.showConsoleProgress", "false",
            "spark.scheduler.maxRegisteredResourcesWaitingTime", "5min",
            "spark.shuffle.io.maxRetries", "0",
            "spark.sql.shuffle.partitions", "2",
            "spark.sql.adaptive.enabled", "false",
            "spark.sql.artifact.isolation.enabled", "false");

    private static final Map<String, Process> PROCESSES = new ConcurrentHashMap<>();
    private static final AtomicInteger IDS = new AtomicInteger();

    /// A Java command with the flags that Spark's launcher gives, tuned for short runs.
    public static ProcessBuilder java(String classPath, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Xmx768m",
                "-Djava.net.preferIPv4Stack=true",
                "-cp",
                classPath));
        command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        builder.environment().put("SPARK_LOCAL_HOSTNAME", "127.0.0.1");
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        return builder;
    }

    /// Kills one executor's process outright, and starts another in its place.
    public static void replaceOne(SparkContext spark) {
        PROCESSES
                .remove(PROCESSES.keySet().iterator().next())
                .destroyForcibly()
                .onExit()
                .join();
        launch(spark, spark.applicationId());
    }

    private static void launch(SparkContext spark, String application) {
        String id = Integer.toString(IDS.getAndIncrement());
        String driver =
                "spark://CoarseGrainedScheduler@127.0.0.1:" + spark.conf().get("spark.driver.port");
        List<String> arguments = List.of(
                "org.apache.spark.executor.CoarseGrainedExecutorBackend",
                "--driver-url=" + driver,
                "--executor-id=" + id,
                "--bind-address=127.0.0.1",
                // Spark speculates only on another host, so the same address goes by two names.
                "--hostname=" + (Integer.parseInt(id) % 2 == 0 ? "127.0.0.1" : "localhost"),
                "--cores=1",
                "--app-id=" + application);
        try {
            Path folder = Path.of(spark.conf().get("spark.local.dir"));
            List<String> words = arguments.stream()
                    .flatMap(pair -> List.of(pair.split("=")).stream())
                    .toList();
            PROCESSES.put(
                    id,
                    java(System.getProperty("java.class.path"), words)
                            .directory(Files.createDirectories(folder.resolve("executor-" + id))
                                    .toFile())
                            .redirectErrorStream(true)
                            .redirectOutput(
                                    folder.resolve("executor-" + id + ".log").toFile())
                            .start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean canCreate(String master) {
        return master.equals(MASTER);
    }

    @Override
    public TaskScheduler createTaskScheduler(SparkContext spark, String master) {
        return new TaskSchedulerImpl(spark);
    }

    @Override
    public SchedulerBackend createSchedulerBackend(SparkContext spark, String master, TaskScheduler scheduler) {
        return new CoarseGrainedSchedulerBackend(
                (TaskSchedulerImpl) scheduler, spark.env().rpcEnv()) {
            @Override
            public void start() {
                super.start();
                launch(spark, applicationId());
                launch(spark, applicationId());
            }

            @Override
            public boolean sufficientResourcesRegistered() {
                if (!PROCESSES.values().stream().allMatch(Process::isAlive)) {
                    throw new IllegalStateException(
                            "an executor ended; see " + spark.conf().get("spark.local.dir"));
                }
                return totalRegisteredExecutors().get() >= 2 || IDS.get() > 2;
            }

            @Override
            public void stop() {
                super.stop();
                PROCESSES
                        .values()
                        .forEach(process -> process.destroyForcibly().onExit().join());
            }
        };
    }

    @Override
    public void initialize(TaskScheduler scheduler, SchedulerBackend backend) {
        ((TaskSchedulerImpl) scheduler).initialize(backend);
    }
}
