package io.zarrjet.fuzz;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// What `.ci/fuzz` gives to Jazzer. It runs another target, and limits the run and each input by processor time.
/// Jazzer's own limits go by the clock, which on a busy machine shortens the run and reports false hangs.
public final class TimedFuzzing {
    private static final Duration MAX_FOR_INPUT = Duration.ofSeconds(5);
    private static final int HUNG = 70;
    private static final AtomicLong INPUTS = new AtomicLong();

    private static MethodHandle target;
    private static volatile byte @Nullable [] current;

    private TimedFuzzing() {}

    /// @param arguments the target's class, the seconds of processor time, and the folder of the run
    public static void fuzzerInitialize(String[] arguments) throws ReflectiveOperationException, IOException {
        Class<?> type = Class.forName(arguments[0]);
        Duration budget = Duration.ofSeconds(Long.parseLong(arguments[1]));
        Path folder = Path.of(arguments[2]);
        target = MethodHandles.publicLookup()
                .findStatic(type, "fuzzerTestOneInput", MethodType.methodType(void.class, byte[].class));
        for (Method method : type.getMethods()) {
            if (method.getName().equals("seeds")) {
                for (Object seed : (List<?>) method.invoke(null)) {
                    byte[] bytes = seed instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) seed;
                    save(folder.resolve("corpus"), "seed", bytes);
                }
            }
        }
        Thread.ofPlatform().daemon().start(() -> watch(budget, folder));
    }

    public static void fuzzerTestOneInput(byte[] input) throws Throwable {
        INPUTS.incrementAndGet();
        current = input;
        target.invokeExact(input);
    }

    /// An input is timed without the JIT compiler and the collector, whose threads are not among Java's.
    private static void watch(Duration budget, Path folder) {
        long watched = -1;
        long since = 0;
        while (true) {
            LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
            long now = threadNanos();
            if (watched != INPUTS.get()) {
                watched = INPUTS.get();
                since = now;
            }
            byte[] input = current;
            boolean hung = input != null && now - since > MAX_FOR_INPUT.toNanos();
            if (hung) {
                System.err.println("== Slow input: " + save(folder.resolve("findings"), "slow", input));
                Thread.getAllStackTraces().forEach(TimedFuzzing::printIfOurs);
            }
            Duration used = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
            if (hung || used.compareTo(budget) >= 0) {
                System.err.println("Ran " + INPUTS + " inputs in " + used.toSeconds() + " s of processor time");
                exit(hung ? HUNG : 0);
            }
        }
    }

    /// Java's ways to exit run C's exit handlers, and libFuzzer's would blame the input under way.
    private static void exit(int status) {
        Linker linker = Linker.nativeLinker();
        try {
            linker.downcallHandle(
                            linker.defaultLookup().findOrThrow("_exit"),
                            FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT))
                    .invokeExact(status);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    private static long threadNanos() {
        var threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.getAllThreadIds())
                .map(id -> Math.max(0, threads.getThreadCpuTime(id)))
                .sum();
    }

    private static void printIfOurs(Thread thread, StackTraceElement[] stack) {
        if (thread.getState() == Thread.State.RUNNABLE && !thread.equals(Thread.currentThread())) {
            Arrays.stream(stack).limit(60).forEach(frame -> System.err.println("\tat " + frame));
        }
    }

    private static Path save(Path folder, String kind, byte[] bytes) {
        try {
            return Files.write(folder.resolve("%s-%08x".formatted(kind, Arrays.hashCode(bytes))), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
