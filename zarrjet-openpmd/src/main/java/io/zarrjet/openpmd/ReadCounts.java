package io.zarrjet.openpmd;

/// How much array data has been read from a series or file so far. Metadata is not counted.
///
/// @param blocks reads of a stored block, whole or in part: an HDF5 chunk or unchunked dataset, an ADIOS2 block, a JSON
///     array or a Zarr chunk
/// @param bytes the bytes of those reads: as stored, but for ADIOS2 as it delivers them
public record ReadCounts(long blocks, long bytes) {}
