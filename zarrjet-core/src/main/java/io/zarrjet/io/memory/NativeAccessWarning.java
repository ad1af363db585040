package io.zarrjet.io.memory;

import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicBoolean;

/// Tells the user that native code is out of reach. One cause usually takes every library with it, so only the
/// first report in a process is a warning, and the rest are for debugging.
public final class NativeAccessWarning {
    /// What the loaders of glibc and musl say of a version, a library or a symbol that the system lacks.
    private static final String UNSUITED_SYSTEM =
            ".*(GLIBC_|GLIBCXX_|CXXABI_|libstdc\\+\\+|Error loading shared library (ld-|libc)|Error relocating).*";

    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private NativeAccessWarning() {}

    /// Reports that Java code stands in for `what`.
    public static void warn(String what, Throwable cause) {
        System.Logger log = System.getLogger("io.zarrjet");
        if (!WARNED.getAndSet(true)) {
            log.log(System.Logger.Level.WARNING, message(what, cause));
        }
        log.log(System.Logger.Level.DEBUG, "cannot use " + what, cause);
    }

    private static String message(String what, Throwable cause) {
        if (cause instanceof IllegalCallerException) {
            String modules = NativeAccessWarning.class.getModule().isNamed()
                    ? "io.zarrjet,com.github.luben.zstd_jni"
                    : "ALL-UNNAMED";
            return "Zarrjet runs slower without native access: start Java with --enable-native-access=" + modules;
        }
        String reason = cause.toString().lines().findFirst().orElse("");
        return "Zarrjet runs slower because " + what + " does not load (" + reason + ")" + remedy(cause, reason);
    }

    private static String remedy(Throwable cause, String reason) {
        if (cause instanceof NoSuchElementException || cause instanceof UnsupportedOperationException) {
            // A function is missing, or the JVM has no linker.
            return "";
        }
        return reason.matches(UNSUITED_SYSTEM)
                ? ": the bundled libraries need a Linux with glibc 2.34 or later, and libstdc++;"
                        + " or name a folder of builds for this system with -Dzarrjet.natives=FOLDER"
                : ": set -Djava.io.tmpdir to a folder where files can be written and run, or name unpacked libraries"
                        + " with -DZstdNativePath=FILE and -Dzarrjet.natives=FOLDER";
    }
}
