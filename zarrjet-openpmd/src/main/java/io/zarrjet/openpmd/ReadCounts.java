package io.zarrjet.openpmd;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// How much array data had been read from a series or file at one moment. Metadata is not counted.
public final class ReadCounts {
    private final long blocks;
    private final long bytes;

    ReadCounts(long blocks, long bytes) {
        this.blocks = blocks;
        this.bytes = bytes;
    }

    /// The reads of a stored block, whole or in part. A block is an HDF5 chunk or unchunked dataset, an ADIOS2
    /// block, a JSON array or a Zarr chunk.
    public long blocks() {
        return blocks;
    }

    /// The bytes of those reads: as stored, but for ADIOS2 as it delivers them.
    public long bytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ReadCounts counts && blocks == counts.blocks && bytes == counts.bytes;
    }

    @Override
    public int hashCode() {
        return Objects.hash(blocks, bytes);
    }

    @Override
    public String toString() {
        return bytes + " bytes in " + blocks + " blocks";
    }
}
