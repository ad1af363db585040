package io.zarrjet.io;

import org.jspecify.annotations.Nullable;

/// The store refused a request for lack of rights: a file's mode, or status 401 or 403.
public final class PermissionDeniedException extends StoreException {
    private static final long serialVersionUID = 1;

    /// Describes the problem; [#at] adds its place.
    public PermissionDeniedException(String problem) {
        super(problem);
    }

    /// Describes a problem that another exception caused.
    public PermissionDeniedException(String problem, @Nullable Throwable cause) {
        super(problem, cause);
    }
}
