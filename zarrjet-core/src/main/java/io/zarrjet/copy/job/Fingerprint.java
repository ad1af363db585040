package io.zarrjet.copy.job;

import org.jspecify.annotations.Nullable;

/// A 64-bit hash of a set of texts, in any order. It notices changes, and is no defence against forgery.
public final class Fingerprint {
    private long sum;

    void add(String text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        sum += hash;
    }

    /// Adds a stored value. The number of a file's device is left out, because a restart may change it.
    public void add(String key, long size, @Nullable String version) {
        int start = version != null && version.startsWith("(dev=") ? version.indexOf(')') + 1 : 0;
        add(key + " " + size + " " + (version == null ? "" : version.substring(start)));
    }

    @Override
    public String toString() {
        return Long.toHexString(sum);
    }
}
