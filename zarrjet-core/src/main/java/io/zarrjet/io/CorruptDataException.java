package io.zarrjet.io;

import org.jspecify.annotations.Nullable;

/// A stored chunk or shard is damaged.
public final class CorruptDataException extends ZarrException {
    private static final long serialVersionUID = 1;

    /// Describes the problem; [#at] adds its place.
    public CorruptDataException(String problem) {
        super(problem);
    }

    /// Describes a problem that another exception caused.
    public CorruptDataException(String problem, @Nullable Throwable cause) {
        super(problem, cause);
    }
}
