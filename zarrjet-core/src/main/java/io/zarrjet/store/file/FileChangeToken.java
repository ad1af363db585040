package io.zarrjet.store.file;

import io.zarrjet.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Makes the change token of a listed file.
///
/// Other programs may write a file in place and set its time back, so the token has the time of the inode's last
/// change, which they cannot set. It lacks the device's number, which differs between the machines that mount a
/// file system.
record FileChangeToken(Path file, BasicFileAttributes listed) implements Supplier<Store.@Nullable ChangeToken> {
    /// Longer than the tick of any system's clock that dates files in fractions of a second.
    private static final long FINE_TICK_MILLIS = 25;

    /// FAT's tick.
    private static final long COARSE_TICK_MILLIS = 2000;

    /// No file server's clock is taken to be further from ours.
    private static final long MAX_SKEW_MILLIS = 86_400_000;

    @Override
    @SuppressWarnings("UnnecessaryStringBuilder") // Linking a concatenation costs start-up time.
    public Store.@Nullable ChangeToken get() {
        FileTime modified = listed.lastModifiedTime();
        StringBuilder text = new StringBuilder().append(modified.to(TimeUnit.NANOSECONDS));
        long settling = tickOf(modified);
        if (Disk.hasUnixAttributes(file)) {
            Map<String, Object> inode;
            try {
                inode = Files.readAttributes(file, "unix:ino,ctime");
            } catch (IOException gone) {
                return null;
            }
            if (!(inode.get("ctime") instanceof FileTime changed)) {
                return null;
            }
            text.append(' ')
                    .append(changed.to(TimeUnit.NANOSECONDS))
                    .append(' ')
                    .append(inode.get("ino"));
            settling = tickOf(changed);
        } else if (settling > 0) {
            // ModificationTimes may have dated the file ahead.
            settling += Math.clamp(modified.toMillis() - System.currentTimeMillis(), 0, 2 * COARSE_TICK_MILLIS);
        }
        return new Store.ChangeToken(text.toString(), Duration.ofMillis(settling));
    }

    /// The file system's clock has reached the time already, so after one tick it is past it, whatever ours says.
    private static long tickOf(FileTime time) {
        if (Math.abs(System.currentTimeMillis() - time.toMillis()) > MAX_SKEW_MILLIS) {
            return 0;
        }
        return time.to(TimeUnit.NANOSECONDS) % 1_000_000_000 == 0 ? COARSE_TICK_MILLIS : FINE_TICK_MILLIS;
    }
}
