package io.zarrjet.copy.job;

/// The numbers `from`, inclusive, to `to`, exclusive.
public record Range(long from, long to) {}
