/// Byte and bit shuffles, for Blosc and as a codec of their own. Not exported.
///
/// It imports `io.zarrjet.codec`, its `contract` package and `io.zarrjet.io`.
package io.zarrjet.codec.shuffle;
