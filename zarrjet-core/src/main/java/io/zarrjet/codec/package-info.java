/// The interfaces for adding a codec, and the way to name one.
///
/// The chain and the built-in codecs live in sub-packages that are not exported. Codecs import `io.zarrjet.nd` and
/// `io.zarrjet.io`, and never stores.
package io.zarrjet.codec;
