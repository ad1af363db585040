package io.zarrjet.io;

import org.jspecify.annotations.Nullable;

/// The data may be valid, but needs a codec, type or capability that is missing, or passes a stated limit.
public final class UnsupportedFeatureException extends ZarrException {
    private static final long serialVersionUID = 1;

    /// Describes the problem; [#at] adds its place.
    public UnsupportedFeatureException(String problem) {
        super(problem);
    }

    /// Describes a problem that another exception caused.
    public UnsupportedFeatureException(String problem, @Nullable Throwable cause) {
        super(problem, cause);
    }
}
