package io.zarrjet;

/// Decoded chunks kept in memory.
public final class ChunkCache {}
