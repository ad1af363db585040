package io.zarrjet.store.file;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.zarrjet.io.memory.Libc;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Has a C compiler compare what Java assumes of Linux with a platform's headers and C library.
///
/// The numbers and functions are taken from the classes' fields, so a new one is checked too. A field has its name
/// in C, or is listed here. Java uses no numbers of system calls: the C library has those.
@EnabledOnOs(OS.LINUX)
class SystemHeadersTest {
    private static final Map<String, String> IN_C = Map.ofEntries(
            entry("TO_READ", "O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY"),
            entry("TO_CREATE", "O_WRONLY | O_CLOEXEC | O_EXCL | O_CREAT"),
            entry("STATX_TYPE_TIME_INODE_SIZE", "STATX_TYPE | STATX_MTIME | STATX_INO | STATX_SIZE"),
            entry("STATX_BYTES", "sizeof(struct statx)"),
            entry("STATFS_BYTES", "sizeof(struct statfs)"),
            entry("STX_MASK", "PLACE(statx, stx_mask, 4)"),
            entry("STX_MODE", "PLACE(statx, stx_mode, 2)"),
            entry("STX_INO", "PLACE(statx, stx_ino, 8)"),
            entry("STX_SIZE", "PLACE(statx, stx_size, 8)"),
            entry("STX_SECONDS", "PLACE(statx, stx_mtime.tv_sec, 8)"),
            entry("STX_NANOS", "PLACE(statx, stx_mtime.tv_nsec, 4)"),
            entry("PROT_READ_WRITE", "PROT_READ | PROT_WRITE"),
            entry("MAP_PRIVATE_ANONYMOUS", "MAP_PRIVATE | MAP_ANONYMOUS"),
            // Our own choice. `madvise` needs it to be whole pages, which have up to 64 KiB on Arm.
            entry("HUGE_PAGE", "32 * 65536"),
            entry("errno", "__errno_location"),
            entry("NOT_PERMITTED", "EPERM"),
            entry("BUSY", "EBUSY"),
            entry("INVALID", "EINVAL"),
            entry("TOO_LARGE", "EFBIG"),
            entry("NO_SPACE", "ENOSPC"),
            entry("NO_LOCKS", "ENOLCK"),
            entry("NOT_IMPLEMENTED", "ENOSYS"),
            entry("NOT_SUPPORTED", "EOPNOTSUPP"),
            entry("STALE", "ESTALE"),
            entry("OVER_QUOTA", "EDQUOT"));

    /// The assertions here are for the structures that Java fills or reads as a row of 64-bit words.
    private static final String PRELUDE = """
            #define _GNU_SOURCE
            #include <errno.h>
            #include <fcntl.h>
            #include <linux/magic.h>
            #include <stddef.h>
            #include <string.h>
            #include <sys/mman.h>
            #include <sys/stat.h>
            #include <sys/vfs.h>
            #include <unistd.h>
            #define PLACE(type, member, bytes) \\
              (sizeof(((struct type *) 0)->member) == bytes ? (long) offsetof(struct type, member) : -1)
            #define HOLDS(condition) _Static_assert(condition, #condition);
            HOLDS(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
            HOLDS(sizeof(void *) == 8 && sizeof(off_t) == 8 && sizeof(ssize_t) == 8 && sizeof errno == 4)
            HOLDS(sizeof(struct flock) == 32 && PLACE(flock, l_type, 2) == 0 && PLACE(flock, l_whence, 2) == 2)
            HOLDS(PLACE(flock, l_start, 8) == 8 && PLACE(flock, l_len, 8) == 16 && PLACE(flock, l_pid, 4) == 24)
            HOLDS(SEEK_SET == 0)
            HOLDS(sizeof(struct timespec) == 16 && PLACE(timespec, tv_sec, 8) == 0 && PLACE(timespec, tv_nsec, 8) == 8)
            HOLDS(PLACE(statfs, f_type, 8) == 0)
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"cc", "aarch64-linux-gnu-gcc"})
    void numbersStructuresAndFunctionsAreThoseOfThePlatform(String compiler) throws Exception {
        boolean installed =
                run("sh", "-c", "command -v " + compiler + " >/dev/null").isEmpty();
        assumeTrue(installed || System.getenv("ZARRJET_KERNELS") != null, "no " + compiler);

        String source = PRELUDE + assumptions();
        assertThat(source).contains("(F_OFD_SETLK) == 37", "(MADV_HUGEPAGE) == 14", "= statx;");
        assertThat(compile(compiler, source)).isEmpty();
        assertThat(compile(compiler, source + "HOLDS(O_EXCL == 0)")).contains("O_EXCL == 0");
    }

    private static String assumptions() throws ReflectiveOperationException {
        StringBuilder lines = new StringBuilder();
        for (Class<?> type : List.of(Linux.class, Libc.class)) {
            for (Field field : type.getDeclaredFields()) {
                field.setAccessible(true);
                if (field.getType() == MemorySegment.class) {
                    lines.append("void *use_%s = %s;\n".formatted(field.getName(), inC(field.getName())));
                } else if (Modifier.isStatic(field.getModifiers()) && field.get(null) instanceof Number number) {
                    lines.append(equality(field.getName(), number));
                }
            }
        }
        Field number = SystemError.class.getDeclaredField("numberOnLinux");
        number.setAccessible(true);
        for (SystemError error : SystemError.values()) {
            lines.append(equality(error.name(), number.get(error)));
        }
        return lines.toString();
    }

    private static String equality(String name, Object value) {
        return "HOLDS((%s) == %s)\n".formatted(inC(name), value);
    }

    private static String inC(String name) {
        return IN_C.getOrDefault(name, name);
    }

    private String compile(String compiler, String source) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("assumed.c"), source);
        return run(compiler, "-shared", "-fPIC", "-Wl,-z,defs", "-o", "assumed.so", "assumed.c");
    }

    /// Returns nothing on success, and else what the program said.
    private String run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return process.waitFor() == 0 ? "" : "failed: " + said;
    }
}
