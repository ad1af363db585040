package io.zarrjet.io;

/// Something is in the way of a new array or group.
public final class NodeExistsException extends ZarrException {
    private static final long serialVersionUID = 1;

    /// Describes the problem; [#at] adds its place.
    public NodeExistsException(String problem) {
        super(problem);
    }
}
