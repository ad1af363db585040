package io.zarrjet.nd;

/// An element of [DataType#COMPLEX64] or [DataType#COMPLEX128].
public record Complex(double real, double imaginary) {}
