package io.zarrjet.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// A JVM of its own on the tests' class path, tuned to start quickly.
public final class ChildJvm {
    public static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
    public static final String NO_NATIVE_ACCESS = "--illegal-native-access=deny";

    /// The JVM that runs the tests verifies the same classes.
    private static final List<String> QUICK = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    private ChildJvm() {}

    /// With native access. Its standard error is this process's.
    public static ProcessBuilder running(Class<?> main, String... arguments) {
        return running(List.of(NATIVE_ACCESS), main, arguments);
    }

    /// @param flags win over the tuning, and may name a collector
    public static ProcessBuilder running(List<String> flags, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(QUICK);
        if (flags.stream().noneMatch(flag -> flag.matches("-XX:\\+Use\\w+GC"))) {
            command.add("-XX:+UseSerialGC");
        }
        if (Boolean.getBoolean("zarrjet.portable")) {
            // The JDK has a notice of its own for the Java codecs' use of Unsafe.
            command.addAll(List.of("-Dzarrjet.portable=true", "--sun-misc-unsafe-memory-access=allow"));
        }
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    }
}
