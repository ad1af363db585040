package io.zarrjet.store.file;

import io.zarrjet.io.memory.Platform;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// A mounted file system, as Linux lists it. Nothing is known about mounts on other systems.
///
/// @param point the folder where it is mounted, with a `/` at the end
/// @param options those of the file system, between commas
record Mount(String point, String type, String options) {
    /// The list is read again after this long, because an automounter adds to it.
    private static final long KEPT_NANOS = 10_000_000_000L;

    private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();
    private static volatile @Nullable Table table;

    private record Table(List<Mount> mounts, long readAt) {}

    /// The mount that holds a path without links, or null if that is unknown.
    static @Nullable Mount of(Path realPath) {
        Table known = table;
        if (known == null || System.nanoTime() - known.readAt > KEPT_NANOS) {
            known = new Table(Platform.isLinux() ? read() : List.of(), System.nanoTime());
            table = known;
        }
        return find(known.mounts, realPath.toString());
    }

    /// Of several mounts at one point, the last hides the others.
    static @Nullable Mount find(List<Mount> mounts, String path) {
        Mount found = null;
        for (Mount mount : mounts) {
            if (path.startsWith(mount.point) && (found == null || mount.point.length() >= found.point.length())) {
                found = mount;
            }
        }
        return found;
    }

    private static List<Mount> read() {
        try (InputStream in = new FileInputStream("/proc/self/mounts")) {
            return parse(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException noProc) {
            return List.of();
        }
    }

    /// Reads lines in the form of `fstab`: source, point, type and options.
    static List<Mount> parse(String text) {
        List<Mount> mounts = new ArrayList<>();
        for (String line : text.split("\n", -1)) {
            String[] fields = line.split(" ", -1);
            if (fields.length >= 4) {
                String point = fields[1]
                        .replace("\\040", " ")
                        .replace("\\011", "\t")
                        .replace("\\012", "\n")
                        .replace("\\134", "\\");
                mounts.add(new Mount(point.endsWith("/") ? point : point.concat("/"), fields[2], fields[3]));
            }
        }
        return mounts;
    }

    /// Says once for each mount if a lock in it does not keep out the writers of other hosts.
    static void warnOfLocalLocks(Path realPath) {
        Mount mount = of(realPath);
        String cause = mount == null ? null : mount.causeOfLocalLocks();
        if (mount != null && cause != null && WARNED.add(mount.point)) {
            System.getLogger("io.zarrjet")
                    .log(
                            System.Logger.Level.WARNING,
                            mount.point + " is " + cause + ", so its locks may hold on this host only: writers on two"
                                    + " hosts can undo each other's changes to one chunk. " + LockFile.ADVICE);
        }
    }

    /// What keeps this mount's locks from other hosts, or null if nothing is known to.
    @Nullable
    String causeOfLocalLocks() {
        List<String> local = switch (type) {
            // With local_lock=flock, POSIX locks still go to the server.
            case "nfs", "nfs4" -> List.of("nolock", "local_lock=all", "local_lock=posix");
            case "lustre" -> List.of("localflock");
            case "cifs", "smb3" -> List.of("nobrl");
            case "gfs2" -> List.of("localflocks");
            default -> List.of();
        };
        for (String option : local) {
            if (List.of(options.split(",", -1)).contains(option)) {
                return "mounted as " + type + " with " + option;
            }
        }
        // Whether these pass locks on is up to a program or a settings file. By default they do not.
        return isFuse() || type.equals("beegfs") ? "mounted as " + type : null;
    }

    /// Leaves out `fuseblk`, which is a local disk, and the root of a rootless container.
    boolean isFuse() {
        return type.equals("fuse") || (type.startsWith("fuse.") && !type.equals("fuse.fuse-overlayfs"));
    }
}
