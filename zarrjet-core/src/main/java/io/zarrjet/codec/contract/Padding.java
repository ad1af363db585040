package io.zarrjet.codec.contract;

/// What surrounds the rows that a chunk at an array's edge has, which lie in its first corner.
///
/// @param shape the whole chunk's
/// @param element the fill value's bytes
public record Padding(long[] shape, byte[] element) {}
