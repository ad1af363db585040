package io.zarrjet.io;

import org.jspecify.annotations.Nullable;

/// A metadata document is malformed, or contradicts itself.
public final class InvalidMetadataException extends ZarrException {
    private static final long serialVersionUID = 1;

    /// Describes the problem; [#at] adds its place.
    public InvalidMetadataException(String problem) {
        super(problem);
    }

    /// Describes a problem that another exception caused.
    public InvalidMetadataException(String problem, @Nullable Throwable cause) {
        super(problem, cause);
    }
}
