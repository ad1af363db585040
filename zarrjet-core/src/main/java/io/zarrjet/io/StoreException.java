package io.zarrjet.io;

import org.jspecify.annotations.Nullable;

/// The store failed or refused a request. The data itself may be fine, and trying later may help.
public class StoreException extends ZarrException {
    private static final long serialVersionUID = 1;

    /// Describes the problem; [#at] adds its place.
    public StoreException(String problem) {
        super(problem);
    }

    /// Describes a problem that another exception caused.
    public StoreException(String problem, @Nullable Throwable cause) {
        super(problem, cause);
    }
}
