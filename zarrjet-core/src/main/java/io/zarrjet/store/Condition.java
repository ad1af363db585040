package io.zarrjet.store;

import org.jspecify.annotations.Nullable;

/// What must be true of a key for a write to happen. The check and the write are one atomic step.
public sealed interface Condition {
    /// No condition.
    Condition ALWAYS = new Always();

    /// The key has no value.
    Condition IF_ABSENT = new IfAbsent();

    /// The key is still as it was found: absent for null, else at the snapshot's version. A snapshot without a
    /// version gives [#ALWAYS].
    static Condition unchanged(@Nullable Snapshot found) {
        if (found == null) {
            return IF_ABSENT;
        }
        String version = found.version();
        return version == null ? ALWAYS : new IfVersion(version);
    }

    /// Whether this holds for a key whose value has `version`, which is null if there is no value.
    default boolean holdsFor(@Nullable String version) {
        if (this instanceof IfVersion wanted) {
            return wanted.version().equals(version);
        }
        return this instanceof Always || version == null;
    }

    /// See [#ALWAYS].
    record Always() implements Condition {}

    /// See [#IF_ABSENT].
    record IfAbsent() implements Condition {}

    /// The key has a value with this [Snapshot#version].
    record IfVersion(String version) implements Condition {}
}
