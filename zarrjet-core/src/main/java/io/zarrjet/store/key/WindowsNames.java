package io.zarrjet.store.key;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The keys that Windows takes for something other than the file of that name. Each method gives the reason, or null.
/// Java itself refuses the characters that Windows allows nowhere.
public final class WindowsNames {
    private static final Pattern DEVICE =
            Pattern.compile("(?i)(CON|PRN|AUX|NUL|CONIN\\$|CONOUT\\$|(COM|LPT)[1-9¹²³]) *(\\..*)?");

    private WindowsNames() {}

    /// Why a key could lead out of its store's root.
    public static @Nullable String whyUnsafe(String key) {
        return key.indexOf('\\') >= 0 || key.indexOf(':') >= 0 ? "Windows allows no \\ or : in a name" : null;
    }

    /// Why a key must not be written or deleted. Such a file may be read, since some versions of Windows do allow it.
    public static @Nullable String whyUnwritable(String key) {
        for (String name : key.split("/", -1)) {
            if (name.endsWith(".") || name.endsWith(" ")) {
                return "Windows drops the dot or space at the end of \"" + name + "\"";
            }
            if (name.length() >= 3 && DEVICE.matcher(name).matches()) {
                return "to Windows, \"" + name + "\" is a device";
            }
        }
        return null;
    }
}
