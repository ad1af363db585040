/// Filters that turn numbers into other numbers, with the arithmetic that NumPy gives numcodecs. Not exported.
///
/// Where NumPy would wrap a value that does not fit, or leave the result undefined, they fail instead. The package
/// imports `io.zarrjet.codec`, its `contract` package, `io.zarrjet.nd` and `io.zarrjet.io`.
package io.zarrjet.codec.filter;
