package io.zarrjet.io;

/// There is no array or group of the wanted kind at a path.
public final class NodeNotFoundException extends ZarrException {
    private static final long serialVersionUID = 1;

    /// Describes the problem; [#at] adds its place.
    public NodeNotFoundException(String problem) {
        super(problem);
    }
}
