/// Codecs that add a checksum to their input. Not exported.
///
/// It imports `io.zarrjet.codec`, its `builtin` package and `io.zarrjet.io`.
package io.zarrjet.codec.checksum;
