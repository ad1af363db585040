package io.zarrjet.io;

import org.jspecify.annotations.Nullable;

/// A failure that comes from stored data or from the store, as opposed to a wrong argument.
///
/// The message reads `location: problem`. The subclasses match what a caller can do next, and later releases may
/// add more. The wording of a message is no part of the API.
public class ZarrException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private @Nullable String location;

    /// Describes a problem whose place is added later, by [#at].
    public ZarrException(String problem) {
        super(problem);
    }

    /// Describes a problem that another exception caused.
    public ZarrException(String problem, @Nullable Throwable cause) {
        super(problem, cause);
    }

    /// Names the store and key, unless they are named already, and returns this exception.
    public final ZarrException at(String location) {
        if (this.location == null) {
            this.location = location;
        }
        return this;
    }

    /// The path or URL of the value at fault, where there is one.
    public final @Nullable String location() {
        return location;
    }

    /// The message without the location.
    public final String problem() {
        return String.valueOf(super.getMessage());
    }

    @Override
    public final String getMessage() {
        return location == null ? problem() : location + ": " + problem();
    }
}
