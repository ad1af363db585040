package io.zarrjet.io;

/// A chunk is absent, and the options ask for an error instead of the fill value.
public final class MissingChunkException extends ZarrException {
    private static final long serialVersionUID = 1;

    /// Describes the problem; [#at] adds its place.
    public MissingChunkException(String problem) {
        super(problem);
    }
}
