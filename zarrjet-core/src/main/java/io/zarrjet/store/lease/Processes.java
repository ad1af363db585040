package io.zarrjet.store.lease;

import io.zarrjet.io.memory.Platform;
import io.zarrjet.io.names.RandomNames;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/// Names this process so that another on the same machine can tell whether it still runs.
final class Processes {
    private static final boolean LINUX = Platform.isLinux();

    static final long PID = ProcessHandle.current().pid();

    /// Tells this process from an earlier one with the same number. It is 0 if the system does not tell.
    static final long START = startOf(PID);

    /// Equal for two processes only if each can look the other up by its number.
    static final long MACHINE = machine();

    private Processes() {}

    /// When a process of this machine started, in the system's own unit, or 0 if it has ended.
    static long startOf(long pid) {
        return LINUX ? startTicks(pid) : startMillis(pid);
    }

    /// The JDK would take a killed process for alive until its parent has collected it, and its time of start moves
    /// with the clock.
    private static long startTicks(long pid) {
        try {
            String stat = read("/proc/" + pid + "/stat");
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
            return fields[0].equals("Z") || fields[0].equals("X") ? 0 : Long.parseLong(fields[19]);
        } catch (IOException | IndexOutOfBoundsException ended) {
            return 0;
        }
    }

    static long startMillis(long pid) {
        return ProcessHandle.of(pid)
                .filter(ProcessHandle::isAlive)
                .flatMap(process -> process.info().startInstant())
                .map(Instant::toEpochMilli)
                .orElse(0L);
    }

    /// The user counts, because a system may hide other users' processes.
    private static long machine() {
        String name = START == 0 ? "" : machineName();
        if (name.isEmpty()) {
            return RandomNames.bits();
        }
        long hash = 0;
        for (char c : (name + System.getProperty("user.name")).toCharArray()) {
            hash = (hash ^ c) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        return hash;
    }

    /// Empty where it is unknown. The host's name would not do by itself, and looking it up may take seconds.
    private static String machineName() {
        if (!LINUX) {
            long boot = startMillis(1);
            return boot != 0 ? Long.toString(boot) : System.getenv().getOrDefault("COMPUTERNAME", "");
        }
        try {
            return read("/proc/sys/kernel/random/boot_id")
                    + read("/proc/sys/kernel/hostname")
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
        } catch (IOException e) {
            return "";
        }
    }

    private static String read(String file) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
    }
}
