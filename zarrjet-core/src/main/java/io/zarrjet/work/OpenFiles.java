package io.zarrjet.work;

import io.zarrjet.io.memory.Platform;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/// How many files one kind of work may hold open in the whole process.
public final class OpenFiles {
    private static final String ROW = "Max open files";
    private static final int USUAL_LIMIT = 1024;

    /// An eighth of the process's limit, from 8 to 1,024. The rest is for sockets, reads and the program itself.
    public static final int SHARE = Math.clamp((Platform.isLinux() ? limit() : USUAL_LIMIT) / 8, 8, 1024);

    private OpenFiles() {}

    private static long limit() {
        try (InputStream in = new FileInputStream("/proc/self/limits")) {
            String limits = new String(in.readAllBytes(), StandardCharsets.US_ASCII);
            int row = limits.indexOf(ROW);
            return row < 0
                    ? USUAL_LIMIT
                    : Long.parseLong(
                            limits.substring(row + ROW.length()).strip().split(" ", 2)[0]);
        } catch (IOException | NumberFormatException unknown) {
            return USUAL_LIMIT;
        }
    }
}
