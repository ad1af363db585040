/// Codecs that add a checksum to their input. Not exported.
///
/// It imports `io.zarrjet.codec`, its `contract` package and `io.zarrjet.io`.
package io.zarrjet.codec.checksum;
