package io.zarrjet.io;

/// A value was replaced while it was read, and the store no longer has the old version. Open it again.
public final class ValueChangedException extends StoreException {
    private static final long serialVersionUID = 1;

    /// Describes the problem; [#at] adds its place.
    public ValueChangedException(String problem) {
        super(problem);
    }
}
