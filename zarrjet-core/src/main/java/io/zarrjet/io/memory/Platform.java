package io.zarrjet.io.memory;

import org.jspecify.annotations.Nullable;

/// Says which of the paths that only some systems have may be taken here.
///
/// `-Dzarrjet.portable=true` turns them all off, which leaves what Windows gets: channels, the JDK's arenas,
/// zstd-jni's library, and Java code for the rest.
public final class Platform {
    private static final String SYSTEM =
            Boolean.getBoolean("zarrjet.portable") ? "" : System.getProperty("os.name", "");

    private static final String PROCESSOR = System.getProperty("os.arch", "");

    private Platform() {}

    /// Whether `/proc` may be read.
    public static boolean isLinux() {
        return SYSTEM.equals("Linux");
    }

    /// Whether this is a Linux whose constants and structures are known, so that its C library may be called.
    static boolean isKnownLinux() {
        return isLinux() && (PROCESSOR.equals("amd64") || PROCESSOR.equals("aarch64"));
    }

    /// The name of a jar's folder of libraries for this platform, or null if [Downcall] is not sound here.
    static @Nullable String libraryFolder() {
        if (isKnownLinux()) {
            return "linux-".concat(PROCESSOR);
        }
        return SYSTEM.startsWith("Mac") && PROCESSOR.equals("aarch64") ? "macos-aarch64" : null;
    }
}
