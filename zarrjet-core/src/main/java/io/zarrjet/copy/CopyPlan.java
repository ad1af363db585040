package io.zarrjet.copy;

import io.zarrjet.nd.DataType;
import java.util.List;

/// What a copy will do, worked out from metadata alone and the same on every machine. Counts take every chunk to be
/// stored, and sizes are before compression. A figure too large for a `long` is [Long#MAX_VALUE].
///
/// @param arrays what happens to each array
/// @param passes in the order in which they run
/// @param spillBytes the most temporary space in use at one time
public record CopyPlan(List<Array> arrays, List<Pass> passes, long spillBytes) {
    /// Copies the lists.
    public CopyPlan {
        arrays = List.copyOf(arrays);
        passes = List.copyOf(passes);
    }

    /// How an array's data gets to the destination.
    public enum Method {
        /// Stored bytes are moved, with no recompression.
        MOVE,
        /// Each chunk is decoded and encoded by itself.
        REENCODE,
        /// Chunks are cut anew in memory, in one pass.
        RECHUNK,
        /// Chunks are cut anew through temporary files, in several passes.
        SPILL
    }

    /// One array of the destination.
    ///
    /// @param path beneath the destination, and empty for its root
    /// @param shards empty if there are none
    public record Array(
            String path, DataType dataType, List<Long> shape, List<Long> chunks, List<Long> shards, Method method) {}

    /// Tasks, numbered from 0, that may run in any order and in any process.
    ///
    /// @param reads requests for data from the source or the spill
    /// @param writes values stored in the destination or the spill
    /// @param bytes the size of the elements that pass through
    /// @param taskMemory the buffers that the largest task needs. As many tasks run at once as the limit allows.
    /// @param spillBytes what this pass writes to temporary space
    public record Pass(long tasks, long reads, long writes, long bytes, long taskMemory, long spillBytes) {}
}
