package io.zarrjet;

/// What reading a selection takes, if every chunk is stored and nothing is cached.
///
/// @param shards the stored values that are opened: shards, or chunks where there are none
/// @param chunks the chunks or inner chunks that are decoded
/// @param requests the requests to the store. It can be fewer where ranges that lie near each other are merged, and
///     more where a shard's inner chunks are not in C order.
/// @param decodedBytes the decoded size of those chunks, or for uncompressed ones, of the ranges that are read
/// @param wantedBytes the size of the result
public record ReadPlan(long shards, long chunks, long requests, long decodedBytes, long wantedBytes) {}
