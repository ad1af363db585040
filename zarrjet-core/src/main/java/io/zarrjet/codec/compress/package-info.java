/// General-purpose compressors, and the bindings to the libraries that do their work. Not exported.
///
/// It imports `io.zarrjet.codec`, its `contract` and `checksum` packages, and `io.zarrjet.io`. A library is loaded by
/// the first chunk that needs it, never by opening an array.
package io.zarrjet.codec.compress;
