package io.zarrjet.io.names;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/// Names that no other thread or process picks. They can be guessed, and so are no secrets.
public final class RandomNames {
    private RandomNames() {}

    /// The clock is mixed in because two processes may seed their generators alike.
    public static long bits() {
        return ThreadLocalRandom.current().nextLong() ^ System.nanoTime();
    }

    /// 16 hexadecimal digits.
    public static String hex() {
        return HexFormat.of().toHexDigits(bits());
    }
}
