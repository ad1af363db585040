package io.zarrjet.io.memory;

import java.lang.foreign.Arena;
import java.nio.file.FileSystems;
import java.nio.file.Path;

/// Asks Linux for a file's blocks before they are written. Elsewhere, and on any failure, it does nothing.
///
/// ext4 otherwise books each block as it is written, and writes the whole file out when it is renamed over another.
public final class Preallocation {
    /// For less, linking to the C library costs more than it saves.
    private static final long MIN_BYTES = 16L << 20;

    private static final int WRITE_ONLY_CLOSE_ON_EXEC = 0x80001;

    private Preallocation() {}

    /// Makes an existing file at least `size` bytes long.
    public static void request(Path file, long size) {
        if (size < MIN_BYTES || !file.getFileSystem().equals(FileSystems.getDefault()) || !NativeBlock.hasLibc()) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocateFrom(file.toString()).address();
            int descriptor = (int) call("open", name, WRITE_ONLY_CLOSE_ON_EXEC, 0);
            if (descriptor >= 0) {
                call("fallocate", descriptor, 0, size);
                call("close", descriptor, 0, 0);
            }
        }
    }

    private static long call(String function, long first, long second, long fourth) {
        return Downcall.invoke(Libc.find(function), first, second, 0, fourth, 0, 0, 0);
    }
}
