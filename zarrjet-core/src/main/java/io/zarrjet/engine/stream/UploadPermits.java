package io.zarrjet.engine.stream;

import io.zarrjet.io.memory.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/// Counts the uploads that the process's writers keep open for incomplete shards, each of which may hold a file.
public final class UploadPermits {
    /// So many are allowed without asking the system.
    private static final int ALWAYS = 8;

    private static final AtomicInteger OPEN = new AtomicInteger();

    private UploadPermits() {}

    static boolean tryTake() {
        int open = OPEN.incrementAndGet();
        if (open <= ALWAYS || open <= max()) {
            return true;
        }
        give();
        return false;
    }

    static void give() {
        OPEN.decrementAndGet();
    }

    public static int max() {
        return Limit.MAX;
    }

    private static final class Limit {
        private static final String ROW = "Max open files";
        private static final int USUAL_FILES = 1024;

        /// An eighth of the files that the process may open. The rest is for sockets, reads and the program itself.
        static final int MAX = Math.clamp((Platform.isLinux() ? files() : USUAL_FILES) / 8, ALWAYS, 1024);

        private static long files() {
            try (Stream<String> limits = Files.lines(Path.of("/proc/self/limits"))) {
                return limits.filter(line -> line.startsWith(ROW))
                        .mapToLong(line -> Long.parseLong(
                                line.substring(ROW.length()).strip().split(" ", 2)[0]))
                        .findFirst()
                        .orElse(USUAL_FILES);
            } catch (IOException | NumberFormatException notLinux) {
                return USUAL_FILES;
            }
        }
    }
}
