package io.zarrjet.store;

import org.jspecify.annotations.Nullable;

/// What must be true of a key for a write to happen. The check and the write are one atomic step.
///
/// There will never be more kinds than these three, so a store may switch over them.
public sealed interface Condition {
    // No default methods here: initializing a record would then initialize this interface, which could deadlock.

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
    boolean holdsFor(@Nullable String version);

    /// See [#ALWAYS].
    record Always() implements Condition {
        @Override
        public boolean holdsFor(@Nullable String version) {
            return true;
        }
    }

    /// See [#IF_ABSENT].
    record IfAbsent() implements Condition {
        @Override
        public boolean holdsFor(@Nullable String version) {
            return version == null;
        }
    }

    /// The key has a value with this [Snapshot#version].
    record IfVersion(String version) implements Condition {
        @Override
        public boolean holdsFor(@Nullable String version) {
            return this.version.equals(version);
        }
    }
}
