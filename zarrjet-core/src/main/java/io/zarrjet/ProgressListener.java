package io.zarrjet;

/// Follows a long call. It is called from the threads that do the work, one at a time, and should return quickly.
@FunctionalInterface
public interface ProgressListener {
    /// Reports that `done` of `total` units are finished. A read or a write counts elements.
    void progressed(long done, long total);
}
